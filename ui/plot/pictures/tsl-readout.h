/* What the data and the result hold at the site under the pointer. */
#pragma once

#include "plot/pictures/tsl-layout.h"

/* A new string: "Slice 3 of 12", "Time 2 of 5", or both. */
char *tsl_describe_slice(TslGrid grid, size_t slice);

/* Lines of plain text: the place, then each row that is shown. Of a long row it gives the planes
 * around the one that is pointed at. NULL where the pointer is over no cell. */
char *tsl_readout_describe(const TslScene *scene, const TslLayout *layout, TslPoint pointer);

size_t tsl_readout_site(const TslLayout *layout, const TslTile *cell, TslPoint pointer);

/* A new string with the first line of a read-out: where the site is. */
GString *tsl_readout_begin(const TslDataset *dataset, size_t site);

/* A line through every lane, at a place on the time axis that is measured in samples. */
void tsl_readout_draw_playhead(TslCanvas *canvas, const TslLayout *layout, double place);

/* Marks that site in every cell. */
void tsl_readout_draw_marks(TslCanvas *canvas, const TslLayout *layout, TslPoint pointer);
