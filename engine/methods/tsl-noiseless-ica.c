/* Maximum-likelihood ICA with learnt laws, by Picard's method. Given an unmixing matrix, each
 * source is a plane of its own with a law of its own, so the cost grows with the number of sources
 * instead of with their joint classes. Noise is not told from the sources. */
#include "methods/tsl-noiseless-ica.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "inference/tsl-class-table.h"
#include "inference/tsl-label-field.h"
#include "inference/tsl-posterior-output.h"
#include "inference/tsl-relative-lbfgs.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"
#include "priors/tsl-site-law.h"

#define CURVATURE_PERIOD 4
#define MOST_STIFFNESS 1e6

/* Of a source's power. */
#define VALLEY_FLOOR 0.2F

/* In nats a site. A law that has just gained more has left the earlier curvatures behind. */
#define RESHAPING_GAIN 0.01

/* The sources are linear, so the laws only serve the unmixing matrix. Classes that overlap creep on
 * long after it has come to rest, so what they gain counts for this much. */
#define LAW_WEIGHT 0.04

/* Treating the sources together costs about the fourth power of the dimensions. */
#define CHEAP_JOINT_DIMS 10

/* Of the mean square score, which is 1 for a Gaussian source. */
#define LEAST_SHARPNESS 1.2

typedef struct {
    TslLabelField *labels; /* under a prior with classes */
    size_t n_moves_seen;   /* when those last took the source's values */
    double location;       /* under a prior without */
    double log_density;
    double gain;
    double stiffness; /* its law's curvature, over what the squares of its scores suggest */
} Field;

typedef struct {
    TslPlanes *planes;
    TslPlanes *sources, *scores;
    Field *fields;
    double *unmixing; /* sources x sources, on the first dimensions */
    double *curvatures;
    TslRelativeLbfgs *stepper;
    size_t n_moves;
    bool was_reshaped;
} Fields;

static void unmix(const TslHidden *hidden)
{
    const Fields *state = hidden->state;

    tsl_planes_transform_into(state->planes, hidden->model->n_sources, state->unmixing,
                              state->sources, hidden->cancellable);
}

static void fields_begin(TslHidden *hidden, TslPlanes *planes)
{
    const TslModel *model = hidden->model;
    const size_t n = model->n_sources;
    const TslFieldKind kind = tsl_field_kind(&model->prior, planes->grid);
    Fields *state = hidden->state = g_new(Fields, 1);

    *state = (Fields){
        .planes = tsl_planes_ref(planes),
        .sources = tsl_planes_new_like(planes, n),
        .scores = tsl_planes_new(planes->grid, n),
        .fields = g_new0(Field, n),
        .unmixing = tsl_matrix_new(n, n),
        .curvatures = tsl_matrix_new(n, n),
        .stepper = tsl_relative_lbfgs_new(n),
    };
    memcpy(model->noise, model->whitening->noise, model->whitening->n_channels * sizeof(double));
    tsl_matrix_pseudo_inverse(n, n, model->mixing, state->unmixing);
    unmix(hidden);
    for (size_t j = 0; j < n; j++) {
        state->fields[j].location =
            cblas_ddot((int)n, state->unmixing + j * n, 1, model->offset, 1);
        if (tsl_prior_has_classes(&model->prior))
            state->fields[j].labels =
                tsl_label_field_new(state->sources, j, 1, kind, hidden->cancellable);
    }
    hidden->n_settling = tsl_prior_has_classes(&model->prior) && kind == TSL_FIELD_POTTS;
}

static void fields_end(TslHidden *hidden)
{
    Fields *state = hidden->state;

    for (size_t j = 0; j < state->sources->n_planes; j++)
        g_clear_pointer(&state->fields[j].labels, tsl_label_field_free);
    tsl_planes_unref(state->planes);
    tsl_planes_unref(state->sources);
    tsl_planes_unref(state->scores);
    tsl_relative_lbfgs_free(state->stepper);
    g_free(state->fields);
    g_free(state->unmixing);
    g_free(state->curvatures);
    g_free(state);
}

static TslSweepTotals *sweep(const Fields *state, size_t j, const TslPass *pass)
{
    Field *field = &state->fields[j];

    if (field->n_moves_seen < state->n_moves)
        tsl_label_field_load(field->labels, state->sources, j, pass->cancellable);
    field->n_moves_seen = state->n_moves;
    return tsl_label_field_sweep(field->labels, pass);
}

static void take_scores(void *data, const int32_t *sites, size_t length, const float *outputs)
{
    tsl_scatter(outputs, sites, length, data);
}

/* From each class's sums of 1, f and f^2. Returns about how many nats that gains. */
static double fit_classes(const TslHidden *hidden, const double *sums, TslSourceModel *source)
{
    const TslPriorParts *prior = &hidden->model->prior;
    const TslHyperparameters *hyper = &hidden->settings.hyper;
    double squares[TSL_MAX_CLASSES];
    double all_squares = 0;
    double gain = 0;

    for (size_t k = 0; k < source->n_classes; k++) {
        const double *sum = sums + 3 * k;
        const double mean = tsl_prior_has_means(prior) ? sum[1] / (sum[0] + 1e-3) : 0;
        gain += sum[0] * pow(mean - source->mean[k], 2) / (2 * source->variance[k]);
        source->mean[k] = mean;
        all_squares += squares[k] = fmax(sum[2] - mean * (2 * sum[1] - mean * sum[0]), 0);
    }
    for (size_t k = 0; k < source->n_classes; k++) {
        const double count = prior->has_equal_classes ? hidden->n_sites : sums[3 * k];
        const double scale = 2 * tsl_variance_scale(prior, hyper) +
                             (prior->has_equal_classes ? all_squares : squares[k]);
        const double variance =
            fmax(scale / (2 * hyper->variance_shape + count), tsl_least_variance(prior));
        gain += sums[3 * k] * pow(log(variance / source->variance[k]), 2) / 4;
        source->variance[k] = variance;
    }
    return gain;
}

/* A class that its floor or prior keeps wider than its sites has small scores, but is no less
 * curved for that. */
static double measure_stiffness(const double *sums, const TslSourceModel *source)
{
    double curvature = 0;
    double squares = 1e-30;

    for (size_t k = 0; k < source->n_classes; k++) {
        const double *sum = sums + 3 * k;
        const double mean = source->mean[k];
        const double spread = fmax(sum[2] - mean * (2 * sum[1] - mean * sum[0]), 0);

        curvature += sum[0] / source->variance[k];
        squares += spread / pow(source->variance[k], 2);
    }
    return CLAMP(curvature / squares, 1, MOST_STIFFNESS);
}

static void update_labels(const TslHidden *hidden, size_t j, TslStep step)
{
    const Fields *state = hidden->state;
    TslSourceModel *source = &hidden->model->sources[j];
    Field *field = &state->fields[j];
    g_autoptr(TslClassTable) table = tsl_class_table_new_scalar(source);
    const TslPass pass = {.sweep = {.table = table, .decision = step.decision},
                          .take_outputs = step.learns && !step.moves ? NULL : take_scores,
                          .data = tsl_plane(state->scores, j),
                          .held = tsl_hidden_held(hidden, j),
                          .cancellable = hidden->cancellable};

    g_autofree TslSweepTotals *totals = sweep(state, j, &pass);
    const TslLabelCounts counts = {
        &hidden->model->prior, tsl_label_field_kind(field->labels), totals, 0, 0, hidden->n_sites};
    for (size_t k = 0; k < source->n_classes; k++)
        source->share[k] = totals->sums[3 * k] / hidden->n_sites;
    field->log_density = totals->log_likelihood;
    field->stiffness = measure_stiffness(totals->sums, source);
    field->gain = step.learns ? fit_classes(hidden, totals->sums, source) : 0;
    if (step.learns && !hidden->model->prior.has_equal_classes &&
        (counts.kind == TSL_FIELD_INDEPENDENT || step.decision != TSL_LABELS_BEST))
        field->gain += tsl_label_prior_learn(source, &counts, tsl_hidden_learns_alpha(hidden, j));
}

static bool has_valleys(const TslPriorParts *prior)
{
    return tsl_prior_has_filter(prior) || prior->domain == TSL_DOMAIN_TIME_FREQUENCY;
}

/* The noise that the sources share lies in the valleys of their spectra, where a law would give
 * it the most weight. So each is fitted as if it had white noise of its own, which this returns;
 * NULL under other laws. */
static float *fill_valleys(const TslHidden *hidden, const float *values)
{
    const size_t n_sites = tsl_grid_sites(hidden->grid);

    if (!has_valleys(&hidden->model->prior))
        return NULL;

    const float level = VALLEY_FLOOR * (float)(tsl_dot(n_sites, values, values) / (double)n_sites);
    float *spreads = g_new(float, n_sites);
    for (size_t site = 0; site < n_sites; site++)
        spreads[site] = level;
    return spreads;
}

/* Fills `centred` and `variances`. */
static TslLawFindings apply_law(const TslHidden *hidden, size_t j, bool learns,
                                TslSourceModel *source, float *centred, float *variances)
{
    const Fields *state = hidden->state;
    const float location = (float)state->fields[j].location;
    const TslLawStep step = {&hidden->model->prior,
                             learns,
                             tsl_hidden_learns_alpha(hidden, j),
                             hidden->settings.order == TSL_AUTO,
                             false,
                             NULL,
                             hidden->cancellable};

    for (size_t site = 0; site < tsl_grid_sites(hidden->grid); site++)
        centred[site] = tsl_planes_observes(state->planes, site)
                            ? tsl_plane(state->sources, j)[site] - location
                            : 0;

    g_autofree float *spreads = fill_valleys(hidden, centred);
    return tsl_site_law_update(&step, &(TslSourceMoments){state->planes, centred, spreads}, source,
                               variances);
}

static void update_variances(const TslHidden *hidden, size_t j, TslStep step)
{
    const Fields *state = hidden->state;
    const size_t n_sites = tsl_grid_sites(hidden->grid);
    g_autofree float *variances = g_new(float, n_sites);
    float *scores = tsl_plane(state->scores, j);
    Field *field = &state->fields[j];
    const TslLawFindings findings =
        apply_law(hidden, j, step.learns, &hidden->model->sources[j], scores, variances);
    float pull = 0;
    float precision = 0;
    float floor_weight = 0;

    /* The floor grows with the source. */
    for (size_t site = 0; has_valleys(&hidden->model->prior) && site < n_sites; site++)
        floor_weight += 1 / variances[site];
    floor_weight *= VALLEY_FLOOR / (float)n_sites;
#pragma omp simd reduction(+ : pull, precision)
    for (size_t site = 0; site < n_sites; site++) {
        const float weight = 1 / variances[site] + floor_weight;
        pull += scores[site] *= weight;
        precision += weight;
    }
    field->log_density = findings.log_density;
    field->gain = findings.gain;
    field->stiffness = 1;
    if (step.learns && tsl_prior_has_means(&hidden->model->prior))
        field->location +=
            tsl_site_law_step_share(&hidden->model->prior) * (double)(pull / precision);
}

typedef enum {
    SCORES_BY_SOURCES,
    CURVATURES, /* the scores' slopes by the squared sources */
    SCORES_BY_SCORES,
} Product;

typedef struct {
    const Fields *state;
    Product product;
    bool has_precisions; /* a score is its source times a precision that does not depend on it */
} Correlation;

static void correlate_task(const void *data, size_t span, void *scratch, double *totals)
{
    const Correlation *correlation = data;
    const Fields *state = correlation->state;
    const size_t n = state->sources->n_planes;
    const size_t length = tsl_span_length(state->sources->grid, span);
    TslPlaneView views[] = {
        tsl_planes_view(state->scores, n, span),
        tsl_planes_view(correlation->product == SCORES_BY_SCORES ? state->scores : state->sources,
                        n, span)};

    if (correlation->product == CURVATURES) {
        float *slopes = scratch;
        float *squares = slopes + n * TSL_SCRATCH_STRIDE;

        for (size_t j = 0; j < n; j++) {
            for (size_t i = 0; i < length; i++) {
                const float score = views[0].values[j * views[0].stride + i];
                const float value = views[1].values[j * views[1].stride + i];

                slopes[j * TSL_SCRATCH_STRIDE + i] = correlation->has_precisions
                                                         ? score * value / (value * value + FLT_MIN)
                                                         : score * score;
                squares[j * TSL_SCRATCH_STRIDE + i] = value * value;
            }
        }
        views[0] = (TslPlaneView){slopes, n, TSL_SCRATCH_STRIDE};
        views[1] = (TslPlaneView){squares, n, TSL_SCRATCH_STRIDE};
    }
    tsl_kernels()->correlate(views[0], views[1], length, totals);
}

/* Means over the sites, sources x sources. */
static void correlate(const TslHidden *hidden, Product product, double *means)
{
    const size_t n = hidden->model->n_sources;
    const size_t n_scratch = product == CURVATURES ? 2 * n * TSL_SCRATCH_STRIDE : 0;

    memset(means, 0, n * n * sizeof *means);
    tsl_parallel_run(&(TslTasks){correlate_task,
                                 &(Correlation){hidden->state, product,
                                                tsl_prior_has_filter(&hidden->model->prior)},
                                 tsl_count_spans(hidden->grid), n_scratch * sizeof(float), n * n,
                                 hidden->cancellable},
                     means);
    cblas_dscal((int)(n * n), 1 / hidden->n_sites, means, 1);
}

/* Unmixing gives the sources correlated noise, which shows as a correlation of their scores.
 * Returns the nats a site that it is worth, and takes it out of `gradient`, which may be NULL. */
static double allow_for_noise(const TslHidden *hidden, double *gradient)
{
    const size_t n = hidden->model->n_sources;
    g_autofree double *products = tsl_matrix_new(n, n);
    double log_determinant = 0;
    double independent = 0;

    correlate(hidden, SCORES_BY_SCORES, products);
    for (size_t j = 0; j < n; j++) {
        const double sharpness = products[j * n + j] + 1e-9;
        /* In a nearly Gaussian source, noise cannot be told from the source itself. */
        const double trust = CLAMP(sharpness - LEAST_SHARPNESS, 0, 1);
        independent += log(sharpness);
        for (size_t i = 0; gradient && i < n; i++)
            gradient[i * n + j] -= trust * products[i * n + j] / sharpness;
    }
    return tsl_matrix_cholesky(n, products, &log_determinant) ? (independent - log_determinant) / 2
                                                              : 0;
}

static double move_unmixing(TslHidden *hidden, double objective)
{
    Fields *state = hidden->state;
    const TslPriorParts *prior = &hidden->model->prior;
    const size_t n = hidden->model->n_sources;
    g_autofree double *gradient = tsl_matrix_new(n, n);
    bool is_reshaped = false;

    correlate(hidden, SCORES_BY_SOURCES, gradient);
    if (tsl_prior_has_classes(prior) && prior->ties_neighbours && tsl_prior_has_means(prior))
        objective += allow_for_noise(hidden, gradient);
    for (size_t j = 0; j < n; j++)
        is_reshaped |= state->fields[j].gain > RESHAPING_GAIN * hidden->n_sites;
    if (state->n_moves++ % CURVATURE_PERIOD == 0 || is_reshaped || state->was_reshaped) {
        correlate(hidden, CURVATURES, state->curvatures);
        for (size_t j = 0; j < n; j++)
            cblas_dscal((int)n, state->fields[j].stiffness, state->curvatures + j * n, 1);
    }
    if (state->was_reshaped)
        tsl_relative_lbfgs_forget(state->stepper);
    state->was_reshaped = is_reshaped;

    /* Column j of the mixing matrix stays as it is when no source takes in any of source j. */
    for (size_t i = 0; i < n * hidden->model->n_locked; i++) {
        gradient[i % n * n + i / n] = 0;
        state->curvatures[i % n * n + i / n] = 1e30;
    }
    const double rise = tsl_relative_lbfgs_step(
        state->stepper,
        &(TslRelativeSlope){objective, gradient, state->curvatures, tsl_prior_has_filter(prior)},
        state->unmixing);
    unmix(hidden);
    return rise * hidden->n_sites;
}

static TslProgress fields_step(TslHidden *hidden, TslStep step)
{
    const Fields *state = hidden->state;
    TslModel *model = hidden->model;
    const size_t n = model->n_sources;
    g_autofree double *gram = tsl_matrix_new(n, n);
    g_autofree double *locations = tsl_matrix_new(n, 1);
    TslProgress progress = {.objective_name = model->prior.ties_neighbours
                                                  ? N_("Held-out log-likelihood")
                                                  : N_("Log-likelihood"),
                            .is_likelihood = !model->prior.ties_neighbours};

#pragma omp parallel for schedule(dynamic)
    for (size_t j = 0; j < n; j++)
        if (!tsl_must_stop(hidden->cancellable))
            (state->fields[j].labels ? update_labels : update_variances)(hidden, j, step);
    tsl_matrix_multiply(TSL_ABT, n, n, n, state->unmixing, state->unmixing, gram);
    if (!tsl_matrix_cholesky(n, gram, &progress.objective))
        progress.objective = -HUGE_VAL;
    progress.objective /= 2;
    for (size_t j = 0; j < n; j++) {
        progress.objective += state->fields[j].log_density / hidden->n_sites;
        progress.gain += (step.moves ? LAW_WEIGHT : 1) * state->fields[j].gain;
        locations[j] = state->fields[j].location;
    }
    if (step.moves)
        progress.gain += move_unmixing(hidden, progress.objective);
    /* The tolerance holds for each source. */
    progress.gain /= (double)n;

    tsl_model_set_unmixing(model, state->unmixing);
    tsl_matrix_multiply(TSL_AB, model->n_dims, n, 1, model->mixing, locations, model->offset);
    return progress;
}

static void read_source(const TslHidden *hidden, size_t j, TslDecision decision, TslSource *source)
{
    const Fields *state = hidden->state;
    const size_t n_sites = tsl_grid_sites(hidden->grid);
    TslSourceModel model = hidden->model->sources[j];

    if (state->fields[j].labels) {
        g_autoptr(TslClassTable) table = tsl_class_table_new_scalar(&model);
        const TslPass pass = {.sweep = {.table = table, .decision = decision, .read_only = true},
                              .take_outputs = tsl_posterior_output_take,
                              .data = &(TslPosteriorOutput){1, &model, 1, n_sites, source, false},
                              .held = tsl_hidden_held(hidden, j),
                              .cancellable = hidden->cancellable};
        sweep(state, j, &pass);
        memcpy(source->values, tsl_plane(state->sources, j), n_sites * sizeof(float));
    } else {
        apply_law(hidden, j, false, &model, source->values, source->variances);
    }
    for (size_t site = 0; site < n_sites && tsl_prior_has_means(&hidden->model->prior); site++)
        if (!tsl_planes_observes(state->planes, site))
            source->values[site] = NAN;
}

static void fields_read(TslHidden *hidden, TslDecision decision, TslDetail detail,
                        TslSource *sources)
{
    g_autofree double *noise = tsl_model_source_noise(hidden->model);

    tsl_posterior_output_allocate(hidden->model, hidden->grid, detail, sources);
#pragma omp parallel for schedule(dynamic)
    for (size_t j = 0; j < hidden->model->n_sources; j++) {
        if (tsl_must_stop(hidden->cancellable))
            continue;
        read_source(hidden, j, decision, &sources[j]);
        for (size_t site = 0; sources[j].deviations && site < tsl_grid_sites(hidden->grid); site++)
            sources[j].deviations[site] = (float)sqrt(noise[j]);
    }
}

double tsl_noiseless_ica_log_density(const TslHidden *hidden, size_t source)
{
    const Fields *state = hidden->state;
    const size_t n = hidden->model->n_sources;

    return state->fields[source].log_density / hidden->n_sites +
           log(cblas_dnrm2((int)n, state->unmixing + source * n, 1));
}

static bool fields_suit(const TslProblemShape *shape)
{
    return shape->n_sources <= shape->n_dims &&
           !tsl_estimator_info(shape->settings)->gives_intervals &&
           (shape->n_joint > TSL_CHEAP_JOINT_CLASSES || shape->n_dims > CHEAP_JOINT_DIMS);
}

static TslMemoryEstimate fields_measure(const TslProblemShape *shape)
{
    const double n = (double)shape->n_sources;
    const double held = TSL_PLANE_BYTES * ((double)shape->n_dims + 2 * n);
    const double laws = tsl_measure_site_laws(shape);
    const TslMemoryEstimate single =
        tsl_measure_field(shape, 1, shape->n_classes / n, shape->n_classes / n);

    if (shape->n_classes > 0)
        return (TslMemoryEstimate){held + n * single.fit, .begun = held + n * single.begun};
    return (TslMemoryEstimate){held, held, laws + TSL_PLANE_BYTES * shape->n_busy, .reading = laws};
}

static TslIterationText fields_describe(const TslStepRecord *step)
{
    return (TslIterationText){
        N_("Maximum-likelihood ICA"),
        {"W ← (I + D) W,   D = H^{−1} (I − E[ψ(f) f^T])",
         N_("The unmixing matrix climbs the likelihood, by L-BFGS; ψ is the slope of each source’s "
            "−ln p.")},
        tsl_prior_has_classes(&step->prior) ? tsl_label_formula(step, "N(f; m_z, v_z)")
                                            : tsl_variance_formula(step),
        TSL_LINEAR_SOURCES,
    };
}

const TslMethod tsl_noiseless_ica = {
    .name = "noiseless-ica",
    .label = N_("Noiseless ICA, one source at a time"),
    .suits = fields_suit,
    .refuse = tsl_refuse_potential,
    .guess = tsl_guess_directions,
    .starts = TSL_TRIES_ONE_START,
    .measure = fields_measure,
    .follows_changes = true,
    .begin = fields_begin,
    .end = fields_end,
    .step = fields_step,
    .read = fields_read,
    .describe = fields_describe,
    .applier = &tsl_noiseless_ica,
};
