#include "input/tsl-scree-view.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-scene-view.h"
#include "common/tsl-widgets.h"
#include "plot/charts/tsl-scree.h"

static void on_released(GtkEventController *click, int n_presses G_GNUC_UNUSED, double x, double y,
                        TslDocument *document)
{
    GtkWidget *view = gtk_event_controller_get_widget(click);
    const TslTheme theme = tsl_widget_theme(view);
    const TslRect area = tsl_panel_view_get_area(TSL_PANEL_VIEW(view));
    const TslPoint point = tsl_panel_view_to_area(TSL_PANEL_VIEW(view), x, y);

    tsl_document_set_setting(
        document, TSL_SETTING_SOURCES, TSL_ALL_SOURCES,
        (double)MIN(tsl_scree_pick(tsl_document_get_scene(document), &theme, area, point.x),
                    TSL_MAX_SOURCES));
}

GtkWidget *tsl_scree_view_new(TslDocument *document)
{
    static const TslPlot scree = {.title = N_("Scree plot"), .draw = tsl_scree_draw};
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    GtkWidget *view = g_object_new(TSL_TYPE_SCENE_VIEW, "name", "scree", "width-request", 460,
                                   "height-request", 260, NULL);
    GtkGesture *click = gtk_gesture_click_new();

    tsl_scene_view_bind(TSL_SCENE_VIEW(view), document, &scree);

    gtk_widget_set_cursor_from_name(view, "pointer");
    g_signal_connect_object(click, "released", G_CALLBACK(on_released), document, 0);
    gtk_widget_add_controller(view, GTK_EVENT_CONTROLLER(click));
    gtk_box_append(GTK_BOX(box),
                   tsl_label_new(_("Click the last component that stands out, to set N."), NULL));
    gtk_box_append(GTK_BOX(box), view);
    gtk_widget_add_css_class(box, "trials");
    return box;
}
