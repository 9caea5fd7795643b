/* Panels that show a scene. */
#pragma once

#include "export/tsl-settings-text.h"
#include "plot/canvas/tsl-panel.h"
#include "plot/scene/tsl-plot.h"

/* It copies the scene. `plot` must be static. */
TslPanel *tsl_scene_panel_new(const TslScene *scene, const TslPlot *plot);

/* Borrowed; NULL for a panel of another kind. */
const TslScene *tsl_scene_panel_get_scene(const TslPanel *panel);
const char *tsl_scene_panel_get_name(const TslPanel *panel); /* its plot's */

/* The same view of an earlier moment of its run, on the same axes. */
TslPanel *tsl_scene_panel_rewind(const TslPanel *panel, TslSnapshot *earlier);

/* A new reference to any panel as a figure shows it. */
TslPanel *tsl_panel_for_print(TslPanel *panel, TslPicks picks);

/* The area that suits any panel in a figure, within this width. */
TslRect tsl_panel_measure(const TslPanel *panel, double width);
