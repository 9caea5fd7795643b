/* A panel view that follows a document: it always shows one plot of the newest scene. */
#pragma once

#include "common/tsl-panel-view.h"
#include "document/tsl-document.h"
#include "plot/charts/tsl-plots.h"

#define TSL_TYPE_SCENE_VIEW (tsl_scene_view_get_type())
G_DECLARE_FINAL_TYPE(TslSceneView, tsl_scene_view, TSL, SCENE_VIEW, TslPanelView)

/* `plot` must be static. */
void tsl_scene_view_bind(TslSceneView *self, TslDocument *document, const TslPlot *plot);

/* In place of a plot: what `make` gives, which may be NULL. `owner` must outlive the view. */
typedef TslPanel *(*TslPanelMaker)(gpointer owner);
void tsl_scene_view_bind_maker(TslSceneView *self, TslDocument *document, TslPanelMaker make,
                               gpointer owner);

/* Makes this the `solo` of the view that the plot gets. */
void tsl_scene_view_single_out(TslSceneView *self, TslPlaneId plane);

/* Has the view grow taller as it grows wider. */
void tsl_scene_view_set_aspect(TslSceneView *self, double height_over_width);

/* A new snapshot is drawn unasked. Call this when a change of the view matters to the drawing. */
void tsl_scene_view_refresh(TslSceneView *self);
