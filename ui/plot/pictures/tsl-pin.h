/* Choosing and marking the site whose label is explained. */
#pragma once

#include "plot/pictures/tsl-layout.h"

/* The site at `point`, in that cell's source or else in the one that was pinned last. It is not set
 * where there is no cell, or no label to explain. */
TslPin tsl_pin_at(const TslScene *scene, const TslLayout *layout, TslPoint point);

/* The middle of what is in view, likewise. */
TslPin tsl_pin_in_middle(const TslScene *scene, const TslLayout *layout);

/* The scene's pin, moved by so many sites to the right and down the screen. */
TslPin tsl_pin_move(const TslScene *scene, int right, int down);
TslProbe tsl_probe_move(const TslScene *scene, int right, int down);

/* The scene's pin, if it has one, in every cell. */
void tsl_pin_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout);
