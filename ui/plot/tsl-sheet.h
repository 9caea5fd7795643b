/* The whole view as one figure: a title, the pictures, and every plot that applies. */
#pragma once

#include "plot/tsl-scene.h"

/* The size that the sheet needs, at the origin. */
TslRect tsl_sheet_measure(const TslScene *scene);

void tsl_sheet_draw(TslCanvas *canvas, const TslScene *scene, TslRect area);
