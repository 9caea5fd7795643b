/* From the pointer to the data: what lies under it, zooming and panning. */
#pragma once

#include "plot/pictures/tsl-layout.h"

/* NULL where there is none. */
const TslTile *tsl_layout_cell_at(const TslLayout *layout, TslPoint point);
const TslTile *tsl_layout_thumbnail_at(const TslLayout *layout, TslPoint point);

/* From a point in `cell` to a place on the grid, measured in sites, and back. */
TslPoint tsl_layout_to_grid(const TslLayout *layout, const TslTile *cell, TslPoint point);
TslPoint tsl_layout_from_grid(const TslLayout *layout, const TslTile *cell, TslPoint place);

/* Zooms `view` by `factor`, about `point` if that is in a cell. */
void tsl_layout_zoom(const TslLayout *layout, TslView *view, double factor, TslPoint point);

/* Moves the data in `view` by a distance in logical pixels. */
void tsl_layout_pan(const TslLayout *layout, TslView *view, TslPoint distance);
