/* Large mixtures, made by code. */
#pragma once

#include "data/tsl-dataset.h"

/* The Shapes example at another size. */
TslDataset *tsl_bench_image(size_t side);

/* Like EEG: as many smooth sources with bursts as there are channels, at 256 Hz. */
TslDataset *tsl_bench_recording(size_t n_channels, size_t minutes);

typedef struct {
    TslGrid grid;
    size_t n_channels, n_sources;
} TslBenchShape;

/* Bursts, mixed with a little noise. An image has only positive sources and weights. */
TslDataset *tsl_bench_mixture(TslBenchShape shape);
