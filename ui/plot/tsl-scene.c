#include "plot/tsl-scene.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define CONTRAST_SAMPLES 16384

/* The share of an image's pixels that may saturate at each end. A signal keeps its peaks. */
#define IMAGE_TAIL 0.005

static TslRange measure_source(const TslResult *result, size_t source)
{
    const TslGrid grid = result->dataset->grid;
    const size_t step = tsl_sampling_step(grid, CONTRAST_SAMPLES);
    const float *values = result->sources[source].values;
    g_autofree double *sample = g_new(double, CONTRAST_SAMPLES);
    size_t n = 0;

    for (size_t site = 0; site < tsl_grid_sites(grid); site += step)
        if (isfinite(values[site]))
            sample[n++] = (double)values[site];
    if (n == 0)
        return (TslRange){-1, 1};

    const size_t tail = grid.kind == TSL_KIND_IMAGE ? (size_t)(IMAGE_TAIL * (double)n) : 0;
    const double low = gsl_stats_select(sample, 1, n, tail);
    const double high = gsl_stats_select(sample, 1, n, n - 1 - tail);
    return tsl_range_pad((TslRange){low, high}, 0.04);
}

static bool has_labels(const TslSnapshot *snapshot)
{
    return snapshot->result->sources[0].labels != NULL;
}

static void fit_contrast(TslScene *scene)
{
    const bool starting =
        !has_labels(scene->snapshot) && scene->snapshot->state != TSL_RUN_FINISHED;

    for (size_t source = 0; source < tsl_scene_estimate(scene)->n_sources; source++) {
        const TslRange range = measure_source(tsl_scene_result(scene), source);
        const double reach = fmax(-range.low, range.high);

        /* While a source is still turning, its long tail may end up on either side. */
        scene->view.source_ranges[source] = starting ? (TslRange){-reach, reach} : range;
    }
}

TslScene *tsl_scene_new(TslSnapshot *snapshot)
{
    TslScene *scene = g_new(TslScene, 1);

    scene->snapshot = tsl_snapshot_ref(snapshot);
    scene->view = (TslView){
        .zoom = 1,
        .centre = {0.5, 0.5},
        .scatter_channels = {0, MIN(1, snapshot->result->dataset->n_data - 1)},
    };
    fit_contrast(scene);
    return scene;
}

TslScene *tsl_scene_copy(const TslScene *scene)
{
    tsl_snapshot_ref(scene->snapshot);
    return g_memdup2(scene, sizeof *scene);
}

void tsl_scene_free(TslScene *scene)
{
    tsl_snapshot_unref(scene->snapshot);
    g_free(scene);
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
        has_labels(snapshot) != has_labels(earlier) || snapshot->state == TSL_RUN_FINISHED)
        fit_contrast(scene);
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
