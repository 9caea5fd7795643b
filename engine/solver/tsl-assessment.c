#include "solver/tsl-assessment.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "core/tsl-assignment.h"
#include "core/tsl-matrix.h"
#include "diagnostics/tsl-structure.h"
#include "selection/tsl-underdetermined.h"

#define REFITTING_STEPS ((size_t)8)
#define MOST_DRAWS ((size_t)200)

/* Of a source's power, beyond all that chance allows. */
#define CONTRADICTION 0.02

/* The other fits ignore the noise, which turns them by up to its share of a source's power. This is
 * the square of that share among the values that they see. A model may take texture for noise, but
 * white noise shows in the steps too. */
static double allow_on_values(const TslPlanes *sample, const TslModel *model,
                              const double *unmixing)
{
    const size_t n = model->n_sources;
    g_autofree double *noise = tsl_model_noise_covariance(model);
    g_autoptr(TslPlanes) sources = tsl_planes_transform(sample, n, n, unmixing);
    double largest = 0;

    for (size_t j = 0; j < n; j++) {
        const double *row = unmixing + j * n;
        double share = 0;

        for (size_t a = 0; a < n; a++)
            share += row[a] * cblas_ddot((int)n, noise + a * model->n_dims, 1, row, 1);
        largest = fmax(largest, fmin(share, tsl_measure_roughness(sources, j)));
    }
    return largest * largest;
}

/* The same in the prior's own domain. */
static double allow_in_domain(const TslModel *model)
{
    g_autofree double *noise = tsl_model_source_noise(model);
    double largest = 0;

    for (size_t j = 0; j < model->n_sources; j++) {
        const double power = tsl_source_power(&model->sources[j]);

        largest = fmax(largest, noise[j] / (noise[j] + (power > 0 ? power : 1)));
    }
    return largest * largest;
}

/* For each source, shares of its power. They are medians, since a half may fail where the whole
 * does not. */
typedef struct {
    double from_whole[TSL_MAX_SOURCES], between[TSL_MAX_SOURCES];
    double allowance; /* for the noise in the values */
} Distances;

/* `confusion` may be NULL. */
static Distances measure_distances(const TslResolution *resolved, const TslModel *model,
                                   double *confusion)
{
    const TslHalves *halves = &resolved->replicas.halves;
    const size_t n = halves->n_sources;
    const size_t n_fits = 2 * halves->n_splits;
    g_autofree double *unmixing = tsl_matrix_new(n, n);
    g_autofree double *correlations = tsl_matrix_new(n, n);
    double from_whole[2 * TSL_MAX_SPLITS][TSL_MAX_SOURCES];
    double between[2 * TSL_MAX_SPLITS][TSL_MAX_SOURCES];
    Distances distances = {0};

    tsl_unit_unmixing(model, unmixing);
    for (size_t fit = 0; fit < n_fits; fit++) {
        const double *half = halves->unmixings + fit * n * n;
        double from_other[TSL_MAX_SOURCES];
        size_t matches[TSL_MAX_SOURCES];

        tsl_compare_unmixings(n, unmixing, half, from_whole[fit], matches);
        tsl_compare_unmixings(n, half, halves->unmixings + (fit ^ 1) * n * n, from_other, NULL);
        tsl_matrix_multiply(TSL_ABT, n, n, n, unmixing, half, correlations);
        for (size_t j = 0; j < n; j++) {
            between[fit][j] = from_other[matches[j]];
            for (size_t k = 0; confusion && k < n; k++)
                confusion[j * n + k] += pow(correlations[j * n + matches[k]], 2) / (double)n_fits;
        }
    }

    distances.allowance = allow_on_values(resolved->sample, model, unmixing);

    const double bias =
        fmax(distances.allowance, tsl_prior_has_means(&model->prior) ? 0 : allow_in_domain(model));
    for (size_t j = 0; j < n; j++) {
        distances.from_whole[j] =
            gsl_stats_median(&from_whole[0][j], TSL_MAX_SOURCES, n_fits) - bias;
        distances.between[j] = gsl_stats_median(&between[0][j], TSL_MAX_SOURCES, n_fits);
    }
    return distances;
}

/* How much further each source is from the referee's than the halves' are, in their median. */
static void side_with_halves(const TslReplicas *replicas, const double *unmixing, double *excess)
{
    const size_t n = replicas->halves.n_sources;
    const size_t n_fits = 2 * replicas->halves.n_splits;
    double from_halves[2 * TSL_MAX_SPLITS][TSL_MAX_SOURCES];
    size_t matches[TSL_MAX_SOURCES];

    tsl_compare_unmixings(n, unmixing, replicas->referee.unmixing, excess, matches);
    for (size_t fit = 0; fit < n_fits; fit++)
        tsl_compare_unmixings(n, replicas->referee.unmixing,
                              replicas->halves.unmixings + fit * n * n, from_halves[fit], NULL);
    for (size_t j = 0; j < n; j++)
        excess[j] -= gsl_stats_median(&from_halves[0][matches[j]], TSL_MAX_SOURCES, n_fits);
}

/* The referee may object by itself. Or it may take the side of the halves, from which a fit to all
 * the data should differ less than they do from each other. */
static void find_objections(const TslResolution *resolved, const TslModel *model,
                            const Distances *distances, double *objections)
{
    const TslReplicas *replicas = &resolved->replicas;
    const size_t n = model->n_sources;
    g_autofree double *unmixing = tsl_matrix_new(n, n);
    double excess[TSL_MAX_SOURCES];

    tsl_unit_unmixing(model, unmixing);
    tsl_referee_object(&replicas->referee, unmixing, objections);
    side_with_halves(replicas, unmixing, excess);
    for (size_t j = 0; j < n; j++)
        objections[j] = fmax(objections[j] - distances->allowance,
                             fmin(distances->from_whole[j] - distances->between[j], excess[j]));
}

bool tsl_is_contradicted(const TslResolution *resolved, const TslModel *model)
{
    double objections[TSL_MAX_SOURCES];

    if (!resolved->replicas.referee.unmixing)
        return false;

    const Distances distances = measure_distances(resolved, model, NULL);
    find_objections(resolved, model, &distances, objections);
    return gsl_stats_max(objections, 1, model->n_sources) > CONTRADICTION;
}

/* A half differs from the whole by about the whole's own error. The whole may have ended somewhere
 * else than the halves; or the halves, which share its data, may lean its way by chance. So the
 * worst of the comparisons counts. */
static void compare_with_replicas(const TslResolution *resolved, const TslModel *model,
                                  TslAssessment *assessment)
{
    const Distances distances = measure_distances(resolved, model, assessment->confusion);
    double objections[TSL_MAX_SOURCES] = {0};

    if (resolved->replicas.referee.unmixing)
        find_objections(resolved, model, &distances, objections);
    for (size_t j = 0; j < model->n_sources; j++) {
        assessment->errors[j] =
            fmax(fmax(distances.from_whole[j], distances.between[j] / 4), objections[j]);
        assessment->is_contradicted[j] = objections[j] > CONTRADICTION;
    }
}

/* Adds `weight` times the squared sine between each column of `a` and its match in `b`. */
static void add_turns(const TslModel *a, const TslModel *b, double weight, double *turns)
{
    const size_t n = a->n_sources;
    g_autofree double *cosines = tsl_matrix_new(n, n);
    size_t matches[TSL_MAX_SOURCES];

    tsl_match_columns(a->n_dims, n, a->mixing, b->mixing, cosines, matches);
    for (size_t j = 0; j < n; j++)
        turns[j] += weight * fmax(1 - pow(cosines[j * n + matches[j]], 2), 1e-9);
}

/* Goes on from the model on halves of the sample, with the sources together. Fills in how far that
 * turns each column, and returns the mean turn between the halves. */
static double refit(const TslTrialData *data, const TslModel *model, const TslSettings *settings,
                    size_t n_splits, double *turns)
{
    const bool borrows = model->n_sources > model->n_dims && !tsl_prior_has_classes(&model->prior);
    const TslSettings own = borrows ? tsl_lending_settings(settings) : *settings;
    g_auto(TslMultistart) whole = tsl_multistart_make(data, &own);
    g_autoptr(TslModel) first = tsl_model_copy(model);
    TslEntry entries[2 * TSL_MAX_SPLITS];
    double between[TSL_MAX_SOURCES] = {0};

    if (borrows) {
        tsl_underdetermined_starts(&whole, model, false, &whole.settings, NULL);
        tsl_model_assign(first, whole.best.fitted);
    }
    tsl_initialise_prior(whole.sample, TSL_PLANES_PLAIN, &whole.prior, own.n_classes, first);
#pragma omp parallel for schedule(dynamic)
    for (size_t fit = 0; fit < 2 * n_splits; fit++) {
        TslMultistart half = whole;
        g_autoptr(TslPlanes) planes = tsl_deal_half(data->values, &whole.prior, fit / 2, fit % 2);

        half.sample = planes;

        entries[fit] = tsl_multistart_try(&half, first, NULL, REFITTING_STEPS);
    }
    for (size_t fit = 0; fit < 2 * n_splits; fit++) {
        add_turns(model, entries[fit].fitted, 0.5 / (double)n_splits, turns);
        add_turns(entries[fit].fitted, entries[fit ^ 1].fitted, 0.5 / (double)n_splits, between);
    }
    for (size_t fit = 0; fit < 2 * n_splits; fit++) {
        tsl_model_free(entries[fit].first);
        tsl_model_free(entries[fit].fitted);
    }
    return cblas_dasum((int)model->n_sources, between, 1);
}

static double compare_with_draws(const TslTrialData *data, const TslModel *model,
                                 const TslSettings *settings, const GPtrArray *draws)
{
    const size_t count = MIN(draws->len, MOST_DRAWS);
    const double share =
        (double)data->values->n_observed / (double)data->whitening->channels->n_observed;
    double turns[TSL_MAX_SOURCES] = {0};
    const double between = refit(data, model, settings, TSL_MAX_SPLITS, turns);

    memset(turns, 0, sizeof turns);
    for (size_t i = 0; i < count; i++)
        add_turns(model, draws->pdata[i * draws->len / count], 1 / (double)count, turns);
    return share * between / 4 / cblas_dasum((int)model->n_sources, turns, 1);
}

static void examine_sources(const TslResolution *resolved, const TslModel *model,
                            const double *unmixing, TslAssessment *assessment)
{
    const size_t n = assessment->n_sources;
    g_autoptr(TslPlanes) steps = tsl_dependence_sample(resolved->sample);
    g_autoptr(TslPlanes) sources = tsl_planes_transform(resolved->sample, n, n, unmixing);
    g_autofree double *noise = tsl_model_source_noise(model);

    assessment->dependence = tsl_measure_dependence(steps, n, unmixing);
    /* Unmixing gives the sources noise in common. */
    for (size_t i = 0; i < n * n; i++) {
        double *correlation = assessment->dependence + TSL_DEPENDENCE_CORRELATION * n * n + i;

        *correlation = fmax(*correlation - sqrt(noise[i / n] / (1 + noise[i / n]) * noise[i % n] /
                                                (1 + noise[i % n])),
                            0);
    }

#pragma omp parallel for
    for (size_t j = 0; j < n; j++)
        assessment->looks_like_noise[j] = tsl_looks_like_noise(sources, j);
}

TslAssessment *tsl_assess(const TslResolution *resolved, const TslModel *model,
                          const TslSettings *settings, const GPtrArray *draws,
                          GCancellable *cancellable)
{
    const size_t n = model->n_sources;
    const TslTrialData data = {resolved->whitening, resolved->sample, cancellable, .trace = NULL};
    TslAssessment *assessment = g_new0(TslAssessment, 1);

    assessment->n_sources = n;
    assessment->confusion = tsl_matrix_new(n, n);
    if (resolved->replicas.halves.n_splits > 0) {
        g_autofree double *unmixing = tsl_matrix_new(n, n);

        tsl_unit_unmixing(model, unmixing);
        compare_with_replicas(resolved, model, assessment);
        examine_sources(resolved, model, unmixing, assessment);
    } else {
        bool is_all_noise = true;

        refit(&data, model, settings, 1, assessment->errors);
        for (size_t a = 0; a < model->n_dims; a++)
            is_all_noise &= tsl_looks_like_noise(resolved->sample, a);
        for (size_t j = 0; j < n; j++)
            assessment->looks_like_noise[j] = is_all_noise;
    }
    /* The seams of a half would be impossible steps for a walk. */
    if (draws->len > 0 && model->n_dims > 1 && !model->sources[0].is_walk)
        assessment->excess_variance = compare_with_draws(&data, model, settings, draws);
    return assessment;
}

void tsl_assessment_free(TslAssessment *assessment)
{
    g_free(assessment->confusion);
    g_free(assessment->dependence);
    g_free(assessment);
}

double tsl_assessment_dependence(const TslAssessment *assessment, TslDependence kind, size_t source,
                                 size_t *partner)
{
    const size_t n = assessment->n_sources;

    *partner = source;
    if (!assessment->dependence)
        return NAN;

    const double *row = assessment->dependence + (kind * n + source) * n;
    *partner = cblas_idamax((int)n, row, 1);
    return row[*partner];
}
