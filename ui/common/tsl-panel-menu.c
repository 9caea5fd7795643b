#include "common/tsl-panel-menu.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-clipboard.h"
#include "common/tsl-panel-view.h"
#include "plot/charts/tsl-plots.h"

static void copy(GtkWidget *view, const char *name G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
    TslPanel *panel = tsl_panel_view_get_panel(TSL_PANEL_VIEW(view));

    if (!panel)
        return;

    g_autoptr(TslPanel) sheet = tsl_sheet_compose(&panel, 1, (TslSheetStyle){0});
    tsl_clipboard_copy_figure(
        view, &(TslFigure){sheet, tsl_theme_default(false), .format = TSL_FIGURE_PNG});
}

static GtkWidget *make_menu(GtkWidget *view)
{
    const TslPanel *panel = tsl_panel_view_get_panel(TSL_PANEL_VIEW(view));
    g_autoptr(GMenu) items = g_menu_new();

    g_menu_append(items, _("_Copy"), "panel.copy");
    g_menu_append(items, _("_Export…"), "export.panel");
    if (panel && g_strcmp0(tsl_scene_panel_get_name(panel), tsl_plot_pictures.name) == 0)
        g_menu_append(items, _("Export the Enlarged _Picture…"), "export.picture");

    GtkWidget *menu = gtk_popover_menu_new_from_model(G_MENU_MODEL(items));
    gtk_popover_set_has_arrow(GTK_POPOVER(menu), FALSE);
    gtk_widget_set_halign(menu, GTK_ALIGN_START);
    gtk_widget_set_parent(menu, view);
    return menu;
}

static void pop_up_at(GtkWidget *view, double x, double y)
{
    /* The window exports the panel that has the focus. */
    if (!gtk_widget_get_focusable(view) || !gtk_widget_grab_focus(view))
        return;

    GtkPopover *menu =
        GTK_POPOVER(tsl_panel_menu_of(view) ? tsl_panel_menu_of(view) : make_menu(view));
    gtk_popover_set_pointing_to(menu, &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(menu);
}

static void pop_up(GtkWidget *view, const char *name G_GNUC_UNUSED,
                   GVariant *parameter G_GNUC_UNUSED)
{
    pop_up_at(view, gtk_widget_get_width(view) / 2.0, gtk_widget_get_height(view) / 2.0);
}

static void on_pressed(GtkGesture *click, int n_presses G_GNUC_UNUSED, double x, double y,
                       GtkWidget *view)
{
    gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
    pop_up_at(view, x, y);
}

void tsl_panel_menu_install(GtkWidgetClass *widget_class)
{
    gtk_widget_class_install_action(widget_class, "panel.copy", NULL, copy);
    gtk_widget_class_install_action(widget_class, "menu.popup", NULL, pop_up);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "panel.copy",
                                        NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Menu, 0, "menu.popup", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "menu.popup",
                                        NULL);
}

void tsl_panel_menu_attach(GtkWidget *view)
{
    GtkGesture *click = gtk_gesture_click_new();

    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), GDK_BUTTON_SECONDARY);
    g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), view);
    gtk_widget_add_controller(view, GTK_EVENT_CONTROLLER(click));
    gtk_widget_set_focusable(view, TRUE);
}
