/* What a user should know about a result, and what to do about it. */
#pragma once

#include "model/tsl-result.h"
#include "start/tsl-judge.h"

/* Newly allocated sentences; never NULL. Of the data alone without `verdict` and `settings`, and
 * of the request alone without `result`. */
GStrv tsl_list_warnings(const TslChannels *channels, const TslVerdict *verdict,
                        const TslSettings *settings, const TslResult *result);
