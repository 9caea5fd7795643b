#include "compare/tsl-run-button.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "separate/tsl-setting-row.h"

struct _TslRunButton {
    AdwBin parent_instance;
    GtkMenuButton *button;
    GtkLabel *title;
    GtkPopover *popover;
    GtkLabel *note;
    GtkBox *basic, *advanced;
    GtkWidget *expander;
    GtkWidget *remove_button;
    TslRunSet *runs;
    size_t index;
    TslDocument *listed; /* whose rows the popover holds; they borrow it */
};

G_DEFINE_FINAL_TYPE(TslRunButton, tsl_run_button, ADW_TYPE_BIN)

static void empty(GtkBox *box)
{
    GtkWidget *row = NULL;

    while ((row = gtk_widget_get_first_child(GTK_WIDGET(box))))
        gtk_box_remove(box, row);
}

/* The rows exist only while the popover is open, since each follows every iteration. */
static void list_settings(TslRunButton *self)
{
    TslDocument *document = gtk_widget_get_visible(GTK_WIDGET(self->popover))
                                ? tsl_run_set_get_document(self->runs, self->index)
                                : NULL;

    gtk_widget_set_visible(self->expander, document != NULL);
    if (document == self->listed)
        return;
    empty(self->basic);
    empty(self->advanced);
    g_set_object(&self->listed, document);
    for (TslSettingId id = 0; document && id < TSL_N_SETTINGS; id++)
        gtk_box_append(tsl_setting_info(id)->advanced ? self->advanced : self->basic,
                       tsl_setting_row_new(document, id));
}

static void on_closed(TslRunButton *self)
{
    tsl_run_set_settle(self->runs, self->index);
    list_settings(self);
}

static void on_remove(TslRunButton *self)
{
    gtk_menu_button_popdown(self->button);
    tsl_run_set_remove(self->runs, self->index);
}

void tsl_run_button_update(TslRunButton *self, const TslComparison *comparison)
{
    gtk_widget_set_visible(GTK_WIDGET(self), self->index < comparison->n_runs);
    if (self->index >= comparison->n_runs)
        return;

    const TslComparedRun *run = &comparison->runs[self->index];
    if (!g_str_equal(run->title, gtk_label_get_text(self->title))) {
        g_autofree char *name = g_strdup_printf(_("Settings of the Run “%s”"), run->title);

        gtk_label_set_text(self->title, run->title);
        gtk_widget_set_tooltip_text(GTK_WIDGET(self->title), name);
        tsl_widget_set_label(self->button, name);
    }
    gtk_label_set_text(self->note, run->problem
                                       ? run->problem
                                       : _("Changes show at once. When you close this, the run "
                                           "starts afresh with them."));
    gtk_widget_set_sensitive(self->remove_button, comparison->n_runs > TSL_FEWEST_RUNS);
    list_settings(self);
}

/* The rows are gone by now. */
static void tsl_run_button_finalize(GObject *object)
{
    g_clear_object(&TSL_RUN_BUTTON(object)->listed);
    G_OBJECT_CLASS(tsl_run_button_parent_class)->finalize(object);
}

static void tsl_run_button_class_init(TslRunButtonClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_run_button_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-run-button"));
    gtk_widget_class_bind_template_child(widget_class, TslRunButton, button);
    gtk_widget_class_bind_template_child(widget_class, TslRunButton, title);
    gtk_widget_class_bind_template_child(widget_class, TslRunButton, popover);
    gtk_widget_class_bind_template_child(widget_class, TslRunButton, note);
    gtk_widget_class_bind_template_child(widget_class, TslRunButton, basic);
    gtk_widget_class_bind_template_child(widget_class, TslRunButton, advanced);
    gtk_widget_class_bind_template_child(widget_class, TslRunButton, expander);
    gtk_widget_class_bind_template_child(widget_class, TslRunButton, remove_button);
    gtk_widget_class_bind_template_callback(widget_class, list_settings);
    gtk_widget_class_bind_template_callback(widget_class, on_closed);
    gtk_widget_class_bind_template_callback(widget_class, on_remove);
}

static void tsl_run_button_init(TslRunButton *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tsl_run_button_new(TslRunSet *runs, size_t index)
{
    TslRunButton *self = g_object_new(TSL_TYPE_RUN_BUTTON, NULL);
    g_autofree char *name = g_strdup_printf("run-%zu", index + 1);

    self->runs = runs;
    self->index = index;
    gtk_widget_set_name(GTK_WIDGET(self->button), name);
    return GTK_WIDGET(self);
}
