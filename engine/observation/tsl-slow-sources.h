/* Whether the slow part of the channels belongs to sources rather than to the offset. */
#pragma once

#include "observation/tsl-draft.h"

typedef enum {
    TSL_SLOWNESS_GIVEN,     /* the user says that it is the offset */
    TSL_SLOWNESS_OF_RECORD, /* it hardly repeats within the record */
    TSL_SLOWNESS_OF_WAVES,  /* it swings to and fro, as a tone would */
} TslSlowness;

/* `slow` has a plane for each data channel, or NULL for one that does not vary. */
bool tsl_slow_part_is_sources(const TslDraft *draft, float *const *slow, TslSlowness slowness);
