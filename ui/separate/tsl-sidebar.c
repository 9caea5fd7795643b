#include "separate/tsl-sidebar.h"

#include "common/tsl-widgets.h"
#include "input/tsl-describe.h"
#include "input/tsl-scree-view.h"
#include "separate/tsl-preset-row.h"
#include "separate/tsl-trials.h"
#include "widgets/tsl-setting-row.h"

struct _TslSidebar {
    AdwBin parent_instance;
    AdwBin *preset;
    GtkLabel *summary;
    GtkPopover *scree;
    GtkBox *basic;
    GtkBox *advanced;
    GtkMenuButton *trials_button;
    GtkScrolledWindow *trials;
    TslDocument *document;
};

G_DEFINE_FINAL_TYPE(TslSidebar, tsl_sidebar, ADW_TYPE_BIN)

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

/* For a picture in many bands these decide the most, so they stand above the prior. */
static bool leads(TslSidebar *self, TslSettingId id)
{
    const TslDataset *dataset = get_result(self)->dataset;

    return id == TSL_SETTING_SOURCES ||
           ((id == TSL_SETTING_NON_NEGATIVE || id == TSL_SETTING_AMOUNTS) &&
            dataset->grid.kind == TSL_KIND_IMAGE && dataset->n_data > 3);
}

/* Beside a sound or an EEG, words about light would only puzzle. */
static bool is_tucked_away(TslSidebar *self, TslSettingId id)
{
    return tsl_setting_info(id)->advanced ||
           ((id == TSL_SETTING_NON_NEGATIVE || id == TSL_SETTING_AMOUNTS) &&
            get_result(self)->dataset->grid.kind == TSL_KIND_SIGNAL);
}

static void add_rows(TslSidebar *self, bool is_advanced)
{
    for (int round = 0; round < 2; round++)
        for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
            if (is_tucked_away(self, id) == is_advanced && leads(self, id) == (round == 0))
                gtk_box_append(is_advanced ? self->advanced : self->basic,
                               tsl_setting_row_new(self->document, id));
}

/* They are most of the rows, and would hold up the first picture. */
static void on_advanced_shown(TslSidebar *self)
{
    if (!gtk_widget_get_first_child(GTK_WIDGET(self->advanced)))
        add_rows(self, true);
}

static void tsl_sidebar_class_init(TslSidebarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-sidebar"));
    gtk_widget_class_bind_template_child(widget_class, TslSidebar, preset);
    gtk_widget_class_bind_template_child(widget_class, TslSidebar, summary);
    gtk_widget_class_bind_template_child(widget_class, TslSidebar, scree);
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
    g_autofree char *summary = tsl_describe_data(tsl_document_get_inputs(document));

    adw_bin_set_child(self->preset, tsl_preset_row_new(document));
    gtk_label_set_text(self->summary, summary);
    gtk_popover_set_child(self->scree, tsl_scree_view_new(document));
    self->document = document;
    add_rows(self, false);
    g_signal_connect_swapped(self->advanced, "show", G_CALLBACK(on_advanced_shown), self);
    gtk_menu_button_set_create_popup_func(self->trials_button, list_trials, self, NULL);
    tsl_document_watch(document, G_CALLBACK(update), self);
}
