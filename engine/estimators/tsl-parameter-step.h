/* Steps on the criterion: toward its minimum, or a random one that leaves the posterior intact.
 *
 * Both move all parameters together, with the sources integrated out. Updating the mixing matrix
 * from estimated sources instead would freeze as the noise falls. */
#pragma once

#include <gsl/gsl_rng.h>

#include "estimators/tsl-criterion.h"

/* Fisher scoring. Returns how far the criterion fell, in nats. */
double tsl_parameters_improve(const TslCriterion *criterion, TslModel *model);

/* A few Metropolis-Hastings moves. */
void tsl_parameters_draw(const TslCriterion *criterion, TslModel *model, gsl_rng *random);
