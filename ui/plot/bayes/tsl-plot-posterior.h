/* The posterior over the angles of A's columns, with runs on it. A wide area has a close-up too. */
#pragma once

#include "plot/scene/tsl-scene.h"

typedef struct {
    const TslScene *scene; /* of two sources, on the same data as the others */
    const char *title;
    TslColour colour;
} TslRoute;

/* The landscape is that of the run that stands highest. */
void tsl_posterior_draw(TslCanvas *canvas, const TslRoute *routes, size_t n_routes, TslRect area);

/* Makes `settings` start from the A under `point`. False where that is off the map, or the two
 * columns are one. */
bool tsl_posterior_start_at(const TslScene *scene, TslRect area, TslPoint point,
                            TslSettings *settings);

/* The frame of the whole map. */
TslRect tsl_posterior_frame(TslRect area);
