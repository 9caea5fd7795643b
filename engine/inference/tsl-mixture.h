/* A free Gaussian mixture of x, fitted by EM on the class kernel. */
#pragma once

#include "inference/tsl-hidden.h"
#include "inference/tsl-label-field.h"

/* One step of EM over an independent field. Replaces `*mixture`, and returns the log-likelihood for
 * each site that it had before. */
double tsl_mixture_step(TslLabelField *field, TslClassSums **mixture, GCancellable *cancellable);

/* Several such steps; returns what the last one did. */
double tsl_mixture_run(TslLabelField *field, TslClassSums **mixture, int n_steps,
                       GCancellable *cancellable);

/* A mixture to start from, tried briefly on `sample`. With TSL_AUTO components, at least `least`
 * are chosen by the Bayesian information criterion. */
TslClassSums *tsl_mixture_start(const TslPlanes *sample, int n_components, size_t least,
                                gsl_rng *random, GCancellable *cancellable);
