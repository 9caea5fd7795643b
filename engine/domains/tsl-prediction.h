/* Differences in a causal form that keeps volume, by which they are compared with other domains. */
#pragma once

#include "data/tsl-planes.h"

/* What is left of each value after predicting it from earlier ones. One predictor serves all planes
 * but the white ones, which stay as they are. */
TslPlanes *tsl_prediction_residuals(const TslPlanes *planes);
