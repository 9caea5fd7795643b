/* A plane as a picture: square pixels when enlarged, averaged when reduced. */
#pragma once

#include "plot/scene/tsl-plane.h"

/* Fills `area` with the part `window` of the plane, which is measured in sites. */
void tsl_tile_draw(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area,
                   double opacity);

/* The same for a window on one slice of a stack. */
void tsl_tile_draw_slice(TslCanvas *canvas, const TslPlane *plane, size_t slice, TslRect window,
                         TslRect area, double opacity);

/* All of one slice, as large as fits in the middle of `room`. */
void tsl_tile_draw_whole(TslCanvas *canvas, const TslPlane *plane, size_t slice, TslRect room);
