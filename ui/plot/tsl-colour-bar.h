/* The key to a plane's colours. */
#pragma once

#include "plot/tsl-plane.h"

/* At the left of `room`: the scale between its two end values, or the one key of a plane of marks.
 * A grey picture needs none. */
void tsl_colour_bar_draw(TslCanvas *canvas, const TslPlane *plane, TslRect room);
