/* Whether a recording comes from a room. Where channels mix at one instant, their cross-spectra are
 * real at every frequency; a delay or an echo gives them a phase. */
#pragma once

#include "data/tsl-channels.h"

/* Fewer samples make too few frames. */
#define TSL_LEAST_ROOM_LENGTH ((size_t)8192)

/* Whether a room could be fitted at all. */
bool tsl_has_room_shape(const TslChannels *channels);

/* From a hundred short frames. A room also needs sounds that come and go, since those are what the
 * fit tells apart. */
bool tsl_sounds_like_room(const TslChannels *channels);
