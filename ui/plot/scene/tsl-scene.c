#include "plot/scene/tsl-scene.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "rebuild/tsl-ink.h"
#include "rebuild/tsl-rebuild.h"
#include "run/tsl-snapshot.h"

#define CONTRAST_SAMPLES ((size_t)16384)

/* The share of a coloured map that may saturate at each end. */
#define MAP_TAIL 0.002
/* A logarithmic scale spans at most this many powers of ten. */
#define MOST_DECADES 6

struct TslLandscapeCache {
    GMutex lock;
    TslLandscape *latest;
};

/* The main thread measures them all at once. */
static size_t count_samples(size_t n_planes)
{
    return MIN(CONTRAST_SAMPLES, 4 * CONTRAST_SAMPLES / n_planes);
}

/* A signal keeps its peaks, and a made-up picture its levels. */
static TslContrast measure_source(const TslResult *result, size_t source)
{
    const TslGrid grid = result->dataset->grid;
    const size_t n_wanted = count_samples(result->estimate->n_sources);
    const float *values = result->sources[source].values;
    const TslContrast contrast =
        grid.kind == TSL_KIND_IMAGE
            ? tsl_measure_contrast(grid, values, n_wanted)
            : (TslContrast){
                  .range = tsl_measure_range(
                      grid, values,
                      tsl_grid_sites(grid) <= CONTRAST_SAMPLES ? CONTRAST_SAMPLES : n_wanted, 0)};
    const bool is_dark = contrast.is_dark && !result->dataset->truth;
    const bool is_amount = result->plan->prior.law == TSL_LAW_NON_NEGATIVE &&
                           contrast.range.low >= 0 && contrast.range.high > 0;

    if (is_amount && result->settings.amounts == TSL_AMOUNTS_FRACTIONS &&
        !result->estimate->step.is_start)
        return (TslContrast){.range = {0, 1}};
    if (is_amount && result->settings.takes_density)
        return (TslContrast){.range = {0, contrast.range.high}};
    return (TslContrast){tsl_range_pad(contrast.range, is_dark ? 0 : 0.04), is_dark};
}

GArray *tsl_measure_channels(const TslDataset *dataset)
{
    GArray *contrasts = g_array_new(FALSE, FALSE, sizeof(TslContrast));

    for (size_t row = 0; row < dataset->n_data && dataset->grid.kind == TSL_KIND_IMAGE; row++) {
        const TslContrast contrast =
            tsl_measure_contrast(dataset->grid, dataset->data[row]->values,
                                 MAX(count_samples(dataset->n_data), CONTRAST_SAMPLES / 8));
        g_array_append_val(contrasts, contrast);
    }
    return contrasts;
}

static void include_map(TslRange *range, TslGrid grid, const float *values, size_t n_maps)
{
    const TslRange own = tsl_measure_range(grid, values, CONTRAST_SAMPLES / n_maps, MAP_TAIL);

    *range = (TslRange){fmin(range->low, own.low), fmax(range->high, own.high)};
}

TslRange tsl_whole_decades(TslRange range)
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
    const TslResult *result = tsl_scene_amounts(scene);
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
    scene->view.variance_range = tsl_whole_decades(variances);
    scene->view.power_range = tsl_whole_decades(powers);
    scene->view.deviation_range = (TslRange){0, unit * ceil(most / unit)};
}

static void fit_contrast(TslScene *scene)
{
    const bool starting = !tsl_step_has_prior(&tsl_scene_estimate(scene)->step) &&
                          tsl_scene_prior(scene).law != TSL_LAW_NON_NEGATIVE;

    for (size_t source = 0; source < tsl_scene_estimate(scene)->n_sources; source++) {
        const TslContrast contrast = measure_source(tsl_scene_amounts(scene), source);
        const TslRange range = contrast.range;
        const double reach = fmax(-range.low, range.high);

        /* While a source is still turning, its long tail may end up on either side. */
        scene->view.source_ranges[source] = starting ? (TslRange){-reach, reach} : range;
        scene->view.is_dark[source] = contrast.is_dark && !starting;
    }
}

TslScene *tsl_scene_new(TslSnapshot *snapshot)
{
    g_autoptr(GArray) contrasts = tsl_measure_channels(snapshot->result->dataset);

    return tsl_scene_new_measured(snapshot, contrasts);
}

TslScene *tsl_scene_new_measured(TslSnapshot *snapshot, GArray *contrasts)
{
    TslScene *scene = g_new0(TslScene, 1);

    scene->snapshot = tsl_snapshot_ref(snapshot);
    scene->contrasts = g_array_ref(contrasts);
    scene->events = g_array_ref(snapshot->result->dataset->events);
    scene->landscapes = g_atomic_rc_box_new0(TslLandscapeCache);
    g_mutex_init(&scene->landscapes->lock);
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

TslScene *tsl_scene_rebuild(const TslProject *project, GCancellable *cancellable, GError **error)
{
    const TslResult *result = project->result;
    g_autoptr(TslScene) scene = tsl_scene_of_project(project);
    bool removed[TSL_MAX_SOURCES];
    bool kept[TSL_MAX_SOURCES];
    bool inked[TSL_MAX_SOURCES];
    bool removes = false;
    bool keeps = false;
    bool inks = false;

    for (size_t source = 0; source < result->estimate->n_sources; source++) {
        removes |= removed[source] = project->choices[source].is_removed;
        keeps |= kept[source] = project->choices[source].is_kept;
        inks |= inked[source] = project->choices[source].is_ink;
    }
    if ((removes || inks) &&
        !(scene->rebuilt.cleaned =
              tsl_clean(result, removes ? removed : NULL, inks ? inked : NULL, cancellable, error)))
        return NULL;
    if (keeps && !(scene->rebuilt.kept = tsl_project_sources(result, kept, cancellable, error)))
        return NULL;
    scene->rebuilt.residual = tsl_residual(result, cancellable, error);
    return scene->rebuilt.residual ? g_steal_pointer(&scene) : NULL;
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
    g_atomic_rc_box_acquire(scene->landscapes);
    g_array_ref(scene->contrasts);
    g_array_ref(scene->events);
    return g_memdup2(scene, sizeof *scene);
}

static void cache_clear(gpointer data)
{
    TslLandscapeCache *cache = data;

    g_clear_pointer(&cache->latest, tsl_landscape_unref);
    g_mutex_clear(&cache->lock);
}

TslLandscape *tsl_scene_landscape(const TslScene *scene)
{
    TslLandscapeCache *cache = scene->landscapes;
    const TslResult *result = tsl_scene_result(scene);

    if (!tsl_has_landscape(result))
        return NULL;

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    if (!cache->latest || !tsl_landscape_suits(cache->latest, result)) {
        g_clear_pointer(&cache->latest, tsl_landscape_unref);
        cache->latest = tsl_landscape_new(result);
    }
    return cache->latest ? tsl_landscape_ref(cache->latest) : NULL;
}

void tsl_scene_free(TslScene *scene)
{
    g_atomic_rc_box_release_full(scene->landscapes, cache_clear);
    tsl_snapshot_unref(scene->snapshot);
    g_clear_pointer(&scene->finale, tsl_snapshot_unref);
    g_clear_pointer(&scene->rebuilt.cleaned, tsl_dataset_unref);
    g_clear_pointer(&scene->rebuilt.kept, tsl_dataset_unref);
    g_clear_pointer(&scene->rebuilt.residual, tsl_dataset_unref);
    g_clear_pointer(&scene->powers, g_array_unref);
    g_array_unref(scene->contrasts);
    g_array_unref(scene->events);
    g_free(scene);
}

void tsl_scene_set_events(TslScene *scene, const TslDataset *whole, double first_time)
{
    g_array_unref(scene->events);
    scene->events = g_array_ref(whole->events);
    scene->first_time = first_time;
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

        if (choices[source].is_flipped != scene->choices[source].is_flipped) {
            *range = (TslRange){-range->high, -range->low};
            scene->view.is_dark[source] = false;
        }
        scene->choices[source] = choices[source];
    }
}

void tsl_scene_advance(TslScene *scene, TslSnapshot *snapshot)
{
    g_autoptr(TslSnapshot) earlier = scene->snapshot;
    const TslEstimate *before = earlier->result->estimate;
    const TslEstimate *now = snapshot->result->estimate;

    scene->snapshot = tsl_snapshot_ref(snapshot);
    if (now->n_sources != before->n_sources && scene->view.solo.row >= TSL_ROW_SOURCES)
        scene->view.has_solo = false;
    if (now->n_sources != before->n_sources || now->iteration < before->iteration ||
        tsl_step_has_prior(&now->step) != tsl_step_has_prior(&before->step) ||
        snapshot->result->settings.amounts != earlier->result->settings.amounts ||
        snapshot->state == TSL_RUN_FINISHED)
        fit_contrast(scene);
    fit_maps(scene);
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

double tsl_scene_amount_scale(const TslScene *scene, size_t source)
{
    const TslEstimate *own = tsl_scene_estimate(scene);
    const double length =
        tsl_matrix_column_length(own->n_channels, own->n_sources, own->mixing, source);

    return length > 0
               ? tsl_matrix_column_length(own->n_channels, own->n_sources,
                                          tsl_scene_amounts(scene)->estimate->mixing, source) /
                     length
               : 1;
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
