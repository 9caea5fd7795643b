/* What the window shows of newly opened data. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* A readable stretch of a long recording; the composite of amounts, with the rest in the strip. */
void tsl_scene_choose_first_view(TslScene *scene);
