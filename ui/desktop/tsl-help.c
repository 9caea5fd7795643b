#include "desktop/tsl-help.h"

#include "common/tsl-widgets.h"
#include "core/tsl-installation.h"

void tsl_help_show_manual(GtkWindow *parent)
{
    g_autoptr(GFile) manual = g_file_new_for_path(tsl_installed_path(TSL_INSTALLED_MANUAL));
    g_autofree char *uri = g_file_get_uri(manual);

    gtk_show_uri(parent, uri, GDK_CURRENT_TIME);
}

static GtkWindow *build_dialog(const char *resource, GtkWindow *parent)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(resource);
    GtkWindow *dialog = GTK_WINDOW(gtk_builder_get_object(builder, "dialog"));

    g_object_set(dialog, "transient-for", parent, "modal", TRUE, "destroy-with-parent", TRUE, NULL);
    return dialog;
}

void tsl_help_show_shortcuts(GtkWindow *parent)
{
    gtk_window_present(build_dialog(TSL_TEMPLATE("tsl-shortcuts"), parent));
}

void tsl_help_show_about(GtkWindow *parent)
{
    GtkWindow *about = build_dialog(TSL_TEMPLATE("tsl-about"), parent);

    g_object_set(about, "application-icon", TSL_APP_ID, "version", TSL_VERSION, NULL);
    gtk_window_present(about);
}
