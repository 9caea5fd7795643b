/* What a source of a recording looks like: its rate, and what it may be. These are hints for the
 * user, and nothing acts on them. Any thread may call these. */
#pragma once

#include "model/tsl-result.h"

typedef enum {
    TSL_HINT_NONE,
    TSL_HINT_EYE,
    TSL_HINT_MUSCLE,
    TSL_HINT_MAINS,
    TSL_HINT_HEART,
} TslHint;

typedef struct {
    TslHint hint;
    double rate; /* of its beats or its one frequency, in hertz; 0 where it is not periodic */
    bool has_beats;
    /* What the hint rests on: the share of the power in the telling band, or of the beats that keep
     * time; and for the eyes, the share of the map that lies by them, or NaN without a map. */
    double share, frontal_share;
} TslTraits;

/* Whether enough of the channels have a place on the head to draw a map. */
bool tsl_has_scalp(const TslDataset *dataset);

/* All zeros for an image, or where the sample rate is unknown. */
TslTraits tsl_find_traits(const TslResult *result, size_t source);

/* Translated; NULL for none. */
const char *tsl_hint_name(TslHint hint);

/* New, translated sentences; NULL where there is no hint, or no rate. */
char *tsl_traits_explain(TslTraits traits);
char *tsl_traits_describe_rate(TslTraits traits);
