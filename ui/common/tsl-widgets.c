#include "common/tsl-widgets.h"

#include "common/tsl-option-words.h"

#include <string.h>

#define TOASTING "tsl-toasting"

TslTheme tsl_widget_theme(GtkWidget *widget)
{
    const PangoFontDescription *font =
        pango_context_get_font_description(gtk_widget_get_pango_context(widget));
    TslTheme theme = tsl_theme_default(adw_style_manager_get_dark(adw_style_manager_get_default()));

    theme.font_family = g_intern_string(pango_font_description_get_family(font));
    return theme;
}

void tsl_widget_set_label(gpointer widget, const char *label)
{
    /* Newer GTK names a button by the text on it, which would come first. */
    gtk_accessible_reset_relation(widget, GTK_ACCESSIBLE_RELATION_LABELLED_BY);
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
    /* It is the button inside these that takes the focus, and so is spoken. */
    if (GTK_IS_DROP_DOWN(widget) || GTK_IS_MENU_BUTTON(widget))
        tsl_widget_set_label(gtk_widget_get_first_child(widget), label);
}

void tsl_widget_set_class(gpointer widget, const char *css_class, bool is_set)
{
    (is_set ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, css_class);
}

void tsl_box_clear(GtkBox *box)
{
    for (GtkWidget *child = NULL; (child = gtk_widget_get_first_child(GTK_WIDGET(box)));)
        gtk_box_remove(box, child);
}

void tsl_action_set_enabled(GSimpleActionGroup *actions, const char *name, bool is_enabled)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(actions), name)), is_enabled);
}

void tsl_widget_ignore_wheel(gpointer widget)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);

    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);

        if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
            gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_NONE);
    }
}

GtkWidget *tsl_label_new(const char *text, const char *css_class)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "css-classes",
                        (const char *[]){css_class, NULL}, NULL);
}

typedef struct {
    AdwToast *toast; /* that is on screen, or NULL */
    gint64 shown_at;
} Toasting;

static void on_dismissed(GObject *overlay)
{
    ((Toasting *)g_object_get_data(overlay, TOASTING))->toast = NULL;
}

static Toasting *get_toasting(AdwToastOverlay *overlay)
{
    if (!g_object_get_data(G_OBJECT(overlay), TOASTING))
        g_object_set_data_full(G_OBJECT(overlay), TOASTING, g_new0(Toasting, 1), g_free);
    return g_object_get_data(G_OBJECT(overlay), TOASTING);
}

/* The newest message is about what the user just did, so it does not wait its turn. Libadwaita 1.2
 * crashes where a toast that is still sliding in is dismissed, or is put back by one of a high
 * priority, so such a toast gets the new text instead. */
void tsl_toast_show(gpointer widget, const char *message)
{
    AdwToastOverlay *overlay =
        ADW_TOAST_OVERLAY(gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY));
    g_autofree char *text = tsl_message_for_window(message);
    const size_t characters_a_second = 15;
    Toasting *toasting = get_toasting(overlay);

    if (toasting->toast && g_get_monotonic_time() - toasting->shown_at < G_USEC_PER_SEC) {
        gtk_label_set_text(GTK_LABEL(adw_toast_get_custom_title(toasting->toast)), text);
        return;
    }
    if (toasting->toast)
        adw_toast_dismiss(toasting->toast);

    AdwToast *toast = adw_toast_new("");
    adw_toast_set_custom_title(toast, g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE,
                                                   "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                                   "max-width-chars", 80, "xalign", 0.0, NULL));
    adw_toast_set_timeout(toast, (guint)(3 + strlen(text) / characters_a_second));
    g_signal_connect_object(toast, "dismissed", G_CALLBACK(on_dismissed), overlay,
                            G_CONNECT_SWAPPED);
    *toasting = (Toasting){toast, g_get_monotonic_time()};
    adw_toast_overlay_add_toast(overlay, toast);
}

GdkTexture *tsl_texture_from_image(cairo_surface_t *image)
{
    const int height = cairo_image_surface_get_height(image);
    const size_t stride = (size_t)cairo_image_surface_get_stride(image);

    cairo_surface_flush(image);
    if (!cairo_image_surface_get_data(image))
        return NULL;

    g_autoptr(GBytes) pixels = g_bytes_new_with_free_func(
        cairo_image_surface_get_data(image), stride * (size_t)height,
        (GDestroyNotify)cairo_surface_destroy, cairo_surface_reference(image));
    return gdk_memory_texture_new(cairo_image_surface_get_width(image), height, GDK_MEMORY_DEFAULT,
                                  pixels, stride);
}

gboolean tsl_page_move_focus(GtkWidget *page, GtkDirectionType direction)
{
    return gtk_widget_child_focus(adw_bin_get_child(ADW_BIN(page)), direction);
}

GtkWidget *tsl_icon_button_new(GType type, const char *icon, const char *label)
{
    GtkWidget *button = g_object_new(type, "icon-name", icon, "tooltip-text", label, "has-frame",
                                     FALSE, "focus-on-click", FALSE, NULL);

    tsl_widget_set_label(button, label);
    return button;
}
