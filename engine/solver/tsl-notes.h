/* What Teasel did or noticed, where that is no reason to distrust the result. */
#pragma once

#include "data/tsl-channels.h"
#include "model/tsl-result.h"

/* Newly allocated sentences; never NULL. `channels` are those that the model saw. Its classes are
 * looked at only where it `was_fitted` to them. */
GStrv tsl_list_notes(const TslChannels *channels, const TslResult *result, bool was_fitted);
