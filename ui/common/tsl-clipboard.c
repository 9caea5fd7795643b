#include "common/tsl-clipboard.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"

static void render(GTask *task, gpointer source G_GNUC_UNUSED, gpointer figure,
                   GCancellable *cancellable G_GNUC_UNUSED)
{
    GError *error = NULL;
    g_autoptr(cairo_surface_t) image = tsl_figure_render(figure, &error);

    if (!image) {
        g_task_return_error(task, error);
        return;
    }

    g_task_return_pointer(task, tsl_texture_from_image(image), g_object_unref);
}

static void on_rendered(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    g_autoptr(GtkWidget) widget = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(GdkTexture) texture = g_task_propagate_pointer(G_TASK(result), &error);
    GtkWidget *toasts = gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY);

    if (texture)
        gdk_clipboard_set_texture(gtk_widget_get_clipboard(widget), texture);
    if (toasts && gtk_widget_get_mapped(toasts))
        tsl_toast_show(toasts, texture ? _("Copied to the clipboard") : error->message);
}

void tsl_clipboard_copy_figure(GtkWidget *widget, const TslFigure *figure)
{
    /* The widget is not the task's source object, whose last reference a worker might drop. */
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_rendered, g_object_ref(widget));

    g_task_set_task_data(task, tsl_figure_copy(figure), (GDestroyNotify)tsl_figure_free);
    g_task_run_in_thread(task, render);
}
