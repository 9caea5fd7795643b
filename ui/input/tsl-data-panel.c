#include "input/tsl-data-panel.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-option-words.h"
#include "common/tsl-widgets.h"
#include "input/tsl-channel-list.h"
#include "input/tsl-describe.h"
#include "input/tsl-table-preview.h"

struct _TslDataPanel {
    AdwWindow parent_instance;
    GtkWidget *apply_button;
    GtkLabel *problem;
    GtkLabel *reading_facts, *data_facts;
    AdwPreferencesGroup *reading_group, *channel_group, *fitting_group, *table_group;
    GtkScrolledWindow *channel_list;

    TslProject *project; /* as it was when the panel opened */
    /* NULL where they do not apply. */
    TslOptionRow *reading[TSL_N_READ_OPTIONS];
    TslOptionRow *steps[TSL_N_PREPARE_STEPS];
    TslOptionRow *spectra;
};

G_DEFINE_FINAL_TYPE(TslDataPanel, tsl_data_panel, ADW_TYPE_WINDOW)

void tsl_data_panel_show_problem(TslDataPanel *self, const char *text)
{
    g_autofree char *reworded = tsl_message_for_window(text);

    gtk_label_set_text(self->problem, reworded);
    gtk_widget_show(GTK_WIDGET(self->problem));
    gtk_widget_set_sensitive(self->apply_button, TRUE);
}

static bool read_rows(TslDataPanel *self, TslProject *project, GError **error)
{
    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++)
        if (self->reading[option] &&
            !tsl_read_options_parse(&project->request.reading, option,
                                    tsl_option_row_get_text(self->reading[option]), error))
            return false;
    for (TslPrepareStep step = 0; step < TSL_N_PREPARE_STEPS; step++)
        if (self->steps[step] &&
            !tsl_preparation_parse(&project->request.preparation, step,
                                   tsl_option_row_get_text(self->steps[step]), error))
            return false;

    /* Strokes count from the corner of what is fitted, and would land on other sites. */
    const TslPreparation *was = &self->project->request.preparation;
    const TslPreparation *now = &project->request.preparation;
    if (now->crop.left != was->crop.left || now->crop.top != was->crop.top ||
        now->range.start != was->range.start)
        project->request.settings.painting = NULL;

    const char *spectra = self->spectra ? tsl_option_row_get_text(self->spectra) : "";
    project->request.spectra = *spectra ? g_intern_string(spectra) : NULL;
    return true;
}

static void on_apply(TslDataPanel *self)
{
    g_autoptr(TslInputs) inputs = tsl_inputs_new(tsl_project_new_for(&self->project->request));
    g_autoptr(GError) error = NULL;

    if (!read_rows(self, inputs->project, &error)) {
        tsl_data_panel_show_problem(self, error->message);
        return;
    }
    gtk_widget_hide(GTK_WIDGET(self->problem));
    gtk_widget_set_sensitive(self->apply_button, FALSE);
    g_signal_emit_by_name(self, "apply", inputs);
}

static TslOptionRow *add_row(AdwPreferencesGroup *group, const TslOptionInfo *info,
                             const char *text)
{
    TslOptionRow *row = tsl_option_row_new(info, text);

    adw_preferences_group_add(group, GTK_WIDGET(row));
    gtk_widget_show(GTK_WIDGET(group));
    return row;
}

static GStrv list_variables(const TslProvenance *provenance)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    g_strv_builder_add(names, "auto");
    g_strv_builder_addv(names, (const char **)provenance->variables);
    return g_strv_builder_end(names);
}

static void add_reading_rows(TslDataPanel *self, const TslInputs *inputs)
{
    const TslProvenance *provenance = inputs->provenance;
    g_auto(GStrv) variables = provenance->variables ? list_variables(provenance) : NULL;

    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++) {
        const bool picks_channels =
            option == TSL_READ_OPTION_CHANNELS || option == TSL_READ_OPTION_EXCLUDE;
        g_autofree char *text = tsl_read_options_format(&self->project->request.reading, option);
        TslOptionInfo info = *tsl_read_option_info(option);

        if (option == TSL_READ_OPTION_VARIABLE)
            info.choices = (const char **)variables;
        if (picks_channels || tsl_read_option_applies(provenance, option))
            self->reading[option] =
                add_row(picks_channels ? self->channel_group : self->reading_group, &info, text);
    }
    if (self->reading[TSL_READ_OPTION_ELECTRODES])
        tsl_option_row_offer_files(self->reading[TSL_READ_OPTION_ELECTRODES]);
    if (self->reading[TSL_READ_OPTION_CHANNEL_AXIS] && provenance->has_channel_axis &&
        provenance->n_axes == 2)
        tsl_option_row_suggest(self->reading[TSL_READ_OPTION_CHANNEL_AXIS], _("Transpose"),
                               provenance->channel_axis == 0 ? "1" : "0");
}

static void add_fitting_rows(TslDataPanel *self, const TslDataset *whole, const char *part_in_view)
{
    static const TslOptionInfo spectra = {"spectra", N_("Known spectra"),
                                          N_("Hold the first columns of A to those of this table"),
                                          .argument = N_("FILE")};

    for (TslPrepareStep step = 0; step < TSL_N_PREPARE_STEPS; step++) {
        g_autofree char *text = tsl_preparation_format(&self->project->request.preparation, step);

        if (!tsl_prepare_step_applies(step, whole))
            continue;
        self->steps[step] = add_row(self->fitting_group, tsl_prepare_step_info(step), text);
        if (step == TSL_PREPARE_MASK)
            tsl_option_row_offer_files(self->steps[step]);
        if (part_in_view && (step == TSL_PREPARE_CROP || step == TSL_PREPARE_RANGE))
            tsl_option_row_suggest(self->steps[step], _("Part in View"), part_in_view);
    }
    self->spectra = add_row(self->fitting_group, &spectra, self->project->request.spectra);
    tsl_option_row_offer_files(self->spectra);
}

static void tsl_data_panel_finalize(GObject *object)
{
    tsl_project_free(TSL_DATA_PANEL(object)->project);
    G_OBJECT_CLASS(tsl_data_panel_parent_class)->finalize(object);
}

static void tsl_data_panel_class_init(TslDataPanelClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_data_panel_finalize;
    g_signal_new("apply", TSL_TYPE_DATA_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 1, G_TYPE_POINTER);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-data-panel"));
    gtk_widget_class_bind_template_child(widget_class, TslDataPanel, apply_button);
    gtk_widget_class_bind_template_child(widget_class, TslDataPanel, problem);
    gtk_widget_class_bind_template_child(widget_class, TslDataPanel, reading_facts);
    gtk_widget_class_bind_template_child(widget_class, TslDataPanel, data_facts);
    gtk_widget_class_bind_template_child(widget_class, TslDataPanel, reading_group);
    gtk_widget_class_bind_template_child(widget_class, TslDataPanel, channel_group);
    gtk_widget_class_bind_template_child(widget_class, TslDataPanel, fitting_group);
    gtk_widget_class_bind_template_child(widget_class, TslDataPanel, table_group);
    gtk_widget_class_bind_template_child(widget_class, TslDataPanel, channel_list);
    gtk_widget_class_bind_template_callback(widget_class, on_apply);
}

static void tsl_data_panel_init(TslDataPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

TslDataPanel *tsl_data_panel_new(GtkWindow *parent, TslInputs *inputs, const TslSettings *settings,
                                 const char *part_in_view)
{
    TslDataPanel *self = g_object_new(TSL_TYPE_DATA_PANEL, "transient-for", parent, NULL);
    g_autofree char *reading = tsl_describe_reading(inputs);

    self->project = tsl_project_new_for(&inputs->project->request);
    self->project->request.settings = *settings;
    gtk_label_set_text(self->reading_facts, reading);
    add_reading_rows(self, inputs);
    if (inputs->provenance->preview && self->reading[TSL_READ_OPTION_ROLES]) {
        adw_preferences_group_add(self->table_group,
                                  tsl_table_preview_new(inputs,
                                                        self->reading[TSL_READ_OPTION_SKIP_ROWS],
                                                        self->reading[TSL_READ_OPTION_ROLES]));
        gtk_widget_show(GTK_WIDGET(self->table_group));
    }
    if (!inputs->whole)
        return self;

    g_autofree char *data = tsl_describe_data(inputs);
    gtk_label_set_text(self->data_facts, data);
    add_fitting_rows(self, inputs->whole, part_in_view);
    gtk_scrolled_window_set_child(self->channel_list,
                                  tsl_channel_list_new(inputs->whole,
                                                       self->reading[TSL_READ_OPTION_CHANNELS],
                                                       self->reading[TSL_READ_OPTION_EXCLUDE]));
    return self;
}
