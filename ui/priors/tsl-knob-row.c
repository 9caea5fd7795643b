#include "priors/tsl-knob-row.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/tsl-widgets.h"

/* Presses of an arrow key from one end to the other, where the steps are finer than that. */
#define N_PRESSES 80

struct _TslKnobRow {
    GtkBox parent_instance;
    GtkLabel *title, *value, *help;
    GtkScale *slider;

    TslSampler *sampler;
    TslKnob knob;
    double mark;      /* on the slider; 0 for none */
    bool is_updating; /* changes that come from the sampler are not sent back to it */
};

G_DEFINE_FINAL_TYPE(TslKnobRow, tsl_knob_row, GTK_TYPE_BOX)

static int count_decimals(const TslKnobInfo *info)
{
    return (int)lround(-log10(info->step));
}

static void update_mark(TslKnobRow *self, const TslLawSetup *setup)
{
    const double critical = self->knob == TSL_KNOB_ALPHA && tsl_law_setup_is_chain(setup)
                                ? tsl_critical_alpha((size_t)setup->knobs[TSL_KNOB_CLASSES])
                                : 0;
    g_autofree char *text = g_strdup_printf(_("critical, %.2f"), critical);

    if (critical == self->mark)
        return;
    self->mark = critical;
    gtk_scale_clear_marks(self->slider);
    if (critical > 0)
        gtk_scale_add_mark(self->slider, critical, GTK_POS_BOTTOM, text);
}

static void update(TslKnobRow *self)
{
    const TslLawSetup *setup = tsl_sampler_get_setup(self->sampler);
    g_autofree char *text = g_strdup_printf("%.*f", count_decimals(tsl_knob_info(self->knob)),
                                            setup->knobs[self->knob]);

    self->is_updating = true;
    gtk_range_set_value(GTK_RANGE(self->slider), setup->knobs[self->knob]);
    self->is_updating = false;
    gtk_label_set_text(self->value, text);
    gtk_widget_set_visible(GTK_WIDGET(self), tsl_law_setup_uses(setup, self->knob));
    update_mark(self, setup);
}

static void on_slid(TslKnobRow *self)
{
    if (self->is_updating)
        return;

    TslLawSetup setup = *tsl_sampler_get_setup(self->sampler);
    setup.knobs[self->knob] = gtk_range_get_value(GTK_RANGE(self->slider));
    tsl_sampler_set_setup(self->sampler, &setup);
}

static void tsl_knob_row_class_init(TslKnobRowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-knob-row"));
    gtk_widget_class_bind_template_child(widget_class, TslKnobRow, title);
    gtk_widget_class_bind_template_child(widget_class, TslKnobRow, value);
    gtk_widget_class_bind_template_child(widget_class, TslKnobRow, help);
    gtk_widget_class_bind_template_child(widget_class, TslKnobRow, slider);
    gtk_widget_class_bind_template_callback(widget_class, on_slid);
}

static void tsl_knob_row_init(TslKnobRow *self)
{
    self->is_updating = true;
    gtk_widget_init_template(GTK_WIDGET(self));
    tsl_widget_ignore_wheel(self->slider);
}

GtkWidget *tsl_knob_row_new(TslSampler *sampler, TslKnob knob)
{
    const TslKnobInfo *info = tsl_knob_info(knob);
    const double press = info->step * ceil((info->max - info->min) / info->step / N_PRESSES);
    TslKnobRow *self = g_object_new(TSL_TYPE_KNOB_ROW, NULL);

    self->sampler = sampler;
    self->knob = knob;
    gtk_label_set_text(self->title, _(info->label));
    gtk_label_set_text(self->help, _(info->help));
    gtk_range_set_range(GTK_RANGE(self->slider), info->min, info->max);
    gtk_range_set_increments(GTK_RANGE(self->slider), press, 5 * press);
    gtk_range_set_round_digits(GTK_RANGE(self->slider), count_decimals(info));
    gtk_widget_set_name(GTK_WIDGET(self->slider), info->name);
    tsl_widget_set_label(self->slider, _(info->label));
    g_signal_connect_object(sampler, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
