/* The neighbourhoods over which hidden variances are tied. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-model.h"

/* How far a site's neighbours reach. */
typedef struct {
    size_t rows, columns;
    size_t row_step;
} TslReach;

TslReach tsl_tie_reach(const TslPriorParts *prior, TslGrid grid);

/* The mean of `values` over each site's observed neighbours, or `otherwise`. */
void tsl_tie_average(const TslPriorParts *prior, const TslPlanes *planes, const float *values,
                     float otherwise, float *means);

/* For sources that outnumber the dimensions, and so compete for each site. There a law's gain would
 * let one source starve the others, and a loud neighbour would claim too much. So, as far as alpha
 * ties them, `variances` become a mean of the nearby `squares` that keeps a steady variance steady
 * and leans toward the quiet ones. In sound, they also lean toward the spectra that recur. */
void tsl_tie_pool(const TslPriorParts *prior, const TslPlanes *planes, const float *squares,
                  const TslSourceModel *source, float *variances, GCancellable *cancellable);
