/* Mixtures with a known truth, and models to hand to the parts of the engine. */
#pragma once

#include <gsl/gsl_rng.h>

#include "inference/tsl-class-table.h"
#include "inference/tsl-hidden.h"
#include "inference/tsl-label-field.h"
#include "solver/tsl-solver.h"

#define TSL_IMAGE(height, width) ((TslGrid){TSL_KIND_IMAGE, (height), (width)})
#define TSL_SIGNAL(length) ((TslGrid){TSL_KIND_SIGNAL, 1, (length)})

typedef struct {
    TslGrid grid;
    size_t n_channels, n_sources, n_classes;
    double alpha;
    double snr; /* dB */
    unsigned seed;
} TslProblem;

gsl_rng *tsl_test_random(unsigned seed);

/* The law of each source of tsl_test_dataset(), before it is standardised. */
TslSourceModel tsl_test_classes(TslProblem problem);

/* A sealed data set with its truth. Tests may change its values and seal it again. */
TslDataset *tsl_test_dataset(TslProblem problem);

/* Sources drawn from a prior, one from each of `laws`. */
TslDataset *tsl_test_draw(TslProblem problem, const TslPriorParts *prior,
                          const TslSourceModel *laws);

/* Mixes unit-variance `sources`, which it takes along with `labels` (which may be NULL). */
TslDataset *tsl_test_mix(TslProblem problem, float *sources, uint8_t *labels);

/* The defaults, with the problem's numbers of sources and classes. */
TslSettings tsl_test_settings(TslProblem problem);

/* Runs to the end. */
TslResult *tsl_test_solve(TslDataset *dataset, const TslSettings *settings);

bool tsl_test_warns(const TslResult *result, const char *words);
bool tsl_test_notes(const TslResult *result, const char *words);

/* All but the sources at a site where a channel is missing. */
void tsl_test_assert_finite(const TslResult *result);

/* To `tolerance` in the root mean square of the values, and in the share of the labels. */
void tsl_test_assert_same_sources(const TslResult *a, const TslResult *b, double tolerance);

/* A model with arbitrary, unequal parameters, and planes that it could plausibly explain. */
typedef struct {
    TslChannels *channels;
    TslWhitening *whitening;
    TslModel *model;
    TslPlanes *planes;
} TslBench;

TslBench tsl_test_bench(TslProblem problem);
void tsl_test_bench_clear(TslBench *bench);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslBench, tsl_test_bench_clear)

/* Sweeps once. `outputs` receives planes in site order: the sources, then the marginals. */
TslSweepTotals *tsl_test_sweep(TslLabelField *field, TslPass pass, size_t n_sites, double *outputs);
