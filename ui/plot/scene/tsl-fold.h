/* The tiles or lanes that a row has on screen. Many channels fold into one, and so do the three of
 * a colour picture. */
#pragma once

#include "plot/scene/tsl-rows.h"

/* Whether the channels would fold, if the user let them. */
bool tsl_channels_can_fold(const TslDataset *dataset);

/* The channel of a cube that stands for a primary colour. Red is from the last third. */
size_t tsl_false_colour_band(const TslDataset *dataset, TslPrimary primary);

bool tsl_row_is_folded(const TslScene *scene, TslRowId row);
size_t tsl_row_count_tiles(const TslScene *scene, TslRowId row);
TslPlane tsl_row_tile(const TslScene *scene, TslPlaneId id);

/* The channel that a tile shows, or the middle one of them. */
size_t tsl_tile_channel(const TslScene *scene, TslPlaneId id);
