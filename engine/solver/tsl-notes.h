/* What Teasel did or noticed, where that is no reason to distrust the result. */
#pragma once

#include "data/tsl-channels.h"
#include "model/tsl-result.h"

/* Newly allocated sentences; never NULL. Of the data alone where `result` is NULL. */
GStrv tsl_list_notes(const TslChannels *channels, const TslResult *result);
