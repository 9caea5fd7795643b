#include "mixer/tsl-recipe-pane.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/tsl-widgets.h"
#include "mixer/tsl-source-list.h"

/* For each medium: the range of sizes, and a step. */
static const struct {
    double least, most, step;
} sizes[TSL_N_MEDIA] = {
    [TSL_MEDIUM_PICTURES] = {16, 2048, 16},
    [TSL_MEDIUM_SIGNALS] = {100, 1e7, 500},
    [TSL_MEDIUM_SOUNDS] = {100, 1e7, 8000},
};

/* How the channels of a medium can be out of step. */
static const struct {
    const char *title, *help;
    double most, step;
} lags[TSL_N_MEDIA] = {
    [TSL_MEDIUM_PICTURES] = {N_("Misali_gnment"),
                             N_("Pixels by which the other pictures are shifted"), 10, 0.1},
    [TSL_MEDIUM_SOUNDS] = {N_("Ec_ho"), N_("Seconds for which the room rings"), 1, 0.01},
};

struct _TslRecipePane {
    AdwBin parent_instance;
    GtkDropDown *medium;
    TslSourceList *sources;
    GtkSpinButton *channels, *size, *seed;
    GtkLabel *channels_help, *size_title;
    GtkRange *noise;
    GtkLabel *noise_value;
    GtkWidget *lag_box;
    GtkRange *lag;
    GtkLabel *lag_title, *lag_value, *lag_help;

    TslMixing *mixing;
    TslRecipe kept[TSL_N_MEDIA]; /* each medium's, for when it is chosen again */
    bool is_updating;            /* changes that come from the recipe are not sent back to it */
};

G_DEFINE_FINAL_TYPE(TslRecipePane, tsl_recipe_pane, ADW_TYPE_BIN)

static const char *describe_counts(const TslRecipe *recipe)
{
    if (recipe->n_channels < recipe->n_sources)
        return _("Fewer than the sources: only a prior can tell them apart");
    return recipe->n_channels > recipe->n_sources ? _("More than the sources")
                                                  : _("As many as the sources");
}

static void update_size(TslRecipePane *self, const TslRecipe *recipe)
{
    const TslDataset *mixture = tsl_mixing_get_mixture(self->mixing);
    const double size = recipe->size > 0 || !mixture
                            ? (double)recipe->size
                            : (double)MAX(mixture->grid.width, mixture->grid.height);
    const double step = sizes[recipe->medium].step;

    gtk_adjustment_configure(gtk_spin_button_get_adjustment(self->size), size,
                             fmin(sizes[recipe->medium].least, size),
                             fmax(sizes[recipe->medium].most, size), step, 4 * step, 0);
    gtk_label_set_text_with_mnemonic(self->size_title, recipe->medium == TSL_MEDIUM_PICTURES
                                                           ? _("Longer S_ide")
                                                           : _("Sam_ples"));
}

static double *lag_of(TslRecipe *recipe)
{
    return recipe->medium == TSL_MEDIUM_PICTURES ? &recipe->misalignment : &recipe->echo;
}

static void update_lag(TslRecipePane *self, TslRecipe recipe)
{
    const double step = lags[recipe.medium].step;
    g_autofree char *value = g_strdup_printf("%.*f", step < 0.1 ? 2 : 1, *lag_of(&recipe));

    gtk_widget_set_visible(self->lag_box, step > 0);
    if (step == 0)
        return;
    gtk_adjustment_configure(gtk_range_get_adjustment(self->lag), *lag_of(&recipe), 0,
                             lags[recipe.medium].most, step, 10 * step, 0);
    gtk_label_set_text_with_mnemonic(self->lag_title, _(lags[recipe.medium].title));
    gtk_label_set_text(self->lag_value, value);
    gtk_label_set_text(self->lag_help, _(lags[recipe.medium].help));
}

static void update(TslRecipePane *self)
{
    const TslRecipe *recipe = tsl_mixing_get_recipe(self->mixing);
    g_autofree char *noise = g_strdup_printf("%.2f", recipe->noise);

    self->is_updating = true;
    gtk_drop_down_set_selected(self->medium, recipe->medium);
    gtk_spin_button_set_range(self->channels, (double)MIN(TSL_MIXER_MIN, recipe->n_channels),
                              TSL_RECIPE_MAX);
    gtk_spin_button_set_value(self->channels, (double)recipe->n_channels);
    gtk_label_set_text(self->channels_help, describe_counts(recipe));
    gtk_range_set_value(self->noise, recipe->noise);
    gtk_label_set_text(self->noise_value, noise);
    gtk_spin_button_set_value(self->seed, (double)recipe->seed);
    update_size(self, recipe);
    update_lag(self, *recipe);
    self->is_updating = false;
}

static void on_mixed(TslRecipePane *self)
{
    const TslRecipe *made = tsl_mixing_get_mixed_recipe(self->mixing);

    self->kept[made->medium] = *made;
    if (!tsl_mixing_is_busy(self->mixing))
        update(self);
}

static void on_medium_chosen(TslRecipePane *self)
{
    if (!self->is_updating)
        tsl_mixing_set_recipe(self->mixing, &self->kept[gtk_drop_down_get_selected(self->medium)]);
}

static void on_edited(TslRecipePane *self, gpointer control)
{
    if (self->is_updating)
        return;

    TslRecipe recipe = *tsl_mixing_get_recipe(self->mixing);
    if (control == self->noise)
        recipe.noise = round(100 * gtk_range_get_value(self->noise)) / 100;
    else if (control == self->lag)
        *lag_of(&recipe) = round(100 * gtk_range_get_value(self->lag)) / 100;
    else if (control == self->size)
        recipe.size = (size_t)gtk_spin_button_get_value_as_int(self->size);
    else if (control == self->seed)
        recipe.seed = (size_t)gtk_spin_button_get_value_as_int(self->seed);
    else
        tsl_recipe_resize(&recipe, (size_t)gtk_spin_button_get_value_as_int(self->channels),
                          recipe.n_sources);
    tsl_mixing_set_recipe(self->mixing, &recipe);
}

void tsl_recipe_pane_bind(TslRecipePane *self, TslMixing *mixing)
{
    self->mixing = mixing;
    tsl_source_list_bind(self->sources, mixing);
    g_signal_connect_object(mixing, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(mixing, "mixed", G_CALLBACK(on_mixed), self, G_CONNECT_SWAPPED);
}

static void tsl_recipe_pane_class_init(TslRecipePaneClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    g_type_ensure(TSL_TYPE_SOURCE_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-recipe-pane"));
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, medium);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, sources);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, channels);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, size);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, seed);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, channels_help);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, size_title);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, noise);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, noise_value);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, lag_box);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, lag);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, lag_title);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, lag_value);
    gtk_widget_class_bind_template_child(widget_class, TslRecipePane, lag_help);
    gtk_widget_class_bind_template_callback(widget_class, on_medium_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_edited);
}

static void tsl_recipe_pane_init(TslRecipePane *self)
{
    self->is_updating = true;
    for (TslMedium medium = 0; medium < TSL_N_MEDIA; medium++)
        self->kept[medium] = tsl_recipe_default(medium);
    gtk_widget_init_template(GTK_WIDGET(self));
    tsl_widget_ignore_wheel(self->channels);
    tsl_widget_ignore_wheel(self->size);
    tsl_widget_ignore_wheel(self->seed);
    tsl_widget_ignore_wheel(self->noise);
    tsl_widget_ignore_wheel(self->lag);
}
