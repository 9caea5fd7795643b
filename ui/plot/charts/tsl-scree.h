/* The scree plot: the scene's eigenvalues, with the first N marked. */
#pragma once

#include "plot/scene/tsl-scene.h"

void tsl_scree_draw(TslCanvas *canvas, const TslScene *scene, TslRect area);

/* The number of the component nearest to `x` in such a drawing, from 1. */
size_t tsl_scree_pick(const TslScene *scene, const TslTheme *theme, TslRect area, double x);
