/* Non-negative sources without an offset. The data then lie in the cone that the columns of the
 * mixing matrix span, and each column is the mean of the sites where its source is purest. */
#pragma once

#include "model/tsl-model.h"

/* Purity is judged on a copy that is averaged this far, or noise would pick the sites. */
#define TSL_PURITY_RADIUS ((size_t)1)

/* Turns every column but the first `n_locked` to the mean of its purest sites, and gives all unit
 * length. Returns the sum of the squared angles that they turned by. */
double tsl_non_negative_turn(const TslPlanes *planes, const TslPlanes *smooth, size_t n_locked,
                             TslModel *model);

/* The non-negative sources that fit each site best. */
TslPlanes *tsl_non_negative_unmix(const TslPlanes *planes, const TslModel *model);

/* The sum of the squared residuals. `worst` may be NULL, or receives the site with the largest. */
double tsl_non_negative_misfit(const TslPlanes *planes, const TslPlanes *sources,
                               const TslModel *model, size_t *worst);
