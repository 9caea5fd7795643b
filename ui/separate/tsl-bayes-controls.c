#include "separate/tsl-bayes-controls.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "plot/bayes/tsl-plot-model.h"
#include "plot/bayes/tsl-plot-posterior.h"
#include "plot/scene/tsl-nodes.h"
#include "plot/scene/tsl-rows.h"

static TslPanelView *view_of(gpointer controller)
{
    return TSL_PANEL_VIEW(gtk_event_controller_get_widget(controller));
}

static TslNode node_at(TslDocument *document, double x, double y, gpointer controller)
{
    TslPanelView *view = view_of(controller);

    return tsl_model_node_at(tsl_document_get_scene(document), tsl_panel_view_get_area(view),
                             tsl_panel_view_to_area(view, x, y));
}

static void point_at(TslDocument *document, TslNode node)
{
    TslView view = tsl_document_get_scene(document)->view;

    if (view.node == node)
        return;
    view.node = node;
    tsl_document_set_view(document, &view);
}

static void on_motion(TslDocument *document, double x, double y, gpointer controller)
{
    point_at(document, node_at(document, x, y, controller));
}

static void on_leave(TslDocument *document)
{
    point_at(document, TSL_NODE_NONE);
}

static void on_node_clicked(TslDocument *document, int n_presses G_GNUC_UNUSED, double x, double y,
                            gpointer click)
{
    const TslScene *scene = tsl_document_get_scene(document);
    const TslNode node = node_at(document, x, y, click);
    TslView view = scene->view;

    if (node == TSL_NODE_NONE)
        return;
    view.node = TSL_NODE_NONE;
    view.plot = tsl_node_plot(node);
    if (!view.plot) {
        view.solo = (TslPlaneId){tsl_node_row(scene, node), 0};
        view.has_solo = true;
        tsl_view_show_row(&view, view.solo.row, true);
    }
    tsl_document_set_view(document, &view);
}

static void add_click(TslPanelView *view, GCallback on_released, TslDocument *document)
{
    GtkGesture *click = gtk_gesture_click_new();

    gtk_event_controller_set_name(GTK_EVENT_CONTROLLER(click), "pick");
    g_signal_connect_object(click, "released", on_released, document, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(GTK_WIDGET(view), GTK_EVENT_CONTROLLER(click));
}

void tsl_model_controls_attach(TslDocument *document, TslPanelView *view)
{
    GtkEventController *motion = gtk_event_controller_motion_new();

    gtk_event_controller_set_name(motion, "point");
    g_signal_connect_object(motion, "motion", G_CALLBACK(on_motion), document, G_CONNECT_SWAPPED);
    g_signal_connect_object(motion, "leave", G_CALLBACK(on_leave), document, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(GTK_WIDGET(view), motion);
    add_click(view, G_CALLBACK(on_node_clicked), document);
}

static void on_map_clicked(TslDocument *document, int n_presses, double x, double y, gpointer click)
{
    TslPanelView *view = view_of(click);
    TslSettings settings = *tsl_document_get_settings(document);

    if (n_presses != 1 ||
        !tsl_posterior_start_at(tsl_document_get_scene(document), tsl_panel_view_get_area(view),
                                tsl_panel_view_to_area(view, x, y), &settings))
        return;
    tsl_document_change_settings(document, &settings, _("Start"));
    tsl_document_restart(document);
    if (tsl_document_get_state(document) == TSL_RUN_PAUSED)
        tsl_document_toggle(document);
}

void tsl_posterior_controls_attach(TslDocument *document, TslPanelView *view)
{
    gtk_widget_set_cursor_from_name(GTK_WIDGET(view), "crosshair");
    add_click(view, G_CALLBACK(on_map_clicked), document);
}

static void on_next_entry(TslDocument *document)
{
    TslView view = tsl_document_get_scene(document)->view;

    view.entry++;
    tsl_document_set_view(document, &view);
}

GtkWidget *tsl_entry_button_new(TslDocument *document)
{
    GtkWidget *button =
        tsl_icon_button_new(GTK_TYPE_BUTTON, "go-next-symbolic", _("Next Entry of A"));

    g_signal_connect_object(button, "clicked", G_CALLBACK(on_next_entry), document,
                            G_CONNECT_SWAPPED);
    return button;
}
