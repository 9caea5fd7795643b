/* The plan for a room, and the choice between that and mixing at one instant. */
#pragma once

#include "selection/tsl-resolve.h"

/* Whether the request asks for a room; or leaves that open, could take one, and has data that sound
 * like one. */
bool tsl_calls_for_room(const TslChannels *channels, const TslSettings *request);

/* As tsl_resolve(), which has begun the resolution. A room is always fitted anew. */
bool tsl_resolve_room(const TslResolver *resolver, TslResolution *resolution, GError **error);
