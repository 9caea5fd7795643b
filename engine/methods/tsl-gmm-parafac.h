/* The second stage of GMM-PARAFAC on its own. */
#pragma once

#include "inference/tsl-hidden.h"

/* Decomposes the model's mixture from several starts, and keeps the decomposition from which the
 * weighted Kullback-Leibler criterion then falls the lowest. */
void tsl_gmm_parafac_decompose(TslModel *model, const TslHyperparameters *hyper, gsl_rng *random,
                               GCancellable *cancellable);
