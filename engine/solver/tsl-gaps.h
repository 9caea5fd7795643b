/* Sources at the sites that a missing or flagged value kept out of the fit. */
#pragma once

#include "model/tsl-result.h"

typedef enum {
    TSL_GAPS_ALL,     /* what the neighbours told of a site is improved on too */
    TSL_GAPS_UNKNOWN, /* only where the sources are NaN */
} TslGaps;

/* Estimates them from the channels that are present there, in the result's own planes. A channel
 * that the model hears but that is flat counts as missing. NaN stays only where the input has no
 * value at all. */
void tsl_fill_gaps(TslResult *result, TslGaps gaps, GCancellable *cancellable);
