/* Non-negative sources. With shared labels, class k means "mostly source k": its evidence at a site
 * is that source's purity there, and neighbours are tied as under `cgm`. */
#include <glib/gi18n-lib.h>
#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "inference/tsl-class-table.h"
#include "inference/tsl-label-field.h"
#include "inference/tsl-non-negative-fit.h"
#include "inference/tsl-posterior-output.h"
#include "methods/tsl-endmembers.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"

/* Nats for a wholly pure site. */
#define PURITY_EVIDENCE 8.0F

typedef struct {
    TslPlanes *planes, *smooth;
    TslPlanes *sources;
    TslLabelField *field; /* with shared labels */
} PureSites;

static TslPlanes *find_purities(const TslPlanes *sources)
{
    TslPlanes *purities = tsl_planes_new_like(sources, sources->n_planes);

    memcpy(purities->values, sources->values, sources->n_planes * sources->stride * sizeof(float));
    tsl_non_negative_purify(purities);
    return purities;
}

/* Each source's variance, and its mean and variance where each source is the strongest. */
static void describe_sources(const TslHidden *hidden)
{
    const TslPlanes *sources = ((const PureSites *)hidden->state)->sources;
    const size_t n = hidden->model->n_sources;
    g_autofree double *sums = tsl_matrix_new(n * n, 3);

    for (size_t site = 0; site < tsl_grid_sites(hidden->grid); site++) {
        size_t k = 0;
        for (size_t j = 1; j < n; j++)
            k = tsl_plane(sources, j)[site] > tsl_plane(sources, k)[site] ? j : k;
        for (size_t j = 0; j < n && tsl_planes_observes(sources, site); j++) {
            double *sum = sums + 3 * (j * n + k);
            sum[0]++;
            sum[1] += (double)tsl_plane(sources, j)[site];
            sum[2] += pow((double)tsl_plane(sources, j)[site], 2);
        }
    }
    for (size_t j = 0; j < n; j++) {
        TslSourceModel *source = &hidden->model->sources[j];
        double mean = 0;
        double square = 0;
        for (size_t k = 0; k < n; k++) {
            const double *sum = sums + 3 * (j * n + k);
            mean += sum[1] / hidden->n_sites;
            square += sum[2] / hidden->n_sites;
            if (k >= source->n_classes)
                continue;
            source->share[k] = sum[0] / hidden->n_sites;
            source->mean[k] = sum[1] / fmax(sum[0], 1);
            source->variance[k] = fmax(sum[2] / fmax(sum[0], 1) - pow(source->mean[k], 2), 1e-12);
        }
        source->power = fmax(square - mean * mean, 0);
    }
}

static void pure_begin(TslHidden *hidden, TslPlanes *planes)
{
    TslModel *model = hidden->model;
    const size_t n = model->n_sources;
    PureSites *state = hidden->state = g_new0(PureSites, 1);

    state->planes = tsl_planes_ref(planes);
    state->smooth = model->prior.shares_labels ? tsl_planes_smooth(planes, TSL_PURITY_RADIUS)
                                               : tsl_planes_ref(planes);
    state->sources = tsl_non_negative_unmix(planes, model);
    for (size_t j = 0; j < n; j++) {
        model->sources[j].n_classes = model->prior.shares_labels ? n : 0;
        for (size_t k = 0; k < model->sources[j].n_classes; k++)
            model->sources[j].weight[k] = 1 / (double)n;
    }
    describe_sources(hidden);
    if (model->prior.shares_labels) {
        g_autoptr(TslPlanes) purities = find_purities(state->sources);
        state->field =
            tsl_label_field_new(purities, 0, n, tsl_field_kind(&model->prior, planes->grid));
    }
}

static void pure_end(TslHidden *hidden)
{
    PureSites *state = hidden->state;

    tsl_planes_unref(state->planes);
    tsl_planes_unref(state->smooth);
    tsl_planes_unref(state->sources);
    g_clear_pointer(&state->field, tsl_label_field_free);
    g_free(state);
}

static void update_labels(TslHidden *hidden, TslStep step)
{
    const PureSites *state = hidden->state;
    TslModel *model = hidden->model;
    TslSourceModel labels = model->sources[0];
    g_autoptr(TslPlanes) purities = find_purities(state->sources);
    g_autoptr(TslClassTable) table = tsl_class_table_new_votes(&labels, PURITY_EVIDENCE);

    tsl_label_field_load(state->field, purities, 0);
    g_autofree TslSweepTotals *totals = tsl_label_field_sweep(
        state->field, &(TslPass){.sweep = {.table = table, .decision = step.decision},
                                 .cancellable = hidden->cancellable});
    /* Only alpha is kept: a rare material is no less welcome than a common one. */
    if (step.learns && step.decision == TSL_LABELS_WEIGHED)
        tsl_label_prior_learn(&labels,
                              &(TslLabelCounts){&model->prior, tsl_label_field_kind(state->field),
                                                totals, 0, 0, hidden->n_sites},
                              tsl_hidden_learns_alpha(hidden, 0));
    for (size_t j = 0; j < model->n_sources; j++)
        model->sources[j].alpha = labels.alpha;
}

static TslProgress pure_step(TslHidden *hidden, TslStep step)
{
    PureSites *state = hidden->state;
    TslModel *model = hidden->model;
    TslProgress progress = {.objective_name = N_("Signal to residual, in dB")};

    if (step.moves) {
        progress.gain = hidden->n_sites *
                        tsl_non_negative_turn(state->planes, state->smooth, model->n_locked, model);
        tsl_planes_unref(state->sources);
        state->sources = tsl_non_negative_unmix(state->planes, model);
        describe_sources(hidden);
    }
    if (state->field)
        update_labels(hidden, step);
    /* The space is scaled to a mean square of 1. */
    progress.objective =
        -10 * log10(tsl_non_negative_misfit(state->planes, state->sources, model, NULL) /
                        hidden->n_sites +
                    1e-15);
    return progress;
}

static void pure_read(TslHidden *hidden, TslDecision decision, TslDetail detail, TslSource *sources)
{
    const PureSites *state = hidden->state;
    const TslModel *model = hidden->model;
    const size_t n_sites = tsl_grid_sites(hidden->grid);

    tsl_posterior_output_allocate(
        model, hidden->grid, detail & TSL_DETAIL_UNCERTAINTY ? TSL_DETAIL_PROBABILITIES : detail,
        sources);
    if (state->field) {
        g_autoptr(TslClassTable) table =
            tsl_class_table_new_votes(&model->sources[0], PURITY_EVIDENCE);
        tsl_label_field_sweep(
            state->field,
            &(TslPass){.sweep = {.table = table, .decision = decision, .read_only = true},
                       .take_outputs = tsl_posterior_output_take,
                       .data = &(TslPosteriorOutput){model->n_sources, model->sources, 0, n_sites,
                                                     sources, true},
                       .cancellable = hidden->cancellable});
    }
    for (size_t j = 0; j < model->n_sources; j++)
        for (size_t site = 0; site < n_sites; site++)
            sources[j].values[site] =
                tsl_planes_observes(state->planes, site) ? tsl_plane(state->sources, j)[site] : NAN;
}

static bool pure_suits(const TslProblemShape *shape)
{
    return shape->prior.law == TSL_LAW_NON_NEGATIVE;
}

static const char *pure_refuse(const TslProblemShape *shape)
{
    if (tsl_estimator_info(shape->settings)->gives_intervals)
        return N_("Non-negative columns are the means of the purest sites, not the mode of a "
                  "posterior, so they have no intervals.");
    if (shape->settings->start == TSL_START_FASTICA)
        return N_(
            "FastICA’s columns have both signs, so they are no start for non-negative sources.");
    return NULL;
}

static const char *pure_refuse_more(G_GNUC_UNUSED const TslProblemShape *shape)
{
    return N_("Each non-negative source needs a dimension of its own.");
}

static TslMemoryEstimate pure_measure(const TslProblemShape *shape)
{
    const double d = (double)shape->n_dims;
    const double n = (double)shape->n_sources;
    const double held = TSL_PLANE_BYTES * (2 * d + n) +
                        (shape->n_classes > 0 ? tsl_measure_field(shape, n, n, n).fit : 0);

    return (TslMemoryEstimate){held, held, .work = TSL_PLANE_BYTES * (d + n)};
}

static TslIterationText pure_describe(const TslStepRecord *step)
{
    return (TslIterationText){
        N_("Averaging the purest sites"),
        {"a_j ← ∑_r p_j^{12} g / ∑_r p_j^{12}",
         N_("Each column of A is the mean spectrum of the sites where its source’s share p is "
            "highest.")},
        step->prior.shares_labels ? tsl_label_formula(step, "exp(8 p_z)") : (TslFormula){0},
        {"f = argmin_{f ≥ 0} |g − A f|^2",
         N_("The sources are the amounts, none below zero, that best rebuild each site.")},
    };
}

/* Orthogonal axes along the columns, so that non-negative least squares finds what it found
 * before. Their common length takes the data's units out. */
static double *project_on_columns(const TslEstimate *estimate)
{
    const size_t m = estimate->n_channels;
    const size_t n = estimate->n_sources;
    g_autofree double *gram = tsl_matrix_new(n, n);
    g_autofree double *root = tsl_matrix_new(n, n);
    double *projection = tsl_matrix_new(n, m);

    tsl_matrix_multiply(TSL_ATB, n, m, n, estimate->mixing, estimate->mixing, gram);
    tsl_matrix_power(n, gram, -0.5, root);
    tsl_matrix_multiply(TSL_ABT, n, n, m, root, estimate->mixing, projection);
    const double size = cblas_dnrm2((int)(m * n), estimate->mixing, 1);
    cblas_dscal((int)(n * m), size > 0 ? 1 / size : 1, projection, 1);
    return projection;
}

const TslMethod tsl_non_negative = {
    .name = "purest-sites",
    .label = N_("Non-negative, from the purest sites"),
    .suits = pure_suits,
    .refuse = pure_refuse,
    .refuse_more_sources = pure_refuse_more,
    .guess = tsl_guess_endmembers,
    .starts = TSL_TRIES_NO_START,
    .measure = pure_measure,
    .begin = pure_begin,
    .end = pure_end,
    .step = pure_step,
    .read = pure_read,
    .describe = pure_describe,
    .applier = &tsl_non_negative,
    .project_uncentred = project_on_columns,
};
