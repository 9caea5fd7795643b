#include "separate/tsl-preset-row.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "prepare/tsl-suggest.h"
#include "rebuild/tsl-ink.h"

struct _TslPresetRow {
    GtkBox parent_instance;
    GtkDropDown *list;
    GtkWidget *suggestion;
    TslDocument *document;
    TslPreset offered[TSL_N_PRESETS];
    guint n_offered;
    TslPreset suggested;
    bool is_updating; /* changes that come from the document are not sent back to it */
    bool awaits_ink;  /* the source is to be marked as ink once the run has found it */
};

G_DEFINE_FINAL_TYPE(TslPresetRow, tsl_preset_row, GTK_TYPE_BOX)

static void mark_ink(TslPresetRow *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const TslResult *result = tsl_scene_result(scene);

    if (scene->snapshot->state != TSL_RUN_FINISHED || !result->settings.finds_paper ||
        !tsl_result_shows_ink(result))
        return;
    self->awaits_ink = false;
    for (size_t source = 0, n_sides = result->estimate->n_sources; source < n_sides; source++) {
        TslSourceChoice choice = tsl_document_get_choice(self->document, source);

        choice.is_ink = true;
        tsl_document_set_choice(self->document, source, choice);
    }
}

static void update(TslPresetRow *self)
{
    const TslPreset preset = tsl_preset_of(tsl_document_get_settings(self->document));
    guint position = self->n_offered - 1;

    while (position > 0 && self->offered[position] != preset)
        position--;
    self->is_updating = true;
    gtk_drop_down_set_selected(self->list, position);
    self->is_updating = false;
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->list),
                                _(tsl_preset_info(self->offered[position])->choice.help));
    gtk_widget_set_visible(self->suggestion,
                           preset == TSL_PRESET_NONE && self->suggested != TSL_PRESET_NONE);
    if (self->awaits_ink)
        mark_ink(self);
}

static void choose(TslPresetRow *self, TslPreset preset)
{
    TslSettings settings = *tsl_document_get_settings(self->document);

    tsl_preset_apply(preset, &settings);
    /* A given A is for the sources that were looked for until now. */
    if (settings.start == TSL_START_GIVEN)
        settings.start = TSL_START_AUTO;
    self->awaits_ink = settings.finds_paper;
    tsl_document_set_settings(self->document, &settings);
}

static void on_chosen(TslPresetRow *self)
{
    const guint position = gtk_drop_down_get_selected(self->list);

    if (!self->is_updating && position < self->n_offered)
        choose(self, self->offered[position]);
}

static void on_suggestion_taken(TslPresetRow *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->list));
    choose(self, self->suggested);
}

static void tsl_preset_row_class_init(TslPresetRowClass *klass G_GNUC_UNUSED)
{
}

static void tsl_preset_row_init(TslPresetRow *self)
{
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    gtk_box_set_spacing(GTK_BOX(self), 4);
}

static GtkWidget *make_list(TslPresetRow *self, const TslDataset *dataset)
{
    const char *labels[TSL_N_PRESETS + 1] = {NULL};

    for (TslPreset preset = 0; preset < TSL_N_PRESETS; preset++) {
        if (tsl_preset_fits(preset, dataset)) {
            labels[self->n_offered] = _(tsl_preset_info(preset)->choice.label);
            self->offered[self->n_offered++] = preset;
        }
    }

    GtkWidget *list = gtk_drop_down_new_from_strings(labels);
    gtk_widget_set_name(list, "preset");
    tsl_widget_set_label(list, _("Looking for"));
    g_signal_connect_swapped(list, "notify::selected", G_CALLBACK(on_chosen), self);
    return list;
}

static GtkWidget *make_suggestion(TslPresetRow *self)
{
    g_autofree char *text =
        g_strdup_printf(_("Try “%s”"), _(tsl_preset_info(self->suggested)->choice.label));
    GtkWidget *button = gtk_button_new_with_label(text);

    g_object_set(gtk_button_get_child(GTK_BUTTON(button)), "ellipsize", PANGO_ELLIPSIZE_END,
                 "max-width-chars", 1, "hexpand", TRUE, NULL);
    gtk_widget_set_name(button, "suggested-preset");
    gtk_widget_set_tooltip_text(button, _(tsl_preset_info(self->suggested)->choice.help));
    gtk_widget_add_css_class(button, "accent");
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_suggestion_taken), self);
    return button;
}

GtkWidget *tsl_preset_row_new(TslDocument *document)
{
    TslPresetRow *self = g_object_new(TSL_TYPE_PRESET_ROW, NULL);
    const TslDataset *dataset = tsl_document_get_inputs(document)->whole;

    self->document = document;
    self->suggested = tsl_suggest_preset(dataset);
    self->list = GTK_DROP_DOWN(make_list(self, dataset));
    self->suggestion = make_suggestion(self);
    gtk_box_append(GTK_BOX(self), tsl_label_new(_("Looking for"), "heading"));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->list));
    gtk_box_append(GTK_BOX(self), self->suggestion);
    tsl_document_watch(document, G_CALLBACK(update), self);
    return GTK_WIDGET(self);
}
