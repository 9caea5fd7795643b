#include "widgets/tsl-tool-chooser.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"

typedef struct {
    TslDocument *document;
    TslPictureArea *area;
    AdwBin *options;
    unsigned offered; /* a bit for each tool in the list */
    const TslTool *tool;
} Chooser;

static void on_chosen(GtkDropDown *list)
{
    Chooser *chooser = g_object_get_data(G_OBJECT(list), "chooser");
    const TslTool *tool = tsl_tool_at(0);
    guint position = 0;

    for (size_t i = 0; i < tsl_tool_count(); i++)
        if (chooser->offered & 1U << i && position++ == gtk_drop_down_get_selected(list))
            tool = tsl_tool_at(i);
    if (tool == chooser->tool)
        return;
    chooser->tool = tool;
    tsl_picture_area_set_tool(chooser->area, tool);
    gtk_widget_set_tooltip_text(GTK_WIDGET(list), _(tool->help));
    adw_bin_set_child(chooser->options,
                      tool->make_options ? tool->make_options(chooser->document) : NULL);
}

static void update(GtkDropDown *list)
{
    Chooser *chooser = g_object_get_data(G_OBJECT(list), "chooser");
    g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
    unsigned offered = 0;
    guint selected = 0;

    for (size_t i = 0; i < tsl_tool_count(); i++) {
        const TslTool *tool = tsl_tool_at(i);
        if (tool->is_offered && !tool->is_offered(chooser->document))
            continue;
        offered |= 1U << i;
        selected =
            tool == chooser->tool ? g_list_model_get_n_items(G_LIST_MODEL(labels)) : selected;
        gtk_string_list_append(labels, _(tool->label));
    }
    if (offered == chooser->offered)
        return;
    chooser->offered = offered;
    gtk_drop_down_set_model(list, G_LIST_MODEL(labels));
    gtk_drop_down_set_selected(list, selected);
    on_chosen(list);
}

GtkWidget *tsl_tool_chooser_new(TslDocument *document, TslPictureArea *area, AdwBin *options)
{
    GtkWidget *list = gtk_drop_down_new(NULL, NULL);
    const Chooser chooser = {document, area, .options = options};

    g_object_set_data_full(G_OBJECT(list), "chooser", g_memdup2(&chooser, sizeof chooser), g_free);
    gtk_widget_set_name(list, "tool");
    tsl_widget_set_label(list, _("Tool"));
    g_signal_connect(list, "notify::selected", G_CALLBACK(on_chosen), NULL);
    tsl_document_watch(document, G_CALLBACK(update), list);
    return list;
}
