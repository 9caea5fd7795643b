#include "priors/tsl-prior-sample.h"

#include <string.h>

#include "core/tsl-random.h"
#include "priors/tsl-prior-draw.h"

#define SIDE 128
#define LENGTH 16384

/* Each has a generator of its own. The sweeps' come last, since there is one for each. */
typedef enum {
    STREAM_SIGNAL,
    STREAM_IMAGE,
    STREAM_START,
    STREAM_SWEEPS,
} Stream;

static TslSourceDraw *sample_new(TslGrid grid, bool has_labels)
{
    TslSourceDraw *sample = g_atomic_rc_box_new(TslSourceDraw);

    *sample = (TslSourceDraw){grid, g_new0(float, tsl_grid_sites(grid)),
                              .labels = has_labels ? g_malloc0(tsl_grid_sites(grid)) : NULL};
    return sample;
}

static void sample_clear(gpointer data)
{
    TslSourceDraw *sample = data;

    g_free(sample->values);
    g_free(sample->labels);
    g_free(sample->variances);
}

static TslSourceDraw *draw_sample(const TslLawSetup *setup, TslGrid grid, Stream stream)
{
    const TslPriorParts prior = tsl_law_setup_parts(setup);
    const TslSourceModel source = tsl_law_setup_source(setup, grid.kind);
    g_autoptr(gsl_rng) random = tsl_random_new(setup->seed, stream);
    TslSourceDraw *sample = sample_new(grid, source.n_classes > 0);

    tsl_prior_draw(&prior, &source, grid, random, sample->values, sample->labels);
    if (grid.kind == TSL_KIND_IMAGE && tsl_prior_has_potential(&prior) &&
        !tsl_prior_is_white_gaussian(&prior)) {
        sample->variances = g_new(float, tsl_grid_sites(grid));
        tsl_prior_draw_variances(&prior, &source, grid, sample->values, random, sample->variances);
    }
    return sample;
}

static bool can_go_on(const TslLawSetup *setup, const TslPriorSample *earlier, size_t n_classes)
{
    return earlier && tsl_law_setup_is_chain(setup) && earlier->setup.seed == setup->seed &&
           tsl_law_setup_source(&earlier->setup, TSL_KIND_IMAGE).n_classes == n_classes;
}

static void draw_labelled_image(TslPriorSample *specimen, TslGrid grid,
                                const TslPriorSample *earlier)
{
    const TslLawSetup *setup = &specimen->setup;
    TslSourceModel source = tsl_law_setup_source(setup, TSL_KIND_IMAGE);
    const bool goes_on = can_go_on(setup, earlier, source.n_classes);
    g_autoptr(gsl_rng) for_labels =
        tsl_random_new(setup->seed, goes_on ? STREAM_SWEEPS + earlier->n_sweeps : STREAM_START);
    g_autoptr(gsl_rng) for_values = tsl_random_new(setup->seed, STREAM_IMAGE);
    TslSourceDraw *image = specimen->image = sample_new(grid, true);

    if (goes_on) {
        memcpy(image->labels, earlier->image->labels, tsl_grid_sites(grid));
        specimen->n_sweeps = earlier->n_sweeps + 1;
    } else {
        source.alpha = 0;
    }
    tsl_prior_draw_labels(&source, grid, 1, for_labels, image->labels);
    tsl_prior_draw_values(&source, grid, image->labels, for_values, image->values);
}

static bool is_same_setup(const TslLawSetup *setup, const TslLawSetup *other)
{
    bool is_same = setup->prior == other->prior && setup->potential == other->potential &&
                   setup->seed == other->seed;

    for (TslKnob knob = 0; knob < TSL_N_KNOBS; knob++)
        is_same &= setup->knobs[knob] == other->knobs[knob];
    return is_same;
}

TslPriorSample *tsl_prior_sample_draw(const TslLawSetup *setup, const TslPriorSample *earlier)
{
    const TslGrid square = {TSL_KIND_IMAGE, SIDE, SIDE};
    TslPriorSample *specimen = g_atomic_rc_box_new0(TslPriorSample);

    specimen->setup = *setup;
    specimen->signal =
        earlier && is_same_setup(setup, &earlier->setup)
            ? g_atomic_rc_box_acquire(earlier->signal)
            : draw_sample(setup, (TslGrid){TSL_KIND_SIGNAL, 1, LENGTH}, STREAM_SIGNAL);
    if (specimen->signal->labels)
        draw_labelled_image(specimen, square, earlier);
    else
        specimen->image = draw_sample(setup, square, STREAM_IMAGE);
    return specimen;
}

TslPriorSample *tsl_prior_sample_ref(TslPriorSample *specimen)
{
    return g_atomic_rc_box_acquire(specimen);
}

static void specimen_clear(gpointer data)
{
    TslPriorSample *specimen = data;

    g_atomic_rc_box_release_full(specimen->image, sample_clear);
    g_atomic_rc_box_release_full(specimen->signal, sample_clear);
}

void tsl_prior_sample_unref(TslPriorSample *specimen)
{
    g_atomic_rc_box_release_full(specimen, specimen_clear);
}

double tsl_source_draw_agreement(const TslSourceDraw *sample)
{
    size_t n_pairs = 0;
    size_t n_alike = 0;

    for (size_t site = 0; site < tsl_grid_sites(sample->grid); site++) {
        size_t neighbours[TSL_MAX_NEIGHBOURS];

        for (size_t i = tsl_grid_neighbours(sample->grid, site, neighbours); i-- > 0; n_pairs++)
            n_alike += sample->labels[neighbours[i]] == sample->labels[site];
    }
    return (double)n_alike / (double)n_pairs;
}
