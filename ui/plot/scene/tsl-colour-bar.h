/* The key to a plane's colours. */
#pragma once

#include "plot/scene/tsl-plane.h"

/* The colour of a scale at `part`, from 0 to 1. */
typedef TslColour (*TslRamp)(const TslTheme *theme, gconstpointer data, double part);

/* At the left of `room`, between the names of its ends. */
void tsl_ramp_draw(TslCanvas *canvas, TslRamp ramp, gconstpointer data, const char *low,
                   const char *high, TslRect room);

/* Likewise the plane's scale, or the one key of a plane of marks. */
void tsl_colour_bar_draw(TslCanvas *canvas, const TslPlane *plane, TslRect room);
