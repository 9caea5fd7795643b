/* The forward model: known sources in, noisy channels out. */
#pragma once

#include <gio/gio.h>
#include <gsl/gsl_rng.h>

#include "data/tsl-dataset.h"

typedef struct {
    size_t n_channels;
    const double *mixing; /* channels x sources */
    double noise;         /* standard deviation in each channel */
    gsl_rng *random;
    bool shuffles; /* the sites of the channels and of the truth alike, once the noise is in */
    double misalignment; /* pixels by which each picture after the first is shifted */
    double echo;         /* of sounds in a room: the seconds in which it falls by 60 dB; or 0 */
    GCancellable *cancellable; /* or NULL */
} TslMixer;

/* Mixes the true sources of a data set that has no channels yet, notes the matrix in its truth,
 * and seals it. Fails when memory is short, or on cancelling. */
bool tsl_mix(TslDataset *dataset, const TslMixer *mixer, GError **error);

/* Gives a new data set a truth whose sources, and perhaps labels, are zeros. Fails when memory is
 * short. */
bool tsl_truth_allocate(TslDataset *dataset, size_t n_sources, bool has_labels, GError **error);
