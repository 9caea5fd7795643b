/* Steps on the criterion: toward its minimum, or a random one that leaves the posterior intact.
 *
 * Both move all parameters together, with the sources integrated out. Updating the mixing matrix
 * from estimated sources instead would freeze as the noise falls. */
#pragma once

#include <gsl/gsl_rng.h>

#include "inference/tsl-criterion.h"

/* Up to `max_steps` of Fisher scoring. Returns how far the criterion fell, in nats. */
double tsl_parameters_improve(const TslCriterion *criterion, TslModel *model, int max_steps);

/* Two Metropolis-Hastings moves for each of `n_steps`. */
void tsl_parameters_draw(const TslCriterion *rigid, TslModel *model, int n_steps, gsl_rng *random);

/* Moves the model by a draw from N(0, deviation^2 (L L')^-1), for the Cholesky factor L. */
void tsl_parameters_scatter(const TslCriterion *criterion, const double *factor, double deviation,
                            gsl_rng *random, TslModel *model);
