/* The Gaussian law of some channels at a site, given the others there. */
#pragma once

#include "data/tsl-channels.h"
#include "observation/tsl-draft.h"

/* Indexes and points are over the used channels, which are standardised. */
typedef struct {
    TslChannels *channels;
    double *precision;
} TslConditional;

/* Seals the draft and measures its complete sites. `precision` is NULL where they are too few. */
TslConditional tsl_conditional_of(TslDraft *draft);
void tsl_conditional_clear(TslConditional *law);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslConditional, tsl_conditional_clear)

/* Between a channel's stored value and its entry in a point. */
double tsl_conditional_scale(const TslConditional *law, size_t index, float value);
float tsl_conditional_unscale(const TslConditional *law, size_t index, double entry);

/* NaN stays NaN. */
void tsl_conditional_read(const TslConditional *law, size_t site, double *point);

/* Entry `index` of the precision times the point. */
double tsl_conditional_pull(const TslConditional *law, const double *point, size_t index);
