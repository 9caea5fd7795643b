/* Whether sound reached the channels with delays, which the model does not allow for. */
#pragma once

#include "data/tsl-planes.h"

/* On the white planes of a signal. Independent sources that are mixed at once give symmetric lagged
 * covariances; a delay makes one channel lead another. */
bool tsl_shows_delays(const TslPlanes *planes);
