/* The sources that a recipe can name. */
#pragma once

#include "examples/tsl-synthesis.h"

typedef enum {
    TSL_MEDIUM_PICTURES,
    TSL_MEDIUM_SIGNALS,
    TSL_MEDIUM_SOUNDS,
    TSL_N_MEDIA,
} TslMedium;

/* "pictures", "signals" and "sounds", then NULL. */
const char *const *tsl_medium_names(void);

/* `id` is fixed. Pass `title` through gettext. */
typedef struct {
    const char *id;
    const char *title;
    unsigned media; /* bit i is set where it suits the TslMedium i */
    TslSynthesis synthesis;
} TslBuiltIn;

size_t tsl_built_in_count(void);
const TslBuiltIn *tsl_built_in_at(size_t index);

/* The error lists the ids that exist. */
const TslBuiltIn *tsl_built_in_find(const char *id, GError **error);

static inline bool tsl_built_in_suits(const TslBuiltIn *built_in, TslMedium medium)
{
    return built_in->media & 1U << medium;
}
