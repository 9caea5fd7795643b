/* Why a site has its label: the posterior, taken apart into what the site's own values say and
 * what its neighbours do. It is worked out from a result alone. */
#pragma once

#include "model/tsl-result.h"

/* Each row sums to 1 over the classes, and the posterior is the product of the other two. */
typedef struct {
    size_t n_classes;
    double data[TSL_MAX_CLASSES];
    double vote[TSL_MAX_CLASSES]; /* with the classes' weights, which are all of it at alpha 0 */
    double posterior[TSL_MAX_CLASSES];
} TslExplanation;

/* `site` is on the result's hidden grid, and the source must have label probabilities. */
TslExplanation tsl_explain_label(const TslResult *result, size_t source, size_t site);
