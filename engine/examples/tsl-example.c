#include "examples/tsl-example.h"

#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_float.h>

#include "core/tsl-error.h"
#include "examples/tsl-mix.h"

#define SOURCE_SEED 7
#define NOISE_SEED 11

/* The spread within a class, where neighbouring classes lie 1 apart. */
#define GRAIN 0.04

static const double two_by_two[] = {0.80, 0.55, 0.45, 0.85};
static const double three_by_three[] = {0.80, 0.55, -0.35, -0.45, 0.75, 0.50, 0.50, -0.30, 0.85};
static const double four_by_three[] = {0.80, 0.50,  -0.30, -0.45, 0.80, 0.45,
                                       0.45, -0.35, 0.85,  0.55,  0.60, 0.50};

static const TslExample examples[] = {
    {
        .id = "shapes",
        .title = N_("Shapes"),
        .description = N_("Rings, tiles and a star, blended into three noisy pictures"),
        .grid = {TSL_KIND_IMAGE, .height = 256, .width = 256},
        .n_sources = 3,
        .n_classes = 3,
        .pattern = tsl_pattern_shapes,
        .n_channels = 3,
        .mixing = three_by_three,
        .noise = 0.4,
    },
    {
        .id = "pages",
        .title = N_("Two Pages"),
        .description = N_("Two pages of text that show through each other"),
        .grid = {TSL_KIND_IMAGE, .height = 380, .width = 240},
        .n_sources = 2,
        .n_classes = 2,
        .pattern = tsl_pattern_text,
        .n_channels = 2,
        .mixing = two_by_two,
        .noise = 0.22,
    },
    {
        .id = "regions",
        .title = N_("Regions"),
        .description = N_("Three random maps, drawn from the Potts prior itself"),
        .grid = {TSL_KIND_IMAGE, .height = 160, .width = 160},
        .n_sources = 3,
        .n_classes = 3,
        .pattern = tsl_pattern_potts,
        .n_channels = 3,
        .mixing = three_by_three,
        .noise = 0.3,
    },
    {
        .id = "switching",
        .title = N_("Switching Signals"),
        .description = N_("Three stepping signals, seen by four noisy sensors"),
        .grid = {TSL_KIND_SIGNAL, .height = 1, .width = 2000},
        .rate = 100,
        .n_sources = 3,
        .n_classes = 3,
        .pattern = tsl_pattern_switching,
        .n_channels = 4,
        .mixing = four_by_three,
        .noise = 0.35,
    },
};

size_t tsl_example_count(void)
{
    return G_N_ELEMENTS(examples);
}

const TslExample *tsl_example_at(size_t index)
{
    return &examples[index];
}

const TslExample *tsl_example_find(const char *id, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        if (g_str_equal(id, examples[i].id))
            return &examples[i];
        g_string_append_printf(known, "%s%s", i ? ", " : "", examples[i].id);
    }
    g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                _("There is no example “%s”. Try one of: %s."), id, known->str);
    return NULL;
}

static void standardise(float *values, size_t n_sites)
{
    const double mean = gsl_stats_float_mean(values, 1, n_sites);
    const double deviation = gsl_stats_float_sd_with_fixed_mean(values, 1, n_sites, mean);

    for (size_t site = 0; site < n_sites; site++)
        values[site] = (float)(((double)values[site] - mean) / deviation);
}

TslTruth *tsl_example_sources(const TslExample *example)
{
    const size_t n_sites = tsl_grid_sites(example->grid);
    TslTruth *truth = g_new0(TslTruth, 1);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);

    gsl_rng_set(random, SOURCE_SEED);
    truth->n_sources = example->n_sources;
    truth->sources = g_new(float, n_sites * example->n_sources);
    truth->labels = g_new(uint8_t, n_sites * example->n_sources);

    for (size_t source = 0; source < example->n_sources; source++) {
        const TslLabelMap map = {example->grid, example->n_classes,
                                 truth->labels + source * n_sites};
        float *values = truth->sources + source * n_sites;

        example->pattern(&map, source, random);
        for (size_t site = 0; site < n_sites; site++)
            values[site] = (float)(map.labels[site] + gsl_ran_gaussian_ziggurat(random, GRAIN));
        standardise(values, n_sites);
    }
    gsl_rng_free(random);
    return truth;
}

TslDataset *tsl_example_dataset(const TslExample *example, GError **error)
{
    g_autoptr(TslDataset) dataset = tsl_dataset_new(_(example->title), example->grid);
    const TslMixer mixer = {example->n_channels, example->mixing, example->noise, NOISE_SEED};

    dataset->rate = example->rate;
    dataset->truth = tsl_example_sources(example);
    return tsl_mix(dataset, &mixer, error) ? g_steal_pointer(&dataset) : NULL;
}

TslSettings tsl_example_settings(const TslExample *example)
{
    TslSettings settings = tsl_settings_default();

    settings.n_sources = (int)example->n_sources;
    settings.prior = TSL_PRIOR_CGM;
    tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, (double)example->n_classes);
    return settings;
}
