#include "separate/tsl-steering.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "plot/charts/tsl-scatter.h"
#include "plot/scene/tsl-probe.h"
#include "run/tsl-steer.h"

/* In pixels: how near a press must be to a tip, and how far a drag must go. */
#define GRIP 16.0
#define LEAST_DRAG 4.0

typedef struct {
    TslDocument *document;
    TslPanelView *view;
    GtkWidget *ghost;
    TslScatterFrame frame;
    size_t source;
    TslPoint pressed, tip;
} Grip;

void tsl_steering_move(TslDocument *document, size_t source, const double *column)
{
    TslSettings settings = *tsl_document_get_settings(document);

    tsl_steer_move(tsl_scene_result(tsl_document_get_scene(document)), source, column, &settings);
    tsl_document_change_settings(document, &settings, _("Moved column"));
}

static void draw_ghost(GtkDrawingArea *area, cairo_t *cr, int width G_GNUC_UNUSED,
                       int height G_GNUC_UNUSED, gpointer data)
{
    const Grip *grip = data;
    const TslTheme theme = tsl_widget_theme(GTK_WIDGET(area));
    const double magnification = tsl_panel_view_get_magnification(grip->view);
    g_autoptr(TslCanvas) canvas = tsl_canvas_new(cr, &theme);

    cairo_scale(cr, magnification, magnification);
    tsl_canvas_arrow(canvas,
                     tsl_axes_point(&grip->frame.axes, grip->frame.mean.x, grip->frame.mean.y),
                     grip->tip, tsl_theme_source(&theme, grip->source));
}

static void on_drag_begin(Grip *grip, double x, double y)
{
    const TslScene *scene = tsl_document_get_scene(grip->document);
    const TslTheme theme = tsl_widget_theme(grip->ghost);
    double nearest = GRIP;

    if (!tsl_can_steer(tsl_scene_result(scene)))
        return;
    grip->frame = tsl_scatter_measure(scene, &theme, tsl_panel_view_get_area(grip->view));
    grip->pressed = grip->tip = tsl_panel_view_to_area(grip->view, x, y);
    for (size_t source = 0; source < tsl_scene_estimate(scene)->n_sources; source++) {
        const TslPoint tip = tsl_scatter_tip(scene, &grip->frame, source);
        const double distance = hypot(tip.x - grip->pressed.x, tip.y - grip->pressed.y);

        grip->source = distance < nearest ? source : grip->source;
        nearest = fmin(nearest, distance);
    }
    gtk_widget_set_visible(grip->ghost, nearest < GRIP);
}

static void on_drag_update(Grip *grip, double x, double y)
{
    const TslPoint moved = tsl_panel_view_to_area(grip->view, x, y);

    grip->tip = (TslPoint){grip->pressed.x + moved.x, grip->pressed.y + moved.y};
    gtk_widget_queue_draw(grip->ghost);
}

static void on_drag_end(Grip *grip, double x, double y)
{
    const bool was_held = gtk_widget_get_mapped(grip->ghost);
    double column[TSL_MAX_CHANNELS];

    gtk_widget_hide(grip->ghost);
    if (!was_held || hypot(x, y) < LEAST_DRAG)
        return;

    const TslScene *scene = tsl_document_get_scene(grip->document);
    on_drag_update(grip, x, y);
    if (grip->source >= tsl_scene_estimate(scene)->n_sources)
        return;
    tsl_scatter_aim(scene, &grip->frame, grip->source, grip->tip, column);
    tsl_steering_move(grip->document, grip->source, column);
}

GtkWidget *tsl_arrow_grip_new(TslDocument *document, TslPanelView *view)
{
    GtkGesture *drag = gtk_gesture_drag_new();
    Grip *grip = g_new(Grip, 1);

    *grip =
        (Grip){document, view,
               .ghost = g_object_new(GTK_TYPE_DRAWING_AREA, "visible", FALSE, "can-target", FALSE,
                                     "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL)};
    g_object_set_data_full(G_OBJECT(drag), "grip", grip, g_free);
    g_object_set_data_full(G_OBJECT(drag), "ghost", g_object_ref_sink(grip->ghost), g_object_unref);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(grip->ghost), draw_ghost, grip, NULL);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), grip);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), grip);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), grip);
    gtk_widget_add_controller(GTK_WIDGET(view), GTK_EVENT_CONTROLLER(drag));
    return grip->ghost;
}

static void on_adopt(GtkWidget *button, TslDocument *document)
{
    const TslScene *scene = tsl_document_get_scene(document);
    const TslProbeValues values = tsl_probe_measure(scene);
    TslSettings settings = *tsl_document_get_settings(document);

    if (tsl_steer_adopt(tsl_scene_result(scene), values.channels,
                        g_str_equal(gtk_widget_get_name(button), "add-source"), &settings))
        tsl_document_change_settings(document, &settings, _("Source from a site"));
    else
        g_signal_emit_by_name(
            document, "refused",
            _("This site cannot be a source: it has no values, or every source is locked."));
}

static void show_if_picked(TslDocument *document, GtkWidget *buttons)
{
    const TslScene *scene = tsl_document_get_scene(document);

    gtk_widget_set_visible(buttons,
                           scene->view.probe.is_fixed && tsl_can_lock(tsl_scene_result(scene)));
}

static void add_button(GtkWidget *box, TslDocument *document, const char *name, const char *label,
                       const char *help)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "name", name, "label", label, "tooltip-text", help, NULL);

    g_signal_connect(button, "clicked", G_CALLBACK(on_adopt), document);
    gtk_box_append(GTK_BOX(box), button);
}

GtkWidget *tsl_adoption_buttons_new(TslDocument *document)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);

    add_button(box, document, "make-source", _("Make It a Source"),
               _("Put It in Place of the Most Alike Source, and Lock It"));
    add_button(box, document, "add-source", _("Add It as One More"),
               _("Keep the Other Sources, and Lock This One"));
    g_signal_connect_object(document, "changed", G_CALLBACK(show_if_picked), box, 0);
    g_signal_connect_object(document, "view-changed", G_CALLBACK(show_if_picked), box, 0);
    show_if_picked(document, box);
    return box;
}
