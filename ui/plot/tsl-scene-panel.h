/* Panels that show a scene. */
#pragma once

#include "plot/tsl-panel.h"
#include "plot/tsl-plots.h"

/* It copies the scene. `plot` must be static. */
TslPanel *tsl_scene_panel_new(const TslScene *scene, const TslPlot *plot);

/* The data's name, the settings in force as the command line spells them, and the iteration: a
 * panel's `settings`. */
char *tsl_describe_settings(const TslResult *result);
