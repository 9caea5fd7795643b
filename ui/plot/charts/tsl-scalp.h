/* Columns of A as maps of the scalp, seen from above with the nose up. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* For a data set that tsl_has_scalp(). Red is positive, and each map has its own scale. */
void tsl_scalp_draw(TslCanvas *canvas, const TslScene *scene, size_t source, TslRect area);

/* A named map for each source, and the height that suits them in a pane. */
void tsl_scalps_draw(TslCanvas *canvas, const TslScene *scene, TslRect area);
double tsl_scalps_height(const TslScene *scene);
