/* Draws specimens of a prior off the main thread. A chain goes on for a while after each change and
 * then rests; anything else is drawn once. Main thread only. */
#pragma once

#include <glib-object.h>

#include "priors/tsl-prior-sample.h"

#define TSL_TYPE_SAMPLER (tsl_sampler_get_type())
G_DECLARE_FINAL_TYPE(TslSampler, tsl_sampler, TSL, SAMPLER, GObject)

/* Signals:
 *   "changed" ()    the set-up is new.
 *   "moved" ()      the sample or the state is. */

typedef enum {
    TSL_SAMPLER_STILL, /* the prior has no chain */
    TSL_SAMPLER_RUNNING,
    TSL_SAMPLER_PAUSED, /* by the user, so a change does not set it going */
    TSL_SAMPLER_RESTING,
} TslSamplerState;

/* It begins hidden. */
TslSampler *tsl_sampler_new(void);

const TslLawSetup *tsl_sampler_get_setup(TslSampler *self);
void tsl_sampler_set_setup(TslSampler *self, const TslLawSetup *setup);

/* The latest, borrowed; NULL before the first. */
TslPriorSample *tsl_sampler_get_sample(TslSampler *self);

TslSamplerState tsl_sampler_get_state(TslSampler *self);
void tsl_sampler_set_paused(TslSampler *self, bool is_paused);

/* Nothing is drawn while it is hidden. */
void tsl_sampler_set_shown(TslSampler *self, bool is_shown);

/* Whether any work is under way or is to come unasked. */
bool tsl_sampler_is_busy(TslSampler *self);
