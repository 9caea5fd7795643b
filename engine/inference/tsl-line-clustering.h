/* Directions of sparse sources: the lines through the centre along which the strong points gather.
 */
#pragma once

#include <gsl/gsl_rng.h>

#include "model/tsl-model.h"

/* Sets the mixing matrix to the best of a few clusterings of the strongest `share` of the points.
 */
void tsl_cluster_lines(const TslPlanes *planes, double share, gsl_rng *random, TslModel *model);
