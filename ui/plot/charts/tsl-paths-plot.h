/* How a room's sources reach one microphone, against the reference, over frequency. */
#pragma once

#include "plot/scene/tsl-axes.h"

/* The channel that is drawn: the scatter plot's second, unless that is the reference or silent. */
size_t tsl_paths_microphone(const TslScene *scene);

/* The delays of `count` sources, over their levels where `area` is tall enough for both. */
void tsl_paths_draw(TslCanvas *canvas, const TslScene *scene, size_t first, size_t count,
                    TslRect area);
