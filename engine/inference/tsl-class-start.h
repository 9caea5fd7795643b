/* First classes for one source, from the histogram of a linear estimate of it. */
#pragma once

#include "model/tsl-model.h"

/* Fits `n_classes` Gaussians to one of the planes, and sets all of `source`. Returns the plane's
 * variance. */
double tsl_start_classes(const TslPlanes *planes, size_t plane, size_t n_classes,
                         const TslPriorParts *prior, TslSourceModel *source);
