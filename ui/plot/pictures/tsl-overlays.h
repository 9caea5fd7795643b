/* What lies over and around the tiles and lanes. */
#pragma once

#include "plot/pictures/tsl-layout.h"

/* Over one tile: the picture through its labels, or the input's side of a wipe. */
void tsl_blend_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout,
                    const TslTile *cell);

/* The longest round length up to `most`, in metres or degrees, and a new label for it. */
double tsl_scale_bar_length(TslPixelUnit unit, double most, char **label);

/* Nothing where the data set has no scale. */
void tsl_scale_bar_draw(TslCanvas *canvas, const TslDataset *dataset, const TslLayout *layout,
                        TslRect tile);

/* The outline of a fixed probe, in every cell. */
void tsl_probe_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout);

void tsl_events_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout);
void tsl_overview_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout);
void tsl_strip_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout);
