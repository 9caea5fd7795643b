/* The picture area: tiles for an image, lanes on one time axis for a signal. */
#pragma once

#include "plot/pictures/tsl-layout.h"

/* Its cost grows with the sites in view, so keep it off the main thread. */
void tsl_pictures_draw(TslCanvas *canvas, const TslScene *scene, TslRect area);

/* The parts of it, for a layout that is not one scene's. A cell is a tile or a lane with its
 * caption, and costs nothing outside the clip. */
void tsl_pictures_draw_cell(TslCanvas *canvas, const TslLayout *layout, const TslTile *cell,
                            const TslPlane *plane, TslColour colour);
void tsl_pictures_draw_time_axis(TslCanvas *canvas, const TslLayout *layout, TslRect lane,
                                 double rate);

/* A small map of where the enlarged part lies in the whole image. */
void tsl_pictures_draw_locator(TslCanvas *canvas, const TslLayout *layout, TslRect tile);

/* A glimpse of a made-up mixture: its first channel, cut away to show its first true source. */
void tsl_thumbnail_draw(TslCanvas *canvas, const TslDataset *dataset, TslRect area);
