#include "plot/scene/tsl-scene.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "run/tsl-snapshot.h"

#define CONTRAST_SAMPLES ((size_t)16384)

/* The share of an image's pixels that may saturate at each end. A signal keeps its peaks. */
#define IMAGE_TAIL 0.005

/* The same for a map in colour. */
#define MAP_TAIL 0.002

/* A logarithmic scale spans at most this many powers of ten. */
#define MOST_DECADES 6

/* The range of about `n_wanted` values, without the share `tail` at each end. */
static TslRange measure(TslGrid grid, const float *values, size_t n_wanted, double tail)
{
    const size_t step = tsl_sampling_step(grid, n_wanted);
    g_autofree double *sample = g_new(double, n_wanted);
    size_t n = 0;

    for (size_t site = 0; values && site < tsl_grid_sites(grid); site += step)
        if (isfinite(values[site]))
            sample[n++] = (double)values[site];
    if (n == 0)
        return TSL_RANGE_EMPTY;

    const size_t n_outside = (size_t)(tail * (double)n);
    const double low = gsl_stats_select(sample, 1, n, n_outside);
    return (TslRange){low, gsl_stats_select(sample, 1, n, n - 1 - n_outside)};
}

static TslRange measure_source(const TslResult *result, size_t source)
{
    const TslGrid grid = result->dataset->grid;
    /* The main thread measures them all at once. */
    const size_t n_wanted =
        MIN(CONTRAST_SAMPLES, 4 * CONTRAST_SAMPLES / result->estimate->n_sources);

    return tsl_range_pad(measure(grid, result->sources[source].values, n_wanted,
                                 grid.kind == TSL_KIND_IMAGE ? IMAGE_TAIL : 0),
                         0.04);
}

static void include_map(TslRange *range, TslGrid grid, const float *values, size_t n_maps)
{
    const TslRange own = measure(grid, values, CONTRAST_SAMPLES / n_maps, MAP_TAIL);

    *range = (TslRange){fmin(range->low, own.low), fmax(range->high, own.high)};
}

static TslRange whole_decades(TslRange range)
{
    if (!(range.high > 0))
        return (TslRange){0.1, 1};

    const double top = ceil(log10(range.high) - 0.2);
    const double bottom = fmax(round(log10(range.low)), top - MOST_DECADES);
    /* An even map takes the middle colour. */
    const double margin = bottom < top ? 0 : 1;

    return (TslRange){pow(10, fmin(bottom, top) - margin), pow(10, top + margin)};
}

/* The ends are round, so that the colours mostly hold still. */
static void fit_maps(TslScene *scene)
{
    const TslResult *result = tsl_scene_result(scene);
    const size_t n = result->estimate->n_sources;
    TslRange variances = TSL_RANGE_EMPTY;
    TslRange powers = TSL_RANGE_EMPTY;
    TslRange deviations = TSL_RANGE_EMPTY;

    for (size_t i = 0; i < n; i++) {
        include_map(&variances, result->hidden_grid, result->sources[i].variances, n);
        include_map(&powers, result->hidden_grid, result->sources[i].spectrogram, n);
        include_map(&deviations, result->dataset->grid, result->sources[i].deviations, n);
    }

    const double most = deviations.high > 0 ? deviations.high : 1;
    const double unit = pow(10, floor(log10(most)));
    scene->view.variance_range = whole_decades(variances);
    scene->view.power_range = whole_decades(powers);
    scene->view.deviation_range = (TslRange){0, unit * ceil(most / unit)};
}

static void fit_contrast(TslScene *scene)
{
    const bool starting = !tsl_step_has_prior(&tsl_scene_estimate(scene)->step);

    for (size_t source = 0; source < tsl_scene_estimate(scene)->n_sources; source++) {
        const TslRange range = measure_source(tsl_scene_result(scene), source);
        const double reach = fmax(-range.low, range.high);

        /* While a source is still turning, its long tail may end up on either side. */
        scene->view.source_ranges[source] = starting ? (TslRange){-reach, reach} : range;
    }
}

TslScene *tsl_scene_new(TslSnapshot *snapshot)
{
    TslScene *scene = g_new0(TslScene, 1);

    scene->snapshot = tsl_snapshot_ref(snapshot);
    scene->view = (TslView){
        .zoom = 1,
        .centre = {0.5, 0.5},
        .scatter_channels = {0, MIN(1, snapshot->result->dataset->n_data - 1)},
    };
    fit_contrast(scene);
    fit_maps(scene);
    return scene;
}

TslSnapshot *tsl_snapshot_of_project(const TslProject *project)
{
    const bool was_stopped = project->result->status == TSL_STATUS_RUNNING;
    TslSnapshot *snapshot = tsl_snapshot_new(was_stopped ? TSL_RUN_PAUSED : TSL_RUN_FINISHED,
                                             tsl_result_ref(project->result), project->history);

    snapshot->requested = project->request.settings;
    return snapshot;
}

TslSnapshot *tsl_snapshot_flip(const TslSnapshot *snapshot, const TslSourceChoice *choices)
{
    TslSnapshot *flipped =
        tsl_snapshot_with_result(snapshot, tsl_result_flip(snapshot->result, choices));

    tsl_history_align(flipped->history, flipped->result->dataset, flipped->result->estimate);
    return flipped;
}

TslScene *tsl_scene_of_project(const TslProject *project)
{
    g_autoptr(TslSnapshot) plain = tsl_snapshot_of_project(project);
    g_autoptr(TslSnapshot) flipped = tsl_snapshot_flip(plain, project->choices);
    TslScene *scene = tsl_scene_new(flipped);

    memcpy(scene->choices, project->choices, sizeof scene->choices);
    return scene;
}

static void ref_dataset(TslDataset *dataset)
{
    if (dataset)
        tsl_dataset_ref(dataset);
}

TslScene *tsl_scene_copy(const TslScene *scene)
{
    ref_dataset(scene->rebuilt.cleaned);
    ref_dataset(scene->rebuilt.kept);
    ref_dataset(scene->rebuilt.residual);
    if (scene->powers)
        g_array_ref(scene->powers);
    if (scene->finale)
        tsl_snapshot_ref(scene->finale);
    tsl_snapshot_ref(scene->snapshot);
    return g_memdup2(scene, sizeof *scene);
}

void tsl_scene_free(TslScene *scene)
{
    tsl_snapshot_unref(scene->snapshot);
    g_clear_pointer(&scene->finale, tsl_snapshot_unref);
    g_clear_pointer(&scene->rebuilt.cleaned, tsl_dataset_unref);
    g_clear_pointer(&scene->rebuilt.kept, tsl_dataset_unref);
    g_clear_pointer(&scene->rebuilt.residual, tsl_dataset_unref);
    g_clear_pointer(&scene->powers, g_array_unref);
    g_free(scene);
}

TslScene tsl_scene_for_axes(const TslScene *scene)
{
    TslScene last = *scene;

    if (scene->finale)
        last.snapshot = scene->finale;
    return last;
}

void tsl_scene_set_choices(TslScene *scene, const TslSourceChoice *choices)
{
    for (size_t source = 0; source < TSL_MAX_SOURCES; source++) {
        TslRange *range = &scene->view.source_ranges[source];

        if (choices[source].is_flipped != scene->choices[source].is_flipped)
            *range = (TslRange){-range->high, -range->low};
        scene->choices[source] = choices[source];
    }
}

void tsl_scene_advance(TslScene *scene, TslSnapshot *snapshot)
{
    g_autoptr(TslSnapshot) earlier = scene->snapshot;
    const TslEstimate *before = earlier->result->estimate;
    const TslEstimate *now = snapshot->result->estimate;

    scene->snapshot = tsl_snapshot_ref(snapshot);
    if (now->n_sources != before->n_sources)
        scene->view.has_solo = false;
    if (now->n_sources != before->n_sources || now->iteration < before->iteration ||
        tsl_step_has_prior(&now->step) != tsl_step_has_prior(&before->step) ||
        snapshot->state == TSL_RUN_FINISHED)
        fit_contrast(scene);
    fit_maps(scene);
}

static size_t common_divisor(size_t a, size_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

size_t tsl_sampling_step(TslGrid grid, size_t n_wanted)
{
    size_t step = (tsl_grid_sites(grid) + n_wanted - 1) / n_wanted;

    /* A step that shares a factor with the width would keep to a few columns. */
    while (common_divisor(step, grid.width) > 1)
        step++;
    return step;
}

size_t tsl_scene_most_classes(const TslScene *scene)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    size_t n_classes = 0;

    for (size_t source = 0; source < estimate->n_sources; source++)
        n_classes = MAX(n_classes, estimate->sources[source].n_classes);
    return n_classes;
}

double tsl_scene_true_mixing(const TslScene *scene, size_t channel, size_t source)
{
    const TslTruth *truth = tsl_scene_dataset(scene)->truth;
    const TslSource *match = &tsl_scene_result(scene)->sources[source];

    return match->truth_sign * truth->mixing[channel * truth->n_sources + match->truth_index];
}

void tsl_range_include(TslRange *range, double value)
{
    if (isfinite(value))
        *range = (TslRange){fmin(range->low, value), fmax(range->high, value)};
}

TslRange tsl_range_pad(TslRange range, double part)
{
    if (!(range.low <= range.high))
        return (TslRange){0, 1};

    const double length = range.high - range.low;
    const double size = fabs(range.low);
    const double margin = length > 1e-12 * size ? part * length : (size > 0 ? 0.01 * size : 1);
    return (TslRange){range.low - margin, range.high + margin};
}
