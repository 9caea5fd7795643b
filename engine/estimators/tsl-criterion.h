/* The negative log-posterior of the parameters given the class sums, with the sources integrated
 * out. Its cost does not depend on the number of sites.
 *
 * The parameters form one vector: the mixing matrix, the class means, and the logarithms of the
 * class variances and of each channel's noise. */
#pragma once

#include "model/tsl-class-table.h"

/* Weak priors, for white data and sources of about unit variance. Variances are inverse gamma. */
typedef struct {
    double mixing_deviation;
    double mean_deviation;
    double variance_shape, variance_scale;
    double noise_shape, noise_scale; /* the scale is a share of the channel's ceiling */
    double noise_spread;             /* of ln noise across the channels; infinite for no tie */
} TslHyperparameters;

TslHyperparameters tsl_hyperparameters_default(void);

typedef struct {
    const TslClassSums *sums;
    TslHyperparameters hyper;
    size_t n_parameters;
    /* Where each kind of parameter begins in the vector. */
    size_t first_mean, first_variance, first_noise;
} TslCriterion;

TslCriterion tsl_criterion_make(const TslModel *model, const TslClassSums *sums,
                                const TslHyperparameters *hyper);

void tsl_criterion_pack(const TslCriterion *criterion, const TslModel *model, double *parameters);
void tsl_criterion_unpack(const TslCriterion *criterion, const double *parameters, TslModel *model);

/* Infinite where the model is degenerate. `gradient` and `information` are both NULL, or receive
 * the gradient and the lower triangle of the expected Hessian. That is stiffened along each
 * source's scale, which only the priors determine, so that steps leave it alone. */
double tsl_criterion_evaluate(const TslCriterion *criterion, const TslModel *model,
                              double *gradient, double *information);
