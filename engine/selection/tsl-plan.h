/* Settles what a request leaves open about the prior and the number of sources. */
#pragma once

#include "selection/tsl-prior-selection.h"

typedef struct {
    TslSettings settings;  /* with N, the prior and its domain resolved */
    TslPriorScore verdict; /* on no sources where there was no call to judge */
    bool has_delays;
    GArray *trials; /* of TslTrial */
    TslWhitening *whitening;
    TslPlanes *values; /* x at every site; the caller may take or drop it */
} TslPlan;

/* For a request that passed its checks. */
TslPlan tsl_plan_make(const TslChannels *channels, const TslSettings *settings,
                      GCancellable *cancellable);
void tsl_plan_clear(TslPlan *plan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslPlan, tsl_plan_clear)
