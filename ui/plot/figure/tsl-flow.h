/* Lays panels out in their order, in as many columns as a width holds. */
#pragma once

#include "plot/canvas/tsl-panel.h"

#define TSL_PANEL_GAP 20.0

/* Sets each panel's place, of which the first `tops` go to its title, and returns the height of the
 * whole. Where `height` is above 0 they fill just that, unless they are too many. */
double tsl_flow(TslPanel *const *panels, const double *tops, size_t count, double width,
                double height, TslRect *places);
