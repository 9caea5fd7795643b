/* Sources at the sites where a missing channel left them unknown. */
#pragma once

#include "model/tsl-result.h"

/* A new copy of one source's values, with its gaps estimated from the channels that are present
 * there; NaN stays where none is. NULL where it has no gap. */
float *tsl_fill_gaps(const TslResult *result, size_t source);
