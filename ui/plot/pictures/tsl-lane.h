/* A signal's plane: a trace over its labels as coloured bands, a strip of colours, or a map of time
 * and frequency over its spectrogram. */
#pragma once

#include "plot/scene/tsl-plane.h"

/* A channel on the scale of the samples in `window`, which drift or one blink elsewhere would
 * flatten. A source keeps its scale, since its quiet stretches should look quiet. */
TslPlane tsl_lane_fit(TslPlane plane, TslRect window);

/* Fills `area` with the part `window` of the plane, which is measured in samples. Each column of
 * pixels spans the least and greatest of its samples, so no peak is lost. */
void tsl_lane_draw(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area,
                   TslColour colour);

/* As many round values or frequencies as fit, to the right of the lane in `area` and at most
 * `width` wide. */
void tsl_lane_draw_scale(TslCanvas *canvas, const TslPlane *plane, TslRect area, double width);

/* Of a plane's `before`. */
TslColour tsl_colour_of_before(const TslTheme *theme);
