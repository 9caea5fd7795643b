/* Requests that cannot be met, told before any work is done. */
#pragma once

#include "data/tsl-channels.h"
#include "model/tsl-settings.h"

/* Whatever is left open passes, unless no choice of it could. */
bool tsl_check_request(const TslChannels *channels, const TslSettings *settings, GError **error);
