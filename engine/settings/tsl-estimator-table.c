#include "settings/tsl-estimator-table.h"

#include <glib/gi18n-lib.h>

#define THAT(...)                          \
    .estimator = &(const TslEstimatorInfo) \
    {                                      \
        __VA_ARGS__                        \
    }

const TslChoice tsl_estimator_table[TSL_N_ESTIMATORS] = {
    [TSL_ESTIMATOR_VB] = {"vb", N_("Variational EM"),
                          N_("Weighs each hidden value by its probability"), "VEM",
                          THAT(.decision = TSL_LABELS_WEIGHED)},
    [TSL_ESTIMATOR_MEAN_FIELD] =
        {"mean-field", N_("Mean-field Bayes"),
         N_("The paper’s equation 28, q(f) q(z) q(θ); stalls at low noise"),
         THAT(.is_textbook = true)},
    [TSL_ESTIMATOR_JMAP] = {"jmap", N_("Joint MAP"), N_("Keeps only the most probable values"),
                            "JMAP", THAT(.decision = TSL_LABELS_BEST, .needs_fitted_start = true)},
    [TSL_ESTIMATOR_GIBBS] = {"gibbs", N_("Gibbs sampling"),
                             N_("Averages random draws, and gives intervals"), "Gibbs",
                             THAT(.decision = TSL_LABELS_DRAWN, .gives_intervals = true,
                                  .needs_fitted_start = true)},
    [TSL_ESTIMATOR_LAPLACE] = {"laplace", N_("Laplace approximation"),
                               N_("Variational EM, then intervals from the curvature"), "Laplace",
                               THAT(.gives_intervals = true)},
    [TSL_ESTIMATOR_FASTICA] = {"fastica", N_("FastICA"),
                               N_("The classic baseline: no labels, no noise"),
                               THAT(.ignores_prior = true, .ignores_domain = true)},
    [TSL_ESTIMATOR_GMM_PARAFAC] = {"gmm-parafac", N_("GMM-PARAFAC"),
                                   N_("Decomposes the covariances of a free mixture"),
                                   THAT(.ignores_prior = true, .ignores_start = true)},
};
