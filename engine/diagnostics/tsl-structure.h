/* How far a plane is from white Gaussian noise, which is the one thing that no prior can separate.
 */
#pragma once

#include "data/tsl-planes.h"

/* Each is in units of what could pass for noise, so above 1 it is there. `n_searched` is the number
 * of dimensions in which the plane was sought, which lends it some by chance. */
double tsl_measure_non_gaussianity(const TslPlanes *planes, size_t index, size_t n_searched);
double tsl_measure_colour(const TslPlanes *planes, size_t index);

/* Whether nothing tells it from such noise, however little would be enough. */
bool tsl_looks_like_noise(const TslPlanes *planes, size_t index);

/* Whether the order of the sites tells anything: in the values of any plane, or in their sizes. */
bool tsl_order_matters(const TslPlanes *planes);
