/* Directions of sparse sources: the lines through the centre along which the strong points gather.
 */
#pragma once

#include <gsl/gsl_rng.h>

#include "model/tsl-model.h"

/* Sets the mixing matrix to the best of a few clusterings of the strongest `share` of the points.
 */
void tsl_cluster_lines(const TslPlanes *planes, double share, gsl_rng *random, TslModel *model);

/* How closely the points keep to `n_lines` such lines: the mean, weighted by power, of a point's
 * power over the part that lies off its line, in dB. The planes are whitened first, so that a cloud
 * does not pass for a line by being long. */
double tsl_line_contrast(const TslPlanes *planes, size_t n_lines, gsl_rng *random);
