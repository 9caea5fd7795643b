#include "examples/tsl-recipe.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-error.h"
#include "core/tsl-random.h"
#include "examples/tsl-mix.h"
#include "examples/tsl-stock.h"

TslRecipe tsl_recipe_default(TslMedium medium)
{
    TslRecipe recipe = {medium, .noise = medium == TSL_MEDIUM_SOUNDS ? 0.01 : 0.2, .seed = 1};

    tsl_recipe_resize(&recipe, 2, 2);
    return recipe;
}

static const TslBuiltIn *find_unused(const TslRecipe *recipe)
{
    for (size_t i = 0; i < tsl_built_in_count(); i++) {
        bool is_free = tsl_built_in_suits(tsl_built_in_at(i), recipe->medium);

        for (size_t source = 0; source < recipe->n_sources; source++)
            is_free &= recipe->sources[source].built_in != tsl_built_in_at(i);
        if (is_free)
            return tsl_built_in_at(i);
    }
    return tsl_built_in_find("regions", NULL); /* which differs each time that it is used */
}

/* Odd harmonics of angles that share out half a turn give columns as far apart as can be. Two
 * columns in two channels are brought closer, to look like a double exposure. */
static void spread_column(TslRecipe *recipe, size_t source)
{
    const size_t count = MAX(recipe->n_channels, recipe->n_sources);
    const double angle = count > 2 ? ((double)source + 0.3) * G_PI / (double)count
                                   : ((double)source + 0.7) * G_PI / 5;
    double column[TSL_RECIPE_MAX];
    double length = 0;

    for (size_t row = 0; row < recipe->n_channels; row++) {
        column[row] = (row % 2 == 0 ? cos : sin)((double)(row | 1) * angle);
        length = hypot(length, column[row]);
    }
    for (size_t row = 0; row < recipe->n_channels; row++)
        recipe->mixing[row][source] = round(100 * column[row] / length) / 100;
}

void tsl_recipe_resize(TslRecipe *recipe, size_t n_channels, size_t n_sources)
{
    for (; recipe->n_sources < n_sources; recipe->n_sources++)
        recipe->sources[recipe->n_sources] = (TslIngredient){.built_in = find_unused(recipe)};
    recipe->n_sources = n_sources;
    recipe->n_channels = n_channels;
    memset(recipe->mixing, 0, sizeof recipe->mixing);
    for (size_t source = 0; source < n_sources; source++)
        spread_column(recipe, source);
}

char *tsl_ingredient_name(TslIngredient ingredient)
{
    return ingredient.path ? g_filename_display_basename(ingredient.path)
                           : g_strdup(_(ingredient.built_in->title));
}

bool tsl_recipe_has_same_stock(const TslRecipe *recipe, const TslRecipe *other)
{
    return recipe->medium == other->medium && recipe->size == other->size &&
           recipe->seed == other->seed && recipe->n_sources == other->n_sources &&
           memcmp(recipe->sources, other->sources, recipe->n_sources * sizeof(TslIngredient)) == 0;
}

static size_t count_classes(TslIngredient ingredient)
{
    return ingredient.built_in ? ingredient.built_in->synthesis.n_classes : 0;
}

TslSettings tsl_recipe_settings(const TslRecipe *recipe)
{
    TslSettings settings = tsl_settings_default();
    size_t least = TSL_MAX_CLASSES;
    size_t most = 0;

    for (size_t source = 0; source < recipe->n_sources; source++) {
        least = MIN(least, count_classes(recipe->sources[source]));
        most = MAX(most, count_classes(recipe->sources[source]));
    }
    settings.n_sources = (int)recipe->n_sources;
    if (least > 0)
        settings.prior = TSL_PRIOR_CGM;
    if (least > 0 && least == most)
        tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, (double)most);
    return settings;
}

static bool copy_truth(TslDataset *dataset, const TslTruth *model, GError **error)
{
    const size_t count = model->n_sources * tsl_grid_sites(dataset->grid);

    if (!tsl_truth_allocate(dataset, model->n_sources, model->labels, error))
        return false;
    memcpy(dataset->truth->sources, model->sources, count * sizeof(float));
    if (model->labels)
        memcpy(dataset->truth->labels, model->labels, count);
    return true;
}

static bool check_medium(const TslRecipe *recipe, const TslDataset *stock, GError **error)
{
    const char *reason = NULL;

    if (recipe->misalignment > 0 && stock->grid.kind != TSL_KIND_IMAGE)
        reason = _("Only pictures can be misaligned.");
    else if (recipe->echo > 0 && !stock->is_sound)
        reason = _("Only sounds can echo.");
    if (reason)
        g_set_error_literal(error, TSL_ERROR, TSL_ERROR_SETTINGS, reason);
    return !reason;
}

TslDataset *tsl_recipe_mix(const TslRecipe *recipe, const TslDataset *stock,
                           GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) dataset = tsl_dataset_new_like(stock);
    double mixing[TSL_RECIPE_MAX * TSL_RECIPE_MAX];
    g_autoptr(gsl_rng) random = tsl_random_new(recipe->seed, TSL_RECIPE_MAX);
    const TslMixer mixer = {
        recipe->n_channels,   mixing,       recipe->noise, random, recipe->is_shuffled,
        recipe->misalignment, recipe->echo, cancellable};

    for (size_t row = 0; row < recipe->n_channels; row++)
        memcpy(mixing + row * recipe->n_sources, recipe->mixing[row],
               recipe->n_sources * sizeof(double));
    if (recipe->is_shuffled) {
        g_free(dataset->name);
        /* Translators: the names of the sources of a mixture whose sites are in a random order. */
        dataset->name = g_strdup_printf(_("%s, shuffled"), stock->name);
    }
    return check_medium(recipe, stock, error) &&
                   tsl_grid_check(stock->grid, recipe->n_channels, error) &&
                   copy_truth(dataset, stock->truth, error) && tsl_mix(dataset, &mixer, error)
               ? g_steal_pointer(&dataset)
               : NULL;
}

TslDataset *tsl_recipe_dataset(const TslRecipe *recipe, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) stock = tsl_stock_gather(recipe, cancellable, error);

    return stock ? tsl_recipe_mix(recipe, stock, cancellable, error) : NULL;
}
