#include "diagnostics/tsl-halves.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "core/tsl-assignment.h"
#include "core/tsl-brake.h"
#include "core/tsl-matrix.h"
#include "domains/tsl-domain.h"
#include "methods/tsl-first-guess.h"

#define STEPS ((size_t)20)
#define CLASSES 4
#define FIRST_STREAM ((size_t)100)

/* Runs must be long, since neighbours are not independent; and several, since a source may be on
 * for only a part of the record. */
#define RUNS_IN_HALF ((size_t)4)

/* Single precision tells no finer. */
#define LEAST_UNEXPLAINED 1e-9

static TslPlanes *deal(const TslPlanes *planes, size_t run, size_t half)
{
    const TslGrid whole = planes->grid;

    const size_t n_runs = MAX(whole.width / 2 / run, 1);
    const TslGrid grid = {whole.kind, whole.height, n_runs * run, whole.slices};
    TslPlanes *dealt = tsl_planes_new(grid, planes->n_planes);
    uint8_t *missing = planes->missing ? g_new(uint8_t, tsl_grid_sites(grid)) : NULL;

    for (size_t to = 0; to < tsl_grid_sites(grid); to += run) {
        const size_t column = MIN(2 * (to % grid.width) + half * run, whole.width - run);
        const size_t from = to / grid.width * whole.width + column;

        for (size_t p = 0; p < planes->n_planes; p++)
            memcpy(tsl_plane(dealt, p) + to, tsl_plane(planes, p) + from, run * sizeof(float));
        if (missing)
            memcpy(missing + to, planes->missing + from, run);
    }

    tsl_planes_take_missing(dealt, missing);
    return dealt;
}

static size_t long_run(const TslPlanes *planes, size_t split)
{
    return MAX(planes->grid.width / 2 / (RUNS_IN_HALF + 3 * split), 1);
}

TslPlanes *tsl_deal_half(TslPlanes *sample, const TslPriorParts *prior, size_t split, size_t half)
{
    const bool has_filter = tsl_prior_has_filter(prior);

    /* Every frequency of a picture holds all of its shapes, so it is dealt first. */
    if (has_filter && sample->grid.kind == TSL_KIND_IMAGE) {
        g_autoptr(TslPlanes) dealt = deal(sample, long_run(sample, split), half);

        return tsl_domain_enter(prior, dealt, NULL);
    }

    /* Seams would blur a signal's spectrum, of which each half needs the whole range. */
    g_autoptr(TslPlanes) planes = tsl_domain_enter(prior, sample, NULL);
    return deal(planes,
                has_filter ? CLAMP(planes->grid.width / 2, 1, split + 1) : long_run(planes, split),
                half);
}

TslHalves tsl_halves_make(size_t n_sources)
{
    return (TslHalves){n_sources,
                       .unmixings = tsl_matrix_new(2 * TSL_MAX_SPLITS * n_sources, n_sources)};
}

TslReplication tsl_replication_make(const TslSettings *settings, size_t n_sources,
                                    const TslHalves *rough)
{
    const TslPriorParts prior = tsl_prior_parts(settings);
    TslReplication replication = {*settings, rough, tsl_halves_make(n_sources)};

    /* Shared labels and tied values would need the sources together. */
    replication.settings.shares_labels = replication.settings.is_textbook = false;
    if (prior.law != TSL_LAW_NONE && !prior.takes_potential)
        replication.settings.estimator = TSL_ESTIMATOR_VB;
    /* Which component will be which source is not known, so all get the same. */
    tsl_settings_set(&replication.settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES,
                     settings->n_classes[0] == 1 ? 1 : CLASSES);
    tsl_settings_set(&replication.settings, TSL_SETTING_ALPHA, TSL_ALL_SOURCES, TSL_AUTO);
    return replication;
}

void tsl_replication_clear(TslReplication *replication)
{

    g_clear_pointer(&replication->halves.unmixings, g_free);
}

void tsl_unit_unmixing(const TslModel *model, double *unmixing)
{
    const size_t n = model->n_sources;

    tsl_matrix_pseudo_inverse(n, n, model->mixing, unmixing);
    tsl_matrix_normalise_rows(n, n, unmixing);
}

/* FastICA's mixing matrix, from a random one. */
static void find_start(const TslTrialData *data, const TslReplication *replication, size_t index,
                       double *mixing)
{
    const TslPriorParts prior = tsl_prior_parts(&replication->settings);
    const size_t n = replication->halves.n_sources;
    g_autoptr(TslPlanes) planes = tsl_deal_half(data->values, &prior, index / 2, index % 2);
    g_autoptr(TslModel) model = tsl_model_new(data->whitening, n);
    g_autoptr(gsl_rng) random =
        tsl_random_new((unsigned long)replication->settings.seed, FIRST_STREAM + index);

    for (size_t i = 0; i < n * n; i++)
        model->mixing[i] = gsl_ran_gaussian_ziggurat(random, 1);
    tsl_trial_ica(planes, model, NULL, data->cancellable);
    memcpy(mixing, model->mixing, n * n * sizeof *mixing);
}

static bool needs_start(const TslReplication *replication, size_t index)
{
    return !replication->rough && index >= 2 * replication->halves.n_splits;
}

/* FastICA knows nothing of a law, so all priors on one domain take the start of the first. */
static size_t find_first_alike(TslReplication *const *replications, size_t own, size_t index)
{
    const TslPriorParts prior = tsl_prior_parts(&replications[own]->settings);

    for (size_t i = 0; i < own; i++) {
        const TslPriorParts other = tsl_prior_parts(&replications[i]->settings);

        if (needs_start(replications[i], index) && other.domain == prior.domain &&
            other.hop == prior.hop)
            return i;
    }
    return own;
}

/* Returns the objective. */
static double fit_half(const TslTrialData *data, const TslReplication *replication, size_t index,
                       const double *start)
{
    const TslSettings *settings = &replication->settings;
    const TslPriorParts prior = tsl_prior_parts(settings);
    const size_t n = replication->halves.n_sources;
    double *unmixing = replication->halves.unmixings + index * n * n;
    g_autoptr(TslPlanes) planes = tsl_deal_half(data->values, &prior, index / 2, index % 2);
    g_autoptr(TslModel) model = tsl_model_new(data->whitening, n);
    double objective = 0;

    if (replication->rough)
        tsl_model_set_unmixing(model, replication->rough->unmixings +
                                          index % (2 * replication->rough->n_splits) * n * n);
    else
        memcpy(model->mixing, start, n * n * sizeof *start);
    if (prior.law != TSL_LAW_NONE) {
        tsl_initialise_prior(planes, TSL_PLANES_PLAIN, &prior, settings->n_classes, model);

        g_autoptr(TslHidden) hidden =
            tsl_hidden_new(&tsl_noiseless_ica, planes, model, settings, 0, data->cancellable);
        objective = tsl_hidden_ascend(hidden, STEPS).objective;
    }
    tsl_unit_unmixing(model, unmixing);
    return objective / (double)n;
}

void tsl_replicate(const TslTrialData *data, TslReplication *const *replications, size_t count,
                   size_t n_splits)
{
    const size_t n_fits = 2 * n_splits;
    const size_t size =
        count > 0 ? replications[0]->halves.n_sources * replications[0]->halves.n_sources : 0;
    g_autofree double *starts = tsl_matrix_new(count * n_fits, size);
    g_autofree double *objectives = tsl_matrix_new(count, n_fits);

#pragma omp parallel for schedule(dynamic)
    for (size_t task = 0; task < count * n_fits; task++) {
        const size_t own = task / n_fits;
        const size_t index = task % n_fits;

        if (needs_start(replications[own], index) &&
            find_first_alike(replications, own, index) == own && !tsl_must_stop(data->cancellable))
            find_start(data, replications[own], index, starts + task * size);
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t task = 0; task < count * n_fits; task++) {
        const TslReplication *replication = replications[task / n_fits];
        const size_t index = task % n_fits;
        const size_t lender = find_first_alike(replications, task / n_fits, index);

        objectives[task] =
            index < 2 * replication->halves.n_splits || tsl_must_stop(data->cancellable)
                ? replication->halves.objective
                : fit_half(data, replication, index, starts + (lender * n_fits + index) * size);
    }
    for (size_t i = 0; i < count; i++) {
        replications[i]->halves.n_splits = MAX(replications[i]->halves.n_splits, n_splits);

        replications[i]->halves.objective = gsl_stats_mean(objectives + i * n_fits, 1, n_fits);
    }
}

void tsl_compare_unmixings(size_t n, const double *a, const double *b, double *unexplained,
                           size_t *matches)
{
    g_autofree double *correlations = tsl_matrix_new(n, n);
    size_t rows[TSL_MAX_SOURCES];

    /* x is white, so the cosine of two rows is the correlation of their sources. */
    tsl_matrix_multiply(TSL_ABT, n, n, n, a, b, correlations);
    tsl_assign(n, correlations, rows);
    for (size_t j = 0; j < n; j++) {
        const double left = 1 - pow(correlations[j * n + rows[j]], 2);

        unexplained[j] = isfinite(left) ? fmax(left, LEAST_UNEXPLAINED) : 1;
        if (matches)
            matches[j] = rows[j];
    }
}

double tsl_halves_disagreement(const TslHalves *halves)
{
    const size_t n = halves->n_sources;
    double unexplained[TSL_MAX_SPLITS * TSL_MAX_SOURCES];

    for (size_t split = 0; split < halves->n_splits; split++) {
        const double *first = halves->unmixings + 2 * split * n * n;

        tsl_compare_unmixings(n, first, first + n * n, unexplained + split * n, NULL);
    }
    return gsl_stats_mean(unexplained, 1, halves->n_splits * n);
}

const double *tsl_halves_centre(const TslHalves *halves)
{
    const size_t n = halves->n_sources;
    const size_t n_fits = 2 * halves->n_splits;
    double distances[2 * TSL_MAX_SPLITS] = {0};

    for (size_t pair = 0; pair < n_fits * n_fits; pair++) {
        double unexplained[TSL_MAX_SOURCES];

        tsl_compare_unmixings(n, halves->unmixings + pair / n_fits * n * n,
                              halves->unmixings + pair % n_fits * n * n, unexplained, NULL);
        distances[pair / n_fits] += cblas_dasum((int)n, unexplained, 1);
    }
    return halves->unmixings + gsl_stats_min_index(distances, 1, n_fits) * n * n;
}
