#include "separate/tsl-microphone-button.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "plot/charts/tsl-paths-plot.h"

static void show_next(TslDocument *document)
{
    const TslScene *scene = tsl_document_get_scene(document);
    TslView view = scene->view;

    view.scatter_channels[1] = (tsl_paths_microphone(scene) + 1) % tsl_scene_dataset(scene)->n_data;
    tsl_document_set_view(document, &view);
}

GtkWidget *tsl_microphone_button_new(TslDocument *document)
{
    GtkWidget *button =
        tsl_icon_button_new(GTK_TYPE_BUTTON, "go-next-symbolic", _("Next Microphone"));

    gtk_widget_set_name(button, "next-microphone");
    gtk_widget_set_visible(button, tsl_scene_dataset(tsl_document_get_scene(document))->n_data > 2);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(show_next), document);
    return button;
}
