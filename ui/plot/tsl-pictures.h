/* The picture area: tiles for an image, lanes on one time axis for a signal. */
#pragma once

#include "plot/tsl-layout.h"

/* Its cost grows with the sites in view, so keep it off the main thread. */
void tsl_pictures_draw(TslCanvas *canvas, const TslScene *scene, TslRect area);

/* A glimpse of a made-up mixture: its first channel, cut away to show its first true source. */
void tsl_thumbnail_draw(TslCanvas *canvas, const TslDataset *dataset, TslRect area);
