#include "model/tsl-plan.h"

TslPlan *tsl_plan_new(const TslPlan *parts)
{
    if (parts->start)
        tsl_estimate_ref(parts->start);
    return g_atomic_rc_box_dup(sizeof *parts, (TslPlan *)parts);
}

TslPlan *tsl_plan_ref(TslPlan *plan)
{
    return g_atomic_rc_box_acquire(plan);
}

static void plan_clear(gpointer plan)
{
    g_clear_pointer(&((TslPlan *)plan)->start, tsl_estimate_unref);
}

void tsl_plan_unref(TslPlan *plan)
{
    g_atomic_rc_box_release_full(plan, plan_clear);
}
