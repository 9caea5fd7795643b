/* What a request came to on its data. It is resolved once, in selection/tsl-resolve.h, and every
 * result holds it. Immutable once it is shared, and reference-counted. */
#pragma once

#include "model/tsl-estimate.h"

typedef struct {
    TslSettings settings; /* TSL_AUTO is left only where the run itself learns the value */
    const TslMethod *method;
    TslPriorParts prior;
    size_t rank;           /* of the data channels */
    size_t n_dims;         /* of the whitened channels that the method works on */
    TslEstimate *start;    /* the chosen start, before any fit; NULL in a saved result */
    bool is_second_choice; /* Auto's first gave a result that other fits contradicted */
    size_t block_side;     /* where A is held as the means of such blocks of pixels gave it; or 0 */
} TslPlan;

/* A copy of `parts`, with a reference to its start. */
TslPlan *tsl_plan_new(const TslPlan *parts);
TslPlan *tsl_plan_ref(TslPlan *plan);
void tsl_plan_unref(TslPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslPlan, tsl_plan_unref)
