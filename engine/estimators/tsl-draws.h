/* Summaries of models drawn from the posterior. */
#pragma once

#include "model/tsl-model.h"

typedef struct {
    double r_hat; /* Gelman and Rubin's, with each chain split in two */
    double effective_size;
} TslDiagnosis;

/* The worst over the mixing matrix and the class means. `draws` holds TslModel, chain by chain in
 * turn; both figures are NaN while there are too few. */
TslDiagnosis tsl_draws_diagnose(const GPtrArray *draws, size_t n_chains);

/* Fills in the intervals of `estimate`, widened by the factor `widening`. */
void tsl_draws_describe(const GPtrArray *draws, double widening, TslEstimate *estimate);
