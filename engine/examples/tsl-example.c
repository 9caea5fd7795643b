#include "examples/tsl-example.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"
#include "core/tsl-random.h"
#include "examples/tsl-mix.h"
#include "examples/tsl-synthesis.h"
#include "examples/tsl-voice.h"

#define SOURCE_SEED 7
#define NOISE_SEED 11

static const double two_by_two[] = {0.80, 0.55, 0.45, 0.85};
static const double three_by_three[] = {0.80, 0.55, -0.35, -0.45, 0.75, 0.50, 0.50, -0.30, 0.85};
static const double four_by_three[] = {0.80, 0.50,  -0.30, -0.45, 0.80, 0.45,
                                       0.45, -0.35, 0.85,  0.55,  0.60, 0.50};
static const double two_by_three[] = {0.90, 0.45, -0.35, 0.20, 0.55, 0.85};
static const double stereo[] = {0.98, 0.70, 0.15, 0.15, 0.70, 0.98};
static const double three_by_four[] = {0.80, 0.45,  -0.40, 0.60,  0.25, 0.80,
                                       0.70, -0.55, 0.50,  -0.45, 0.60, 0.60};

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
        .prior = TSL_PRIOR_CGM,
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
        .prior = TSL_PRIOR_CGM,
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
        .prior = TSL_PRIOR_CGM,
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
        .prior = TSL_PRIOR_CGM,
    },
    {
        .id = "stencils",
        .title = N_("Three from Two"),
        .description = N_("A flower, a moon and waves, from only two pictures"),
        .grid = {TSL_KIND_IMAGE, .height = 200, .width = 200},
        .n_sources = 3,
        .n_classes = 2,
        .pattern = tsl_pattern_stencils,
        .n_channels = 2,
        .mixing = two_by_three,
        .noise = 0.12,
        .prior = TSL_PRIOR_CGM,
        .alpha = 1.5,
    },
    {
        .id = "bursts",
        .title = N_("Four from Three"),
        .description = N_("Four sparse signals from three sensors, by GMM-PARAFAC"),
        .grid = {TSL_KIND_SIGNAL, .height = 1, .width = 5000},
        .rate = 250,
        .n_sources = 4,
        .waveform = tsl_waveform_bursts,
        .n_channels = 3,
        .mixing = three_by_four,
        .noise = 0.03,
        .prior = TSL_PRIOR_STUDENT,
        .estimator = TSL_ESTIMATOR_GMM_PARAFAC,
        .n_components = 12,
    },
    {
        .id = "trio",
        .title = N_("Trio"),
        .description = N_("Flute, bass and bells, from one stereo recording"),
        .grid = {TSL_KIND_SIGNAL, .height = 1, .width = 40000},
        .rate = 8000,
        .is_sound = true,
        .n_sources = 3,
        .waveform = tsl_waveform_instruments,
        .n_channels = 2,
        .mixing = stereo,
        .noise = 0.01,
        .prior = TSL_PRIOR_STUDENT,
        .domain = TSL_DOMAIN_TIME_FREQUENCY,
        .alpha = 2,
    },
    {
        .id = "room",
        .title = N_("A Room"),
        .description = N_("Two voices with delays and echoes, heard by two microphones"),
        .grid = {TSL_KIND_SIGNAL, .height = 1, .width = 64000},
        .rate = 8000,
        .is_sound = true,
        .n_sources = 2,
        .waveform = tsl_waveform_voice,
        .n_channels = 2,
        .mixing = two_by_two,
        .noise = 0.003,
        .echo = 0.25,
        .prior = TSL_PRIOR_AUTO,
    },
    {
        .id = "minerals",
        .title = N_("Minerals"),
        .description = N_("Four spectra in forty bands, with hardly a pure pixel"),
        .grid = {TSL_KIND_IMAGE, .height = 96, .width = 96},
        .n_sources = 4,
        .n_channels = 40,
        .materials = &(const TslMaterials){40, 4, .purity = 3, .shading = 0.1, .noise = 0.04},
        .prior = TSL_PRIOR_AUTO,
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

static gsl_rng *new_random(unsigned long seed)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);

    gsl_rng_set(random, seed);
    return random;
}

/* The sources before mixing, with zero mean and unit variance: a truth without a matrix. */
static TslTruth *make_sources(const TslExample *example)
{
    const size_t n_sites = tsl_grid_sites(example->grid);
    TslTruth *truth = g_new0(TslTruth, 1);
    g_autoptr(gsl_rng) random = new_random(SOURCE_SEED);
    truth->n_sources = example->n_sources;
    truth->sources = g_new0(float, n_sites * example->n_sources);
    truth->labels = example->pattern ? g_new(uint8_t, n_sites * example->n_sources) : NULL;

    for (size_t source = 0; source < example->n_sources; source++) {
        const TslSynthesis synthesis = {example->pattern, example->waveform, example->n_classes,
                                        .variant = source};

        tsl_synthesise(&synthesis, example->grid, example->rate, random,
                       truth->sources + source * n_sites,
                       truth->labels ? truth->labels + source * n_sites : NULL);
    }
    return truth;
}

TslDataset *tsl_example_dataset(const TslExample *example, GError **error)
{
    g_autoptr(TslDataset) dataset = tsl_dataset_new(_(example->title), example->grid);
    g_autoptr(gsl_rng) random = new_random(NOISE_SEED);
    const TslMixer mixer = {example->n_channels, example->mixing, example->noise, .random = random,
                            .echo = example->echo};

    if (example->materials)
        return tsl_draw_materials(example->materials, random, dataset, error)
                   ? g_steal_pointer(&dataset)
                   : NULL;
    dataset->rate = example->rate;
    dataset->is_sound = example->is_sound;
    dataset->truth = make_sources(example);
    return tsl_mix(dataset, &mixer, error) ? g_steal_pointer(&dataset) : NULL;
}

TslDataset *tsl_example_kept_dataset(const TslExample *example, GError **error)
{
    static TslDataset *kept[G_N_ELEMENTS(examples)];
    TslDataset **place = &kept[example - examples];

    if (!g_atomic_pointer_get(place)) {
        TslDataset *made = tsl_example_dataset(example, error);

        if (!made)
            return NULL;
        if (!g_atomic_pointer_compare_and_exchange(place, NULL, made))
            tsl_dataset_unref(made);
    }
    return tsl_dataset_ref(g_atomic_pointer_get(place));
}

TslSettings tsl_example_settings(const TslExample *example)
{
    TslSettings settings = tsl_settings_default();

    settings.n_sources = (int)example->n_sources;
    settings.prior = example->prior;
    settings.domain = example->domain == TSL_DOMAIN_VALUES ? TSL_DOMAIN_AUTO : example->domain;
    settings.estimator = example->estimator;
    if (example->materials)
        settings.amounts = TSL_AMOUNTS_FRACTIONS;
    if (example->alpha > 0)
        tsl_settings_set(&settings, TSL_SETTING_ALPHA, TSL_ALL_SOURCES, example->alpha);
    if (example->n_components > 0)
        settings.n_components = (int)example->n_components;
    if (example->n_classes > 0)
        tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES,
                         (double)example->n_classes);
    return settings;
}
