/* The negative log-posterior of the parameters given the hidden variables, with the sources
 * integrated out.
 *
 * The parameters form one vector: the mixing matrix; the class means, or without classes the
 * offset; and the logarithms of the class variances and of each channel's noise. */
#pragma once

#include "model/tsl-model.h"

typedef struct TslCriterion TslCriterion;

/* The negative log-likelihood. It adds its derivatives, unless `gradient` is NULL. */
typedef double (*TslLikelihoodFunc)(const TslCriterion *criterion, const TslModel *model,
                                    double *gradient, double *information);

struct TslCriterion {
    TslLikelihoodFunc likelihood;
    const void *data;
    double n_sites;
    double stiffness;   /* see tsl_criterion_evaluate() */
    bool holds_columns; /* their lengths fix the scales, whatever the prior */
    TslHyperparameters hyper;
    size_t n_parameters;
    /* Where each kind of parameter begins in the vector. */
    size_t first_mean, first_variance, first_noise;
};

TslCriterion tsl_criterion_make(const TslModel *model, const TslHyperparameters *hyper,
                                TslLikelihoodFunc likelihood, const void *data, double n_sites);

void tsl_criterion_pack(const TslCriterion *criterion, const TslModel *model, double *parameters);
void tsl_criterion_unpack(const TslCriterion *criterion, const double *parameters, TslModel *model);

/* Infinite where the model is degenerate. `gradient` and `information` are both NULL, or receive
 * the gradient and the lower triangle of the expected Hessian. That is stiffened along each
 * source's scale, which only the priors determine, so that steps leave it alone. */
double tsl_criterion_evaluate(const TslCriterion *criterion, const TslModel *model,
                              double *gradient, double *information);

/* The priors' part alone, in the manner of a TslLikelihoodFunc. */
double tsl_criterion_add_priors(const TslCriterion *criterion, const TslModel *model,
                                double *gradient, double *information);

/* A class variance is the least one plus an excess, which has the inverse-gamma prior. */
double tsl_least_variance(const TslPriorParts *prior);
double tsl_excess_variance(const TslPriorParts *prior, double variance);
double tsl_variance_scale(const TslPriorParts *prior, const TslHyperparameters *hyper);
double tsl_noise_scale(const TslModel *model, const TslHyperparameters *hyper, size_t channel);
