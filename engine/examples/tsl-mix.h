/* The forward model: known sources in, noisy channels out. */
#pragma once

#include "data/tsl-dataset.h"

typedef struct {
    size_t n_channels;
    const double *mixing; /* channels x sources */
    double noise;         /* standard deviation in each channel */
    unsigned long seed;
} TslMixer;

/* Mixes the true sources of a data set that has no channels yet, notes the matrix in its truth,
 * and seals it. Fails when memory is short. */
bool tsl_mix(TslDataset *dataset, const TslMixer *mixer, GError **error);
