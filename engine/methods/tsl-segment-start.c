#include "methods/tsl-segment-start.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "inference/tsl-flood.h"
#include "methods/tsl-methods.h"

#define LLOYD_STEPS 10
#define TRIAL_STEPS ((size_t)12)
#define COUNTING_STARTS ((size_t)2)
#define MOST_STARTS ((size_t)16)
#define LEAST_AGREEMENT 0.85

/* In nats a site. Real regions are never Gaussian, so one more class always gains something. */
#define LEAST_CLASS_GAIN 0.25

/* Lowers each site's least squared distance by that to a new centre, whose label the nearer get. */
static void offer(const TslPlanes *points, const double *centre, size_t label, double *distances,
                  uint8_t *labels)
{
    for (size_t site = 0; site < tsl_grid_sites(points->grid); site++) {
        double square = 0;

        for (size_t a = 0; a < points->n_planes; a++) {
            const double gap = (double)tsl_plane(points, a)[site] - centre[a];

            square += gap * gap;
        }
        if (tsl_planes_observes(points, site) && (label == 1 || square < distances[site])) {
            distances[site] = square;
            labels[site] = (uint8_t)label;
        }
    }
}

/* k-means++ (Arthur and Vassilvitskii, 2007). Newly allocated labels, from 1. */
static uint8_t *cluster(const TslPlanes *points, size_t n_classes, gsl_rng *random)
{
    const size_t n_sites = tsl_grid_sites(points->grid);
    g_autofree double *distances = tsl_matrix_new(n_sites, 1);
    uint8_t *labels = g_new0(uint8_t, n_sites);

    for (size_t k = 0; k < n_classes; k++) {
        double centre[TSL_MAX_CORRELATED] = {0};
        double total = 0;

        for (size_t site = 0; site < n_sites; site++) {
            const double weight = tsl_planes_observes(points, site) ? distances[site] + 1e-12 : 0;
            const bool is_taken = gsl_rng_uniform(random) * (total += weight) < weight;

            for (size_t a = 0; is_taken && a < points->n_planes; a++)
                centre[a] = (double)tsl_plane(points, a)[site];
        }
        offer(points, centre, k + 1, distances, labels);
    }
    for (int step = 0; step < LLOYD_STEPS; step++) {
        g_autoptr(TslClassSums) sums = tsl_segment_sum_labelled(points, labels, n_classes);

        for (size_t k = 0; k < n_classes; k++)
            offer(points, sums->means + k * points->n_planes, k + 1, distances, labels);
    }
    return labels;
}

/* Each source counts by a power of its strength in the channels: 0 makes all alike. */
static TslPlanes *weigh_sources(const TslPlanes *sources, const TslModel *model, double power)
{
    const size_t m = model->whitening->n_channels;
    const size_t n = model->n_sources;
    g_autofree double *columns = tsl_matrix_new(m, n);
    g_autofree double *scales = tsl_matrix_new(n, n);

    tsl_matrix_multiply(TSL_AB, m, model->n_dims, n, model->whitening->lifting, model->mixing,
                        columns);
    for (size_t j = 0; j < n; j++)
        scales[j * n + j] = pow(tsl_matrix_column_length(m, n, columns, j), power);

    return tsl_planes_transform(sources, n, n, scales);
}

static void begin_classes(const TslClassSums *sums, TslModel *model)
{
    tsl_segment_fit(sums, model);
    for (size_t j = 0; j < model->n_sources; j++)
        for (size_t k = 0; k < sums->n_joint; k++)
            model->sources[j].weight[k] = 1 / (double)sums->n_joint;
}

/* A short stroke seldom meets all that its region holds, so it is first let grow to the region's
 * edges. Where a class has many regions, that takes in foreign ones, which the classes betray. */
void tsl_start_from_strokes(const TslPlanes *sources, const uint8_t *held,
                            const TslClassSums *painted, TslModel *model)
{
    g_autofree uint8_t *labels = NULL;
    g_autoptr(TslPlanes) few = tsl_thin_painted(sources, held, TSL_TRIAL_SITES, &labels);
    g_autoptr(TslPlanes) points = weigh_sources(few, model, 1);

    tsl_flood(points, labels);

    g_autoptr(TslClassSums) grown = tsl_segment_sum_labelled(few, labels, painted->n_joint);
    begin_classes(grown, model);
    if (!(gsl_stats_min(grown->counts, 1, grown->n_joint) > 0) ||
        tsl_segment_agreement(model, few, labels) < LEAST_AGREEMENT)
        begin_classes(painted, model);
}

static double try_start(TslPlanes *sample, const TslSettings *settings, size_t start,
                        TslModel *model, GCancellable *cancellable)
{
    static const double powers[] = {0.5, 1, 0.5, 0};
    const size_t n = model->n_sources;
    const size_t n_classes = (size_t)settings->n_classes[0];
    g_autofree double *unmixing = tsl_model_unmixing(model);
    g_autoptr(gsl_rng) random = tsl_random_new((unsigned long)settings->seed, start);
    g_autoptr(TslPlanes) sources = tsl_planes_transform(sample, n, model->n_dims, unmixing);
    g_autoptr(TslPlanes) weighed =
        weigh_sources(sources, model, powers[start % G_N_ELEMENTS(powers)]);
    g_autoptr(TslPlanes) points = tsl_planes_smooth(weighed, model->prior.ties_neighbours);
    g_autofree uint8_t *labels = cluster(points, n_classes, random);
    g_autoptr(TslClassSums) sums = tsl_segment_sum_labelled(sources, labels, n_classes);

    begin_classes(sums, model);

    g_autoptr(TslHidden) hidden =
        tsl_hidden_new(&tsl_segments, sample, model, settings, 0, cancellable);
    return tsl_hidden_ascend(hidden, TRIAL_STEPS).objective;
}

double tsl_start_segments(TslPlanes *planes, const TslSettings *settings, size_t n_classes,
                          size_t n_starts, TslModel *model, GCancellable *cancellable)
{
    g_autoptr(TslPlanes) sample = tsl_planes_sample(planes, TSL_TRIAL_SITES);
    TslSettings own = *settings;
    TslModel *models[MOST_STARTS];
    double objectives[MOST_STARTS] = {0};
    size_t best = 0;

    n_starts = CLAMP(n_starts, 1, MOST_STARTS);
    own.estimator = TSL_ESTIMATOR_VB;
    own.n_classes[0] = (int)n_classes;
    own.painting = NULL;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < n_starts; i++) {
        models[i] = tsl_model_copy(model);
        objectives[i] = try_start(sample, &own, i, models[i], cancellable);
    }
    for (size_t i = 0; i < n_starts; i++) {
        best = objectives[i] > objectives[best] ? i : best;
        if (best == i)
            tsl_model_assign(model, models[i]);
        tsl_model_free(models[i]);
    }
    return objectives[best];
}

size_t tsl_count_segments(const TslTrialData *data, const TslSettings *settings, GArray *trials)
{
    const TslPriorParts prior = tsl_prior_parts(settings);
    const size_t first = trials->len;
    size_t count = 0;
    double best = -HUGE_VAL;

    for (size_t k = 2; k <= TSL_MAX_CLASSES && (count == 0 || k <= count + 2); k++) {
        g_autoptr(TslModel) model = tsl_model_new(data->whitening, (size_t)settings->n_sources);

        tsl_initialise_prior(data->values, TSL_PLANES_PLAIN, &prior, NULL, model);

        const double objective = tsl_start_segments(data->values, settings, k, COUNTING_STARTS,
                                                    model, data->cancellable);
        const TslTrial trial = {TSL_SETTING_CLASSES, TSL_ALL_SOURCES, (double)k, TSL_DOMAIN_VALUES,
                                .score = objective - LEAST_CLASS_GAIN * (double)k};

        g_array_append_val(trials, trial);
        if (count == 0 || trial.score > best) {
            best = trial.score;
            count = k;
        }
    }
    g_array_index(trials, TslTrial, first + count - 2).is_chosen = true;
    return count;
}
