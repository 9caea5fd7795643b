#include "widgets/tsl-view-bar.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "widgets/tsl-display-menu.h"
#include "widgets/tsl-listen-button.h"

static bool shows_grid(TslDocument *document)
{
    const TslView *view = &tsl_document_get_scene(document)->view;

    return !view->has_solo && !view->plot;
}

static void show_grid(TslDocument *document, GtkToggleButton *toggle)
{
    gtk_toggle_button_set_active(toggle, shows_grid(document));
}

static void on_grid_toggled(GtkToggleButton *toggle, TslDocument *document)
{
    const TslScene *scene = tsl_document_get_scene(document);
    TslView view = scene->view;

    if (gtk_toggle_button_get_active(toggle) == shows_grid(document))
        return;
    view.has_solo = shows_grid(document);
    view.solo = tsl_layout_neighbour(scene, 0);
    view.plot = NULL;
    tsl_document_set_view(document, &view);
}

static GtkWidget *make_grid_toggle(TslDocument *document)
{
    GtkWidget *toggle = tsl_icon_button_new(GTK_TYPE_TOGGLE_BUTTON, "view-grid-symbolic",
                                            _("All Pictures, or One Large"));

    gtk_widget_set_name(toggle, "grid");
    show_grid(document, GTK_TOGGLE_BUTTON(toggle));
    g_signal_connect(toggle, "toggled", G_CALLBACK(on_grid_toggled), document);
    g_signal_connect_object(document, "changed", G_CALLBACK(show_grid), toggle, 0);
    g_signal_connect_object(document, "view-changed", G_CALLBACK(show_grid), toggle, 0);
    return toggle;
}

static void zoom_out(TslPictureArea *area)
{
    tsl_picture_area_zoom(area, 1 / TSL_ZOOM_STEP);
}

static void zoom_to_fit(TslPictureArea *area)
{
    tsl_picture_area_zoom(area, 0);
}

static void zoom_in(TslPictureArea *area)
{
    tsl_picture_area_zoom(area, TSL_ZOOM_STEP);
}

static void add_zoom(GtkBox *bar, const char *icon, const char *label, GCallback zoom,
                     TslPictureArea *area)
{
    GtkWidget *button = tsl_icon_button_new(GTK_TYPE_BUTTON, icon, label);

    g_signal_connect_object(button, "clicked", zoom, area, G_CONNECT_SWAPPED);
    gtk_box_append(bar, button);
}

GtkWidget *tsl_view_bar_new(TslDocument *document, TslPictureArea *area, GtkWidget *first,
                            GtkWidget *last)
{
    GtkBox *bar = g_object_new(GTK_TYPE_BOX, "spacing", 2, NULL);
    TslListenButton *listen = g_object_new(TSL_TYPE_LISTEN_BUTTON, NULL);

    gtk_widget_add_css_class(GTK_WIDGET(bar), "view-bar");
    gtk_box_append(bar, make_grid_toggle(document));
    if (first)
        gtk_box_append(bar, first);
    gtk_box_append(bar, g_object_new(ADW_TYPE_BIN, "hexpand", TRUE, NULL));
    tsl_listen_button_bind(listen, document);
    g_signal_connect_object(listen, "moved", G_CALLBACK(tsl_picture_area_set_playhead), area,
                            G_CONNECT_SWAPPED);
    gtk_box_append(bar, GTK_WIDGET(listen));
    add_zoom(bar, "zoom-out-symbolic", _("Zoom Out"), G_CALLBACK(zoom_out), area);
    add_zoom(bar, "zoom-fit-best-symbolic", _("Zoom to Fit"), G_CALLBACK(zoom_to_fit), area);
    add_zoom(bar, "zoom-in-symbolic", _("Zoom In"), G_CALLBACK(zoom_in), area);
    if (tsl_scene_dataset(tsl_document_get_scene(document))->grid.kind == TSL_KIND_IMAGE)
        gtk_box_append(bar, tsl_display_menu_new(document));
    if (last)
        gtk_box_append(bar, last);
    return GTK_WIDGET(bar);
}
