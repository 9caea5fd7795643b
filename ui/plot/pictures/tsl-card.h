/* What a source is recognised by: its picture or trace, its spectrum, and its column of A. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* Draws the source whose index is that of the view's `solo`. */
void tsl_card_draw(TslCanvas *canvas, const TslScene *scene, TslRect area);
