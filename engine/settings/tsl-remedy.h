/* The change of settings that a warning calls for. */
#pragma once

#include "settings/tsl-settings.h"

typedef enum {
    TSL_REMEDY_NONE, /* no setting would help */
    TSL_REMEDY_AUTO_PRIOR,
    TSL_REMEDY_AUTO_SOURCES,
    TSL_REMEDY_ONE_MORE_SOURCE,
    TSL_REMEDY_AUTO_START,

    TSL_REMEDY_USUAL_ESTIMATOR,
    TSL_REMEDY_MORE_ITERATIONS,
    TSL_REMEDY_OTHER_SEED,
    TSL_REMEDY_ROOM,
    TSL_REMEDY_REGISTER,
} TslRemedy;

/* Fixed, and ending in NULL. */
extern const char *const tsl_remedy_names[];

/* Translated, for a button; NULL for none. */
const char *tsl_remedy_label(TslRemedy remedy);

/* To the settings that were asked for, which gave `n_sources`. */
void tsl_remedy_apply(TslRemedy remedy, size_t n_sources, TslSettings *settings);
