/* Summaries of models drawn from the posterior. */
#pragma once

#include "model/tsl-arrangement.h"

typedef struct {
    double r_hat; /* Gelman and Rubin's, with each chain split in two */
    double effective_size;
} TslDiagnosis;

/* The worst over the mixing matrix and the class means. `draws` holds TslModel, chain by chain in
 * turn; both figures are NaN while there are too few. */
TslDiagnosis tsl_draws_diagnose(const GPtrArray *draws, size_t n_chains);

/* Fills in the intervals of `estimate`. Each draw is first arranged, unless `arrangement` is NULL,
 * and the intervals are widened by the factor `widening`. */
void tsl_draws_describe(const GPtrArray *draws, const TslPlacement *arrangement, double widening,
                        TslEstimate *estimate);
