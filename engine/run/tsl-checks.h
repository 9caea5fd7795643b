/* What can be said about a request before it runs, and about a result afterwards. */
#pragma once

#include "data/tsl-channels.h"
#include "model/tsl-result.h"

/* Chooses the number of sources if that is left open. Fails when the request cannot be met. */
bool tsl_check_request(const TslChannels *channels, TslSettings *settings, GError **error);

/* Newly allocated sentences on what the user should know; never NULL. */
GStrv tsl_list_warnings(const TslChannels *channels, const TslResult *result);
