/* The mixing matrix from a free mixture. Each component's covariance should be
 * mixing diag(variances) mixing' + noise, so the stack of them is a PARAFAC model with a noise
 * term. */
#pragma once

#include <gsl/gsl_rng.h>

#include "model/tsl-model.h"

/* Whether free covariances in `n_dims` can fix so many columns, by De Lathauwer's generic bound. */
bool tsl_parafac_is_unique(size_t n_dims, size_t n_sources);

/* Alternating least squares from a random start, on a model that has a mixture. Sets its mixing
 * matrix, its noise and its components' variances. */
void tsl_parafac_decompose(TslModel *model, gsl_rng *random);
