/* Shows a panel. It is drawn on a worker thread, one frame at a time and always the newest, so the
 * main thread only ever paints a picture. The view asks for no size of its own. While it is
 * focusable, as it is at first, its panel can be copied and exported. */
#pragma once

#include <adwaita.h>

#include "plot/canvas/tsl-panel.h"

#define TSL_TYPE_PANEL_VIEW (tsl_panel_view_get_type())
G_DECLARE_DERIVABLE_TYPE(TslPanelView, tsl_panel_view, TSL, PANEL_VIEW, GtkWidget)

struct _TslPanelViewClass {
    GtkWidgetClass parent_class;

    /* For a subclass that makes its panels only when they are needed. It may return NULL. */
    TslPanel *(*make_panel)(TslPanelView *self);
};

/* Signals:
 *   "drawn" ()        a new frame is ready for the screen.
 *   "magnified" ()    tsl_panel_view_get_magnification() has changed. */

/* Takes a reference of its own. The title becomes the accessible name. NULL shows nothing. */
void tsl_panel_view_set_panel(TslPanelView *self, TslPanel *panel);

/* Borrowed, or NULL. */
TslPanel *tsl_panel_view_get_panel(TslPanelView *self);

/* For a subclass: its `make_panel` would now give something else. */
void tsl_panel_view_invalidate(TslPanelView *self);

/* Whether a frame is being drawn, or is about to be. */
bool tsl_panel_view_is_behind(TslPanelView *self);

/* 1, or more while the window has the style class "presenting". Type and lines grow by it. */
double tsl_panel_view_get_magnification(TslPanelView *self);

/* The area that the panel is drawn in, and a place in the widget as a point of that area. */
TslRect tsl_panel_view_get_area(TslPanelView *self);
TslPoint tsl_panel_view_to_area(TslPanelView *self, double x, double y);
