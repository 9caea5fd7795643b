/* The glitches and clipped values of a channel, marked on its tile or lane. */
#pragma once

#include "model/tsl-observation.h"
#include "plot/scene/tsl-plane.h"

/* `area` shows the part `window` of the plane, which is measured in sites. */
void tsl_flag_marks_draw(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area);

/* Adds a key for each kind that was found. */
void tsl_flag_marks_add_legend(TslCanvas *canvas, const TslObservation *observation, TslRect *room);
