/* Lays rectangles out together, roughly in their order. */
#pragma once

#include "plot/canvas/tsl-canvas.h"

/* Sets the corners of `rects` so that the whole appears as large as it can in a frame that is
 * `aspect` times as wide as it is tall. Returns the whole, which starts at the origin. */
TslRect tsl_pack(TslRect *rects, size_t count, double gap, double aspect);
