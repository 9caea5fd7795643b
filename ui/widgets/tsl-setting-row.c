#include "widgets/tsl-setting-row.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-widgets.h"
#include "inference/tsl-method.h"
#include "prepare/tsl-spectra.h"
#include "widgets/tsl-choice-list.h"
#include "widgets/tsl-value-control.h"

struct _TslSettingRow {
    GtkBox parent_instance;
    GtkLabel *title;
    GtkSwitch *toggle;
    GtkCheckButton *for_each;
    GtkBox *controls;
    GtkLabel *help;

    TslDocument *document;
    TslSettingId id;
    size_t n_listed; /* sources that have a control of their own */
};

G_DEFINE_FINAL_TYPE(TslSettingRow, tsl_setting_row, GTK_TYPE_BOX)

static void list_controls(TslSettingRow *self, size_t n_listed)
{
    tsl_box_clear(self->controls);
    for (size_t i = 0; i < MAX(n_listed, 1); i++)
        gtk_box_append(self->controls, tsl_value_control_new(self->document, self->id,
                                                             n_listed ? i : TSL_ALL_SOURCES));
    self->n_listed = n_listed;
}

/* A switch that may be left to Teasel has three states, and so is a list. */
static bool has_switch(const TslSettingInfo *info)
{
    return info->type == TSL_VALUE_SWITCH && !info->allows_auto;
}

static double asked_value(TslSettingRow *self)
{
    return tsl_settings_get(tsl_document_get_settings(self->document), self->id, 0);
}

static void update_switch(TslSettingRow *self)
{
    const bool is_on = asked_value(self) != 0;
    const char *refusal = tsl_document_refusal(self->document, self->id, !is_on);

    gtk_switch_set_active(self->toggle, is_on);
    gtk_widget_set_sensitive(GTK_WIDGET(self->toggle), !refusal);
    gtk_label_set_text(self->help, refusal ? refusal : _(tsl_setting_info(self->id)->help));
}

static void on_switched(TslSettingRow *self)
{
    if (gtk_switch_get_active(self->toggle) != asked_value(self))
        tsl_document_set_setting(self->document, self->id, TSL_ALL_SOURCES,
                                 gtk_switch_get_active(self->toggle));
}

/* The domain lies under Advanced, so the prior's row names one that is not the plain values. */
static void explain_choice(TslSettingRow *self)
{
    const TslChoice *choice = tsl_document_resolve_choice(self->document, self->id);
    const TslChoice *domain = tsl_document_resolve_choice(self->document, TSL_SETTING_DOMAIN);
    g_autoptr(GString) help =
        g_string_new(_(choice ? choice->help : tsl_setting_info(self->id)->help));

    if (self->id == TSL_SETTING_PRIOR && domain &&
        domain != &tsl_setting_info(TSL_SETTING_DOMAIN)->choices[TSL_DOMAIN_VALUES] &&
        tsl_document_setting_applies(self->document, TSL_SETTING_DOMAIN))
        g_string_append_printf(g_string_append_c(help, '\n'), _("Domain: %s"), _(domain->label));
    if (self->id == TSL_SETTING_ESTIMATOR)
        g_string_append_printf(
            g_string_append_c(help, '\n'), _("Method: %s"),
            _(tsl_scene_result(tsl_document_get_scene(self->document))->plan->method->label));
    gtk_label_set_text(self->help, help->str);
}

static void update(TslSettingRow *self)
{
    const TslSettingInfo *info = tsl_setting_info(self->id);
    const size_t n_sources = tsl_scene_estimate(tsl_document_get_scene(self->document))->n_sources;
    const bool can_differ =
        info->per_source && !tsl_scene_prior(tsl_document_get_scene(self->document)).shares_labels;
    const size_t n_listed =
        can_differ && gtk_check_button_get_active(self->for_each) ? n_sources : 0;

    gtk_widget_set_visible(GTK_WIDGET(self->for_each), can_differ);
    gtk_widget_set_visible(GTK_WIDGET(self),
                           tsl_document_setting_applies(self->document, self->id));
    if (n_listed != self->n_listed)
        list_controls(self, n_listed);
    if (info->type == TSL_VALUE_CHOICE)
        explain_choice(self);
    else if (has_switch(info))
        update_switch(self);
}

static void on_for_each_toggled(TslSettingRow *self)
{
    const TslSettings *settings = tsl_document_get_settings(self->document);
    const double first = tsl_settings_get(settings, self->id, 0);
    bool differ = false;

    for (size_t source = 1; source < TSL_MAX_SOURCES; source++)
        differ |= tsl_settings_get(settings, self->id, source) != first;
    /* One control cannot show several values, so all take the first source's. */
    if (differ && !gtk_check_button_get_active(self->for_each))
        tsl_document_set_setting(self->document, self->id, TSL_ALL_SOURCES, first);
    update(self);
}

static void on_mixing_chosen(TslSettingRow *self, const char *path)
{
    TslSettings settings = *tsl_document_get_settings(self->document);
    g_autoptr(GError) error = NULL;

    if (!tsl_read_start(&settings, tsl_document_get_inputs(self->document)->whole, path, NULL,
                        &error)) {
        g_signal_emit_by_name(self->document, "refused", error->message);
        return;
    }
    settings.n_sources = TSL_AUTO; /* which follows the matrix */
    tsl_document_set_settings(self->document, &settings);
}

static void ask_for_mixing(TslSettingRow *self)
{
    tsl_ask_for_file(
        self,
        (TslFileQuestion){_("Start from a Mixing Matrix"), .action = GTK_FILE_CHOOSER_ACTION_OPEN},
        G_CALLBACK(on_mixing_chosen), self);
}

static void show_if_given(TslDocument *document, GtkWidget *button)
{
    gtk_widget_set_visible(button, tsl_document_get_settings(document)->start == TSL_START_GIVEN);
}

static void offer_mixing_file(TslSettingRow *self)
{
    GtkWidget *button = gtk_button_new_with_label(_("A from a File…"));

    gtk_widget_set_name(button, "start-file");
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(ask_for_mixing), self);
    g_signal_connect_object(self->document, "changed", G_CALLBACK(show_if_given), button, 0);
    show_if_given(self->document, button);
    gtk_box_append(self->controls, button);
}

static void tsl_setting_row_class_init(TslSettingRowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-setting-row"));
    gtk_widget_class_bind_template_child(widget_class, TslSettingRow, title);
    gtk_widget_class_bind_template_child(widget_class, TslSettingRow, toggle);
    gtk_widget_class_bind_template_child(widget_class, TslSettingRow, for_each);
    gtk_widget_class_bind_template_child(widget_class, TslSettingRow, controls);
    gtk_widget_class_bind_template_child(widget_class, TslSettingRow, help);
    gtk_widget_class_bind_template_callback(widget_class, on_for_each_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_switched);
}

static void tsl_setting_row_init(TslSettingRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tsl_setting_row_new(TslDocument *document, TslSettingId id)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    TslSettingRow *self = g_object_new(TSL_TYPE_SETTING_ROW, NULL);

    self->document = document;
    self->id = id;
    gtk_label_set_text(self->title, _(info->label));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->title), _(info->help));
    gtk_label_set_text(self->help, _(info->help));
    if (has_switch(info)) {
        gtk_widget_set_name(GTK_WIDGET(self->toggle), info->name);
        tsl_widget_set_label(self->toggle, _(info->label));
        gtk_widget_show(GTK_WIDGET(self->toggle));
    } else if (info->choices) {
        gtk_box_append(self->controls, tsl_choice_list_new(document, id));
    } else {
        list_controls(self, 0);
    }
    if (id == TSL_SETTING_START)
        offer_mixing_file(self);
    tsl_document_watch(document, G_CALLBACK(update), self);
    return GTK_WIDGET(self);
}
