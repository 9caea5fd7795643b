/* A histogram of doubles as a density, and a source's classes over it. NaN is left out. */
#pragma once

#include "plot/scene/tsl-axes.h"

/* Of the ink. */
#define TSL_BAR_OPACITY 0.22

TslAxes tsl_histogram_draw(TslCanvas *canvas, TslRect area, const GArray *values, TslAxis x);

/* Its two parts, for axes that suit other values than the bars show. */
TslAxes tsl_histogram_draw_axes(TslCanvas *canvas, TslRect area, const GArray *values, TslAxis x);
void tsl_histogram_draw_bars(TslCanvas *canvas, const TslAxes *axes, const GArray *values);

void tsl_histogram_draw_classes(TslCanvas *canvas, const TslAxes *axes,
                                const TslSourceEstimate *source);
