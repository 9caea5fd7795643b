#include "desktop/tsl-menu-names.h"

#include "common/tsl-widgets.h"

static gboolean on_mapped(GSignalInvocationHint *hint G_GNUC_UNUSED, guint n_values G_GNUC_UNUSED,
                          const GValue *values, gpointer data G_GNUC_UNUSED)
{
    GtkWidget *widget = g_value_get_object(values);
    GtkWidget *item = gtk_widget_get_parent(widget);

    if (GTK_IS_LABEL(widget) && item && g_str_equal(gtk_widget_get_css_name(item), "modelbutton") &&
        g_str_equal(gtk_widget_get_css_name(widget), "label"))
        tsl_widget_set_label(item, gtk_label_get_text(GTK_LABEL(widget)));
    return TRUE;
}

void tsl_name_menu_items(void)
{
    g_signal_add_emission_hook(g_signal_lookup("map", GTK_TYPE_WIDGET), 0, on_mapped, NULL, NULL);
}
