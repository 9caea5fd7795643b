#include "widgets/tsl-value-control.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/tsl-widgets.h"
#include "plot/scene/tsl-axes.h"

struct _TslValueControl {
    GtkBox parent_instance;
    GtkLabel *source_name;
    GtkSpinButton *number;
    GtkScale *slider;
    GtkLabel *slider_value;
    GtkToggleButton *automatic;

    TslDocument *document;
    TslSettingId id;
    size_t source;
    double shown;     /* the value that the widgets were last given */
    TslRange spread;  /* of the sources' own values, where this stands for them all */
    double mark;      /* on the slider; 0 for none */
    bool is_updating; /* changes that come from the document are not sent back to it */
};

G_DEFINE_FINAL_TYPE(TslValueControl, tsl_value_control, GTK_TYPE_BOX)

/* A slider gives its small and more telling values most of the room: it is logarithmic where the
 * range allows that, and otherwise quadratic. */
static bool is_logarithmic(const TslSettingInfo *info)
{
    return info->min > 0;
}

static double position_of(const TslSettingInfo *info, double value)
{
    if (is_logarithmic(info))
        return log(value / info->min) / log(info->max / info->min);
    return sqrt(fmax(value - info->min, 0) / (info->max - info->min));
}

/* Rounded to two significant digits, or to two decimals. */
static double value_at(const TslSettingInfo *info, double position)
{
    if (!is_logarithmic(info))
        return round(100 * (info->min + position * position * (info->max - info->min))) / 100;

    const double value = info->min * pow(info->max / info->min, position);
    const double unit = pow(10, floor(log10(value)) - 1);
    return CLAMP(unit * round(value / unit), info->min, info->max);
}

static void update_mark(TslValueControl *self)
{
    const TslDataset *dataset = tsl_scene_dataset(tsl_document_get_scene(self->document));

    if (self->id != TSL_SETTING_ALPHA || dataset->grid.kind != TSL_KIND_IMAGE)
        return;

    const double n_classes =
        tsl_document_resolve_setting(self->document, TSL_SETTING_CLASSES, self->source);
    const bool has_labels = tsl_document_setting_applies(self->document, TSL_SETTING_CLASSES);
    const double critical =
        has_labels && n_classes >= 1 ? tsl_critical_alpha((size_t)n_classes) : 0;
    if (critical == self->mark)
        return;

    g_autofree char *tooltip =
        g_strdup_printf(_("Regions form above the critical value, %.2f"), critical);
    self->mark = critical;
    gtk_scale_clear_marks(self->slider);
    if (critical > 0)
        gtk_scale_add_mark(self->slider, position_of(tsl_setting_info(self->id), critical),
                           GTK_POS_BOTTOM, _("critical"));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->slider), critical > 0 ? tooltip : NULL);
}

static TslRange find_spread(TslValueControl *self)
{
    const size_t n_sources = tsl_scene_estimate(tsl_document_get_scene(self->document))->n_sources;
    TslRange spread = TSL_RANGE_EMPTY;

    if (self->source == TSL_ALL_SOURCES && tsl_setting_info(self->id)->per_source)
        for (size_t source = 0; source < n_sources; source++)
            tsl_range_include(&spread,
                              tsl_document_resolve_setting(self->document, self->id, source));
    return spread.low < spread.high ? spread : (TslRange){0, 0};
}

static bool has_spread(const TslValueControl *self)
{
    return self->spread.low < self->spread.high;
}

static gboolean write_spread(TslValueControl *self)
{
    g_autofree char *text = g_strdup_printf("%.0f–%.0f", self->spread.low, self->spread.high);

    if (has_spread(self))
        gtk_editable_set_text(GTK_EDITABLE(self->number), text);
    return has_spread(self);
}

/* What is not one number, such as the spread itself, changes nothing. */
static int read_spread(TslValueControl *self, double *value)
{
    *value = self->shown;
    return !g_ascii_string_to_signed(gtk_editable_get_text(GTK_EDITABLE(self->number)), 10, 0,
                                     G_MAXINT, NULL, NULL);
}

static void show_value(TslValueControl *self, double value)
{
    const TslSettingInfo *info = tsl_setting_info(self->id);
    g_autofree char *text = g_strdup_printf(has_spread(self)       ? "≈%.1f"
                                            : is_logarithmic(info) ? "%g"
                                                                   : "%.2f",
                                            value);

    if (info->type == TSL_VALUE_INTEGER) {
        gtk_spin_button_set_numeric(self->number, !has_spread(self));
        gtk_spin_button_set_value(self->number, value);
    } else {
        gtk_range_set_value(GTK_RANGE(self->slider), position_of(info, value));
        gtk_label_set_text(self->slider_value, text);
    }
}

static void update(TslValueControl *self)
{
    const TslSettings *settings = tsl_document_get_settings(self->document);
    const double mean = tsl_document_resolve_setting(self->document, self->id, self->source);
    const double value = tsl_setting_info(self->id)->type == TSL_VALUE_INTEGER ? round(mean) : mean;
    const TslRange earlier = self->spread;

    self->spread = find_spread(self);
    self->is_updating = true;
    gtk_toggle_button_set_active(self->automatic,
                                 tsl_settings_get(settings, self->id, self->source) == TSL_AUTO);
    /* Setting the same number again would wipe out what is being typed. */
    if (value != self->shown || earlier.low != self->spread.low ||
        earlier.high != self->spread.high)
        show_value(self, value);
    self->shown = value;
    update_mark(self);
    self->is_updating = false;
}

static void request(TslValueControl *self, double value)
{
    if (!self->is_updating && value != self->shown)
        tsl_document_set_setting(self->document, self->id, self->source, value);
}

static void on_number_changed(TslValueControl *self)
{
    request(self, gtk_spin_button_get_value_as_int(self->number));
}

static void on_slid(TslValueControl *self)
{
    request(self,
            value_at(tsl_setting_info(self->id), gtk_range_get_value(GTK_RANGE(self->slider))));
}

static void on_automatic_toggled(TslValueControl *self)
{
    if (!self->is_updating)
        tsl_document_set_setting(self->document, self->id, self->source,
                                 gtk_toggle_button_get_active(self->automatic) ? TSL_AUTO
                                                                               : self->shown);
}

static void tsl_value_control_class_init(TslValueControlClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-value-control"));
    gtk_widget_class_bind_template_child(widget_class, TslValueControl, source_name);
    gtk_widget_class_bind_template_child(widget_class, TslValueControl, number);
    gtk_widget_class_bind_template_child(widget_class, TslValueControl, slider);
    gtk_widget_class_bind_template_child(widget_class, TslValueControl, slider_value);
    gtk_widget_class_bind_template_child(widget_class, TslValueControl, automatic);
    gtk_widget_class_bind_template_callback(widget_class, on_number_changed);
    gtk_widget_class_bind_template_callback(widget_class, write_spread);
    gtk_widget_class_bind_template_callback(widget_class, read_spread);
    gtk_widget_class_bind_template_callback(widget_class, on_slid);
    gtk_widget_class_bind_template_callback(widget_class, on_automatic_toggled);
}

static void tsl_value_control_init(TslValueControl *self)
{
    self->shown = NAN;
    self->is_updating = true;
    gtk_widget_init_template(GTK_WIDGET(self));
}

/* Prepares the one widget that suits the setting's type, and returns it. */
static GtkWidget *prepare_editor(TslValueControl *self, const TslSettingInfo *info)
{
    if (info->type == TSL_VALUE_INTEGER) {
        gtk_spin_button_set_range(self->number, info->min, info->max);
        return GTK_WIDGET(self->number);
    }
    gtk_label_set_width_chars(self->slider_value, is_logarithmic(info) ? 7 : 4);
    return GTK_WIDGET(self->slider);
}

GtkWidget *tsl_value_control_new(TslDocument *document, TslSettingId id, size_t source)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    TslValueControl *self = g_object_new(TSL_TYPE_VALUE_CONTROL, NULL);
    GtkWidget *editor = prepare_editor(self, info);

    self->document = document;
    self->id = id;
    self->source = source;
    gtk_widget_show(editor);
    tsl_widget_ignore_wheel(editor);
    gtk_widget_set_name(editor, info->name);
    tsl_widget_set_label(editor, _(info->label));
    gtk_widget_set_visible(GTK_WIDGET(self->automatic), info->allows_auto);

    if (source != TSL_ALL_SOURCES) {
        g_autofree char *symbol = g_strdup_printf("%zu", source + 1);
        g_autofree char *label = g_strdup_printf(_("%s of source %zu"), _(info->label), source + 1);

        gtk_label_set_text(self->source_name, symbol);
        gtk_widget_show(GTK_WIDGET(self->source_name));
        tsl_widget_set_label(editor, label);
    }
    tsl_document_watch(document, G_CALLBACK(update), self);
    return GTK_WIDGET(self);
}
