/* Why one site has its label: bars for the data, the neighbours' vote and the posterior. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* `site` is on the result's hidden grid. The height is 0 where it has no label. */
double tsl_why_height(const TslScene *scene, size_t source, size_t site);
void tsl_why_draw(TslCanvas *canvas, const TslScene *scene, size_t source, size_t site,
                  TslRect area);
