/* Samples of a prior, in its own domain. */
#pragma once

#include <gsl/gsl_rng.h>

#include "model/tsl-model.h"

/* Parameters that show the prior off, with the first source's K and alpha and the order where the
 * settings give them. */
TslSourceModel tsl_prior_typical(const TslSettings *settings, TslKind kind);

/* An autoregression with its poles, or an average with its zeros, spaced along a circle. */
void tsl_prior_set_filter(TslLaw law, TslKind kind, double radius, TslSourceModel *source);

/* Goes on from the labels that are there: `n_sweeps` Gibbs sweeps in an image. A signal's chain,
 * and independent labels, are drawn anew and exactly. */
void tsl_prior_draw_labels(const TslSourceModel *source, TslGrid grid, int n_sweeps,
                           gsl_rng *random, uint8_t *labels);

void tsl_prior_draw_values(const TslSourceModel *source, TslGrid grid, const uint8_t *labels,
                           gsl_rng *random, float *values);

/* The hidden variance at each site of an image under a potential: drawn given its value, or where
 * there is no such law, that of the Gaussian with the same slope. On differences, the mean of those
 * to the right and downward. */
void tsl_prior_draw_variances(const TslPriorParts *prior, const TslSourceModel *source,
                              TslGrid grid, const float *values, gsl_rng *random, float *variances);

/* One source. `labels` is written only under a prior with classes. The prior's domain must be the
 * one that it has by default. */
void tsl_prior_draw(const TslPriorParts *prior, const TslSourceModel *source, TslGrid grid,
                    gsl_rng *random, float *values, uint8_t *labels);
