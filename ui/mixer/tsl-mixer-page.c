#include "mixer/tsl-mixer-page.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/tsl-widgets.h"
#include "document/tsl-inputs.h"
#include "mixer/tsl-arrow-view.h"
#include "mixer/tsl-matrix-editor.h"
#include "mixer/tsl-recipe-pane.h"
#include "mixer/tsl-source-list.h"
#include "plot/mixer/tsl-mixture-scene.h"
#include "widgets/tsl-listen-button.h"

struct _TslMixerPage {
    AdwBin parent_instance;
    TslRecipePane *pane;
    GtkToggleButton *enlarge;
    TslPanelView *pictures;
    TslMatrixEditor *matrix;
    TslArrowView *arrows;
    GtkWidget *pair_box;
    GtkSpinButton *across, *upward;
    GtkToggleButton *shuffle;
    TslListenButton *listen_button;
    GtkLabel *status;
    GtkWidget *separate_button;
    GtkDropTarget *drop_target;

    TslMixing *mixing;
    double playhead;
};

G_DEFINE_FINAL_TYPE(TslMixerPage, tsl_mixer_page, ADW_TYPE_BIN)

static void show_pictures(TslMixerPage *self)
{
    const TslMixtureScene scene = {*tsl_mixing_get_mixed_recipe(self->mixing),
                                   tsl_mixing_get_mixture(self->mixing),
                                   .playhead = self->playhead};
    g_autoptr(TslPanel) panel = tsl_mixture_pictures_new(&scene);

    tsl_panel_view_set_panel(self->pictures, panel);
}

static void on_heard(TslMixerPage *self, double sample)
{
    self->playhead = sample;
    show_pictures(self);
}

static char *describe_mixture(const TslRecipe *recipe, const TslDataset *mixture)
{
    g_autofree char *size = tsl_grid_describe(mixture->grid);
    double power = 0;

    for (size_t row = 0; row < recipe->n_channels; row++)
        for (size_t source = 0; source < recipe->n_sources; source++)
            power += pow(recipe->mixing[row][source], 2) / (double)recipe->n_channels;
    if (recipe->noise == 0 || power == 0)
        return g_steal_pointer(&size);

    g_autofree char *ratio = tsl_format_number(10 * log10(power / pow(recipe->noise, 2)));
    /* Translators: the first is a size, such as "256 × 256 pixels". */
    return g_strdup_printf(_("%s; signal-to-noise ratio %s dB"), size, ratio);
}

static void on_mixed(TslMixerPage *self)
{
    TslDataset *mixture = tsl_mixing_get_mixture(self->mixing);
    g_autofree char *status = describe_mixture(tsl_mixing_get_mixed_recipe(self->mixing), mixture);

    gtk_label_set_text(self->status, status);
    tsl_listen_button_set_mixture(self->listen_button, mixture);
    show_pictures(self);
}

static void on_pair_chosen(TslMixerPage *self)
{
    tsl_arrow_view_set_pair(self->arrows,
                            (size_t)gtk_spin_button_get_value_as_int(self->across) - 1,
                            (size_t)gtk_spin_button_get_value_as_int(self->upward) - 1);
}

static void on_changed(TslMixerPage *self)
{
    const TslRecipe *recipe = tsl_mixing_get_recipe(self->mixing);
    const TslRecipe *made = tsl_mixing_get_mixed_recipe(self->mixing);

    gtk_toggle_button_set_active(self->shuffle, recipe->is_shuffled);
    gtk_widget_set_visible(self->pair_box, recipe->n_channels > 2);
    gtk_spin_button_set_range(self->across, 1, (double)recipe->n_channels);
    gtk_spin_button_set_range(self->upward, 1, (double)recipe->n_channels);
    if (recipe->n_channels != made->n_channels) {
        gtk_spin_button_set_value(self->across, 1);
        gtk_spin_button_set_value(self->upward, 2);
    }
    if (!tsl_recipe_has_same_stock(recipe, made))
        gtk_label_set_text(self->status, _("Fetching the sources…"));
}

static void on_shuffle_toggled(TslMixerPage *self)
{
    TslRecipe recipe = *tsl_mixing_get_recipe(self->mixing);

    if (recipe.is_shuffled == gtk_toggle_button_get_active(self->shuffle))
        return;
    recipe.is_shuffled = !recipe.is_shuffled;
    tsl_mixing_set_recipe(self->mixing, &recipe);
}

/* Several files take the place of all the sources, and one that of the first that is built in. */
static gboolean on_drop(TslMixerPage *self, const GValue *value)
{
    g_autoptr(GSList) files = gdk_file_list_get_files(g_value_get_boxed(value));
    TslRecipe recipe = *tsl_mixing_get_recipe(self->mixing);
    const size_t count = g_slist_length(files);
    size_t source = 0;

    while (count == 1 && source < recipe.n_sources && recipe.sources[source].path)
        source++;
    if (source + count > TSL_RECIPE_MAX) {
        g_autofree char *message =
            g_strdup_printf(_("A mixture has at most %d sources."), TSL_RECIPE_MAX);
        tsl_toast_show(self, message);
        return TRUE;
    }
    if (count > 1 ? count != recipe.n_sources : source == recipe.n_sources)
        tsl_recipe_resize(&recipe, source + count, source + count);
    for (const GSList *file = files; file; file = file->next) {
        if (!g_file_peek_path(file->data))
            return FALSE;
        tsl_recipe_use_file(&recipe, source++, g_file_peek_path(file->data));
    }
    tsl_mixing_set_recipe(self->mixing, &recipe);
    return TRUE;
}

static void on_reset_matrix(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                            GVariant *parameter G_GNUC_UNUSED)
{
    TslMixing *mixing = TSL_MIXER_PAGE(widget)->mixing;
    TslRecipe recipe = *tsl_mixing_get_recipe(mixing);

    tsl_recipe_resize(&recipe, recipe.n_channels, recipe.n_sources);
    tsl_mixing_set_recipe(mixing, &recipe);
}

static void on_separate(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                        GVariant *parameter G_GNUC_UNUSED)
{
    g_autoptr(TslInputs) inputs = tsl_inputs_new(
        tsl_project_new_for_recipe(tsl_mixing_get_recipe(TSL_MIXER_PAGE(widget)->mixing)));

    g_signal_emit_by_name(widget, "separate", inputs);
}

static gboolean tsl_mixer_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(TSL_MIXER_PAGE(widget)->separate_button);
}

/* The widgets go first, since they borrow the mixing. */
static void tsl_mixer_page_dispose(GObject *object)
{
    TslMixerPage *self = TSL_MIXER_PAGE(object);

    G_OBJECT_CLASS(tsl_mixer_page_parent_class)->dispose(object);
    g_clear_object(&self->mixing);
}

static void tsl_mixer_page_class_init(TslMixerPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tsl_mixer_page_dispose;
    widget_class->focus = tsl_page_move_focus;
    widget_class->grab_focus = tsl_mixer_page_grab_focus;
    g_signal_new("separate", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_POINTER);
    gtk_widget_class_install_action(widget_class, "mixer.separate", NULL, on_separate);
    gtk_widget_class_install_action(widget_class, "mixer.reset-matrix", NULL, on_reset_matrix);

    g_type_ensure(TSL_TYPE_ARROW_VIEW);
    g_type_ensure(TSL_TYPE_LISTEN_BUTTON);
    g_type_ensure(TSL_TYPE_MATRIX_EDITOR);
    g_type_ensure(TSL_TYPE_RECIPE_PANE);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-mixer-page"));
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, pane);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, enlarge);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, pictures);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, matrix);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, arrows);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, pair_box);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, across);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, upward);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, shuffle);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, listen_button);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, status);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, separate_button);
    gtk_widget_class_bind_template_child(widget_class, TslMixerPage, drop_target);
    gtk_widget_class_bind_template_callback(widget_class, on_heard);
    gtk_widget_class_bind_template_callback(widget_class, on_pair_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_shuffle_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_drop);
}

static void tsl_mixer_page_init(TslMixerPage *self)
{
    const TslRecipe first = tsl_recipe_default(TSL_MEDIUM_PICTURES);

    self->mixing = tsl_mixing_new();
    self->playhead = NAN;
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drop_target_set_gtypes(self->drop_target, (GType[]){GDK_TYPE_FILE_LIST}, 1);
    tsl_recipe_pane_bind(self->pane, self->mixing);
    tsl_matrix_editor_bind(self->matrix, self->mixing);
    tsl_arrow_view_bind(self->arrows, self->mixing);
    g_signal_connect_swapped(self->mixing, "changed", G_CALLBACK(on_changed), self);
    g_signal_connect_swapped(self->mixing, "mixed", G_CALLBACK(on_mixed), self);
    g_signal_connect_swapped(self->mixing, "refused", G_CALLBACK(tsl_toast_show), self);
    tsl_mixing_set_recipe(self->mixing, &first);
}

GtkWidget *tsl_mixer_page_new(void)
{
    return g_object_new(TSL_TYPE_MIXER_PAGE, NULL);
}

void tsl_mixer_page_set_recipe(TslMixerPage *self, const TslRecipe *recipe)
{
    tsl_mixing_set_recipe(self->mixing, recipe);
}

TslMixing *tsl_mixer_page_get_mixing(TslMixerPage *self)
{
    return self->mixing;
}

GtkToggleButton *tsl_mixer_page_get_enlarger(TslMixerPage *self)
{
    return self->enlarge;
}
