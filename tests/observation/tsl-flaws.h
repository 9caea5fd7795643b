/* Mixtures for an instrument to spoil, and pages. */
#pragma once

#include "tsl-problems.h"

/* The value of source `j` at a site; `state` is that source's own, and begins as 0. */
typedef double (*TslTestSource)(gsl_rng *random, size_t j, size_t site, size_t n_sites,
                                double *state);

/* Uniform and Laplacian in turn. */
double tsl_test_white_source(gsl_rng *random, size_t j, size_t site, size_t n_sites, double *state);

TslDataset *tsl_test_mix_of(TslProblem problem, TslTestSource source);

/* To be changed; seal the data set afterwards. */
static inline float *tsl_test_values(TslDataset *dataset, size_t row)
{
    return tsl_dataset_channel(dataset, row)->values;
}

/* Fits with the problem's N and two classes for each source, or with its own classes. */
TslResult *tsl_test_fit(TslProblem problem, TslDataset *dataset);

/* Rings of ink on stained, unevenly lit paper, among the blurred ones of the other side. With more
 * than three channels it also has a rule in another ink. `is_ink` receives the truth, and may be
 * NULL. */
TslDataset *tsl_test_page(TslGrid grid, size_t n_channels, uint8_t *is_ink);

/* The data in ../shared/data; NULL, and the test is skipped, where they are absent. */
TslDataset *tsl_test_read_shared(const char *name);
