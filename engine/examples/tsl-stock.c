#include "examples/tsl-stock.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-buffer.h"
#include "core/tsl-error.h"
#include "core/tsl-random.h"
#include "examples/tsl-mix.h"
#include "examples/tsl-resample.h"
#include "formats/tsl-read.h"

/* What built-in sources are made on, where no file decides. */
static const struct {
    TslGrid grid;
    double rate;
} usual[TSL_N_MEDIA] = {
    [TSL_MEDIUM_PICTURES] = {{TSL_KIND_IMAGE, .height = 256, .width = 256}, 0},
    [TSL_MEDIUM_SIGNALS] = {{TSL_KIND_SIGNAL, .height = 1, .width = 2000}, 100},
    [TSL_MEDIUM_SOUNDS] = {{TSL_KIND_SIGNAL, .height = 1, .width = 40000}, 8000},
};

/* For each source; NULL where it is built in. */
typedef struct {
    TslDataset *of[TSL_RECIPE_MAX];
} Files;

static void files_clear(Files *files)
{
    for (size_t source = 0; source < TSL_RECIPE_MAX; source++)
        g_clear_pointer(&files->of[source], tsl_dataset_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Files, files_clear)

static bool suits(TslIngredient ingredient, const TslDataset *file, TslMedium medium)
{
    if (!file)
        return tsl_built_in_suits(ingredient.built_in, medium);
    return file->grid.kind == usual[medium].grid.kind &&
           (!file->is_sound || medium == TSL_MEDIUM_SOUNDS);
}

/* The recipe's own medium, or else the first that suits every source. */
static bool settle_medium(const TslRecipe *recipe, const Files *files, TslMedium *medium,
                          GError **error)
{
    unsigned open = (1U << TSL_N_MEDIA) - 1;

    for (size_t source = 0; source < recipe->n_sources; source++) {
        for (TslMedium other = 0; other < TSL_N_MEDIA; other++)
            if (!suits(recipe->sources[source], files->of[source], other))
                open &= ~(1U << other);
        if (!open) {
            g_autofree char *name = tsl_ingredient_name(recipe->sources[source]);
            g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                        _("“%s” does not go with the sources before it: pictures cannot be mixed "
                          "with signals or sounds."),
                        name);
            return false;
        }
    }
    *medium = open & 1U << recipe->medium ? recipe->medium : (TslMedium)g_bit_nth_lsf(open, -1);
    return true;
}

static double choose_rate(const TslRecipe *recipe, const Files *files, TslMedium medium)
{
    double rate = INFINITY;

    for (size_t source = 0; source < recipe->n_sources; source++)
        if (files->of[source] && files->of[source]->rate > 0)
            rate = fmin(rate, files->of[source]->rate);
    return isfinite(rate) ? rate : usual[medium].rate;
}

/* How many of a signal's own samples go to one at `rate`. */
static double step_at(const TslDataset *file, double rate)
{
    return file->rate > 0 && rate > 0 ? file->rate / rate : 1;
}

static TslGrid choose_grid(const TslRecipe *recipe, const Files *files, TslMedium medium,
                           double rate)
{
    TslGrid grid = {usual[medium].grid.kind, SIZE_MAX, SIZE_MAX};

    for (size_t source = 0; source < recipe->n_sources; source++) {
        const TslDataset *file = files->of[source];

        if (!file)
            continue;
        grid.height = MIN(grid.height, file->grid.height);
        grid.width = MIN(grid.width, (size_t)ceil((double)file->grid.width / step_at(file, rate)));
    }
    const bool has_files = grid.width < SIZE_MAX;
    if (!has_files)
        grid = usual[medium].grid;

    const double scale = (double)recipe->size / (double)MAX(grid.width, grid.height);
    if (recipe->size == 0 || (has_files && scale > 1))
        return grid;
    grid.width = (size_t)fmax(round((double)grid.width * scale), 1);
    if (grid.kind == TSL_KIND_IMAGE)
        grid.height = (size_t)fmax(round((double)grid.height * scale), 1);
    return grid;
}

static TslDataset *new_stock(const TslRecipe *recipe, const Files *files, TslMedium medium)
{
    const double rate = choose_rate(recipe, files, medium);
    g_autoptr(GString) title = g_string_new(NULL);

    for (size_t source = 0; source < recipe->n_sources; source++) {
        g_autofree char *name = tsl_ingredient_name(recipe->sources[source]);
        g_string_append_printf(title, "%s%s", source > 0 ? " + " : "", name);
    }
    TslDataset *stock = tsl_dataset_new(title->str, choose_grid(recipe, files, medium, rate));
    stock->rate = rate;
    stock->is_sound = medium == TSL_MEDIUM_SOUNDS;
    return stock;
}

/* About its own mean, which also stands in for missing values. */
static float *average_channels(const TslDataset *file, GError **error)
{
    const size_t n_sites = tsl_grid_sites(file->grid);
    float *average = tsl_buffer_try_new(n_sites, sizeof(float), error);

    for (size_t row = 0; average && row < file->n_data; row++) {
        const TslChannel *channel = file->data[row];
        const double mean = channel->mean - channel->origin;

        for (size_t site = 0; site < n_sites && channel->deviation > 0; site++)
            if (!isnan(channel->values[site]))
                average[site] +=
                    (float)(((double)channel->values[site] - mean) / (double)file->n_data);
    }
    return average;
}

static bool fit_file(const TslDataset *file, const TslDataset *stock, float *values, GError **error)
{
    g_autofree float *average = average_channels(file, error);

    if (!average)
        return false;
    if (stock->grid.kind == TSL_KIND_SIGNAL)
        tsl_resample_signal(average, file->grid.width, step_at(file, stock->rate), values,
                            stock->grid.width);
    else if (!tsl_resample_picture(average, file->grid, values, stock->grid, error))
        return false;
    if (tsl_standardise(values, tsl_grid_sites(stock->grid)))
        return true;
    g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                _("%s has the same value everywhere, so it cannot be a source."), file->name);
    return false;
}

static bool fill_stock(TslDataset *stock, const TslRecipe *recipe, const Files *files,
                       GCancellable *cancellable, GError **error)
{
    const size_t n_sites = tsl_grid_sites(stock->grid);
    bool has_labels = true;

    if (!tsl_grid_check(stock->grid, recipe->n_sources, error) ||
        !tsl_truth_allocate(stock, recipe->n_sources, true, error))
        return false;
    for (size_t source = 0; source < recipe->n_sources; source++) {
        const TslBuiltIn *built_in = recipe->sources[source].built_in;
        float *values = stock->truth->sources + source * n_sites;
        /* A stream for each, so that changing one source leaves the others as they were. */
        g_autoptr(gsl_rng) random = tsl_random_new(recipe->seed, source);

        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return false;
        if (built_in)
            tsl_synthesise(&built_in->synthesis, stock->grid, stock->rate, random, values,
                           stock->truth->labels + source * n_sites);
        if (files->of[source] && !fit_file(files->of[source], stock, values, error))
            return false;
        has_labels &= built_in && built_in->synthesis.pattern;
    }
    if (!has_labels)
        g_clear_pointer(&stock->truth->labels, g_free);
    return true;
}

TslDataset *tsl_stock_gather(const TslRecipe *recipe, GCancellable *cancellable, GError **error)
{
    g_auto(Files) files = {0};
    TslMedium medium;

    for (size_t source = 0; source < recipe->n_sources; source++) {
        const char *const paths[] = {recipe->sources[source].path, NULL};

        files.of[source] = paths[0] ? tsl_read(paths, NULL, cancellable, error) : NULL;
        if (paths[0] && !files.of[source])
            return NULL;
    }
    if (!settle_medium(recipe, &files, &medium, error))
        return NULL;

    g_autoptr(TslDataset) stock = new_stock(recipe, &files, medium);
    return fill_stock(stock, recipe, &files, cancellable, error) ? g_steal_pointer(&stock) : NULL;
}
