#include "tsl-sidebar.h"

#include <glib/gi18n-lib.h>

#include "tsl-setting-row.h"
#include "tsl-trials.h"
#include "tsl-widgets.h"

struct _TslSidebar {
    AdwBin parent_instance;
    GtkLabel *summary;
    GtkBox *basic;
    GtkBox *advanced;
    GtkMenuButton *trials_button;
    GtkScrolledWindow *trials;
    TslDocument *document;
};

G_DEFINE_FINAL_TYPE(TslSidebar, tsl_sidebar, ADW_TYPE_BIN)

static char *describe_data(const TslResult *result)
{
    const TslDataset *dataset = result->dataset;
    const size_t n_left_out = dataset->channels->len - dataset->n_data;
    g_autofree char *size = tsl_grid_describe(dataset->grid);
    GString *text = g_string_new(size);
    size_t n_missing = 0;

    for (size_t i = 0; i < dataset->n_data; i++)
        n_missing += dataset->data[i]->n_missing;

    if (dataset->rate > 0)
        g_string_append_printf(text, _(" at %g Hz"), dataset->rate);
    g_string_append_c(text, '\n');
    g_string_append_printf(text,
                           g_dngettext(GETTEXT_PACKAGE, "%zu channel, rank %zu",
                                       "%zu channels, rank %zu", dataset->n_data),
                           dataset->n_data, result->rank);
    if (n_left_out > 0)
        g_string_append_printf(text,
                               g_dngettext(GETTEXT_PACKAGE, "\n%zu more is not data, such as time",
                                           "\n%zu more are not data, such as time", n_left_out),
                               n_left_out);
    if (n_missing > 0)
        g_string_append_printf(text,
                               g_dngettext(GETTEXT_PACKAGE, "\n%zu value is missing",
                                           "\n%zu values are missing", n_missing),
                               n_missing);
    return g_string_free(text, FALSE);
}

static const TslResult *get_result(TslSidebar *self)
{
    return tsl_scene_result(tsl_document_get_scene(self->document));
}

static void list_trials(GtkMenuButton *button G_GNUC_UNUSED, gpointer data)
{
    TslSidebar *self = data;

    gtk_scrolled_window_set_child(self->trials, tsl_trials_new(get_result(self)));
}

static void update(TslSidebar *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self->trials_button), get_result(self)->trials->len > 0);
}

static void tsl_sidebar_class_init(TslSidebarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-sidebar"));
    gtk_widget_class_bind_template_child(widget_class, TslSidebar, summary);
    gtk_widget_class_bind_template_child(widget_class, TslSidebar, basic);
    gtk_widget_class_bind_template_child(widget_class, TslSidebar, advanced);
    gtk_widget_class_bind_template_child(widget_class, TslSidebar, trials_button);
    gtk_widget_class_bind_template_child(widget_class, TslSidebar, trials);
}

static void tsl_sidebar_init(TslSidebar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void tsl_sidebar_bind(TslSidebar *self, TslDocument *document)
{
    g_autofree char *summary = describe_data(tsl_scene_result(tsl_document_get_scene(document)));

    gtk_label_set_text(self->summary, summary);
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        gtk_box_append(tsl_setting_info(id)->advanced ? self->advanced : self->basic,
                       tsl_setting_row_new(document, id));
    self->document = document;
    gtk_menu_button_set_create_popup_func(self->trials_button, list_trials, self, NULL);
    tsl_document_watch(document, G_CALLBACK(update), self);
}
