/* One label field for all sources. In each class the sources are independent, with means and
 * variances of their own: the tied mixture of GMM-PARAFAC, with neighbours. Only the variances fix
 * the mixing matrix, so there should be several classes. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "inference/tsl-class-likelihood.h"
#include "inference/tsl-fisher-step.h"
#include "inference/tsl-mixture.h"
#include "inference/tsl-posterior-output.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"

#define SAMPLE_SITES ((size_t)20000)
#define N_STARTS 4
#define MIXTURE_STEPS 25

typedef struct {
    TslLabelField *field;
    TslModel *tied; /* the same model, with the classes as its mixture's components */
} Shared;

static TslClassSums *fit_free_mixture(const TslHidden *hidden, TslPlanes *planes)
{
    g_autoptr(TslPlanes) sample = tsl_planes_sample(planes, SAMPLE_SITES);
    g_autoptr(TslLabelField) field =
        tsl_label_field_new(sample, 0, sample->n_planes, TSL_FIELD_INDEPENDENT, NULL);
    TslClassSums *best = NULL;
    double best_likelihood = -HUGE_VAL;

    for (int start = 0; start < N_STARTS; start++) {
        g_autoptr(TslClassSums) mixture = tsl_mixture_start(sample, hidden->settings.n_classes[0],
                                                            0, hidden->random, hidden->cancellable);
        const double likelihood =
            tsl_mixture_run(field, &mixture, MIXTURE_STEPS, hidden->cancellable);
        if (best && !(likelihood > best_likelihood))
            continue;
        g_clear_pointer(&best, tsl_class_sums_unref);
        best = g_steal_pointer(&mixture);
        best_likelihood = likelihood;
    }
    return best;
}

/* Gives the sources the classes of a free mixture. */
static void start_classes(const TslHidden *hidden, TslPlanes *planes)
{
    TslModel *model = hidden->model;
    const size_t d = model->n_dims;
    g_autoptr(TslClassSums) mixture = fit_free_mixture(hidden, planes);
    g_autofree double *unmixing = tsl_model_unmixing(model);

    for (size_t j = 0; j < model->n_sources; j++) {
        TslSourceModel *source = &model->sources[j];
        const double *row = unmixing + j * d;
        source->n_classes = mixture->n_joint;
        for (size_t k = 0; k < mixture->n_joint; k++) {
            source->share[k] = source->weight[k] =
                (mixture->counts[k] + 1e-6) / tsl_class_sums_total(mixture);
            source->mean[k] = 0;
            source->variance[k] = 2 * tsl_least_variance(&model->prior);
            for (size_t a = 0; a < d; a++) {
                source->mean[k] += row[a] * mixture->means[k * d + a];
                for (size_t b = 0; b < d; b++)
                    source->variance[k] +=
                        row[a] * mixture->covariances[(k * d + a) * d + b] * row[b];
            }
        }
    }
}

static void shared_begin(TslHidden *hidden, TslPlanes *planes)
{
    const TslModel *model = hidden->model;
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    Shared *state = hidden->state = g_new(Shared, 1);

    if (model->sources[0].n_classes != (size_t)hidden->settings.n_classes[0])
        start_classes(hidden, planes);

    const size_t n_classes = model->sources[0].n_classes;
    TslModel *tied = state->tied = tsl_model_copy(model);
    tied->mixture = tsl_class_sums_new(d, n_classes);
    tied->component_variances = tsl_matrix_new(n_classes, n);
    for (size_t j = 0; j < n; j++) {
        tied->sources[j].n_classes = 0;
        for (size_t k = 0; k < n_classes; k++) {
            tied->component_variances[k * n + j] = model->sources[j].variance[k];
            for (size_t a = 0; a < d; a++)
                tied->mixture->means[k * d + a] +=
                    model->mixing[a * n + j] * model->sources[j].mean[k];
        }
    }
    state->field = tsl_label_field_new(planes, 0, d, tsl_field_kind(&model->prior, planes->grid),
                                       hidden->cancellable);
}

static void shared_end(TslHidden *hidden)
{
    Shared *state = hidden->state;

    tsl_label_field_free(state->field);
    tsl_model_free(state->tied);
    g_free(state);
}

/* Copies the tied model's parameters out, with `labels` as each source's label prior. */
static void publish(const TslModel *tied, const TslSourceModel *labels, TslModel *model)
{
    g_autofree double *noise = tsl_model_noise_covariance(tied);

    memcpy(model->mixing, tied->mixing, model->n_dims * model->n_sources * sizeof(double));
    memcpy(model->noise, tied->noise, model->whitening->n_channels * sizeof(double));
    for (size_t j = 0; j < model->n_sources; j++)
        model->sources[j] = *labels;
    for (size_t k = 0; k < labels->n_classes; k++) {
        TslClassLaw law;
        if (!tsl_model_class_law(tied, noise, k, &law))
            continue;
        for (size_t j = 0; j < model->n_sources; j++) {
            model->sources[j].mean[k] = law.source_means[j];
            model->sources[j].variance[k] = law.source_variances[j];
        }
    }
}

TslSweepTotals *tsl_sweep_shared_labels(const TslHidden *hidden, TslLabelField *field,
                                        const TslClassTable *table, TslDecision decision,
                                        TslProgress *progress)
{
    TslSweepTotals *totals =
        tsl_label_field_sweep(field, &(TslPass){.sweep = {.table = table, .decision = decision},
                                                .cancellable = hidden->cancellable,
                                                .held = hidden->held});

    *progress = (TslProgress){
        .objective = totals->log_likelihood / hidden->n_sites,
        .objective_name = tsl_likelihood_name(tsl_label_field_kind(field) == TSL_FIELD_POTTS)};
    return totals;
}

static TslProgress shared_step(TslHidden *hidden, TslStep step)
{
    const Shared *state = hidden->state;
    TslModel *tied = state->tied;
    TslSourceModel labels = hidden->model->sources[0];
    const TslFieldKind kind = tsl_label_field_kind(state->field);
    g_autoptr(TslClassTable) table = tsl_class_table_new_shared(tied, &labels, TSL_OUTPUT_MEANS);
    TslProgress progress;
    g_autofree TslSweepTotals *totals =
        tsl_sweep_shared_labels(hidden, state->field, table, step.decision, &progress);

    if (!step.moves)
        return progress;
    tsl_class_sums_unref(tied->mixture);
    tied->mixture =
        tsl_class_sums_from_features(table->n_dims, table->n_joint, table->basis, totals->sums);
    for (size_t k = 0; k < labels.n_classes; k++)
        labels.share[k] = tied->mixture->counts[k] / hidden->n_sites;

    const TslCriterion criterion =
        tsl_class_criterion(tied, tied->mixture, &hidden->settings.hyper);
    progress.gain = tsl_parameters_improve(&criterion, tied, TSL_CLASS_STEPS);
    if (kind == TSL_FIELD_INDEPENDENT || step.decision == TSL_LABELS_WEIGHED)
        progress.gain += tsl_label_prior_learn(
            &labels, &(TslLabelCounts){&tied->prior, kind, totals, 0, 0, hidden->n_sites},
            tsl_hidden_learns_alpha(hidden, 0));
    publish(tied, &labels, hidden->model);
    return progress;
}

static void shared_read(TslHidden *hidden, TslDecision decision, TslDetail detail,
                        TslSource *sources)
{
    const Shared *state = hidden->state;
    const TslModel *model = hidden->model;
    g_autoptr(TslClassTable) table = tsl_class_table_new_shared(
        state->tied, &model->sources[0],
        detail & TSL_DETAIL_UNCERTAINTY ? TSL_OUTPUT_SQUARES : TSL_OUTPUT_MEANS);
    TslPosteriorOutput output = {model->n_sources, model->sources,
                                 table->n_outputs, tsl_grid_sites(hidden->grid),
                                 sources,          true};

    tsl_posterior_output_allocate(model, hidden->grid, detail, sources);
    tsl_label_field_sweep(
        state->field, &(TslPass){.sweep = {.table = table, .decision = decision, .read_only = true},
                                 .take_outputs = tsl_posterior_output_take,
                                 .data = &output,
                                 .cancellable = hidden->cancellable,
                                 .held = hidden->held});
}

static bool shared_suits(const TslProblemShape *shape)
{
    return shape->prior.shares_labels;
}

static const char *shared_refuse(const TslProblemShape *shape)
{
    return tsl_estimator_info(shape->settings)->gives_intervals
               ? N_("With shared labels the class means are fitted exactly and have no prior, so "
                    "the "
                    "posterior can be neither drawn from nor expanded.")
               : NULL;
}

static const char *shared_refuse_more(G_GNUC_UNUSED const TslProblemShape *shape)
{
    return N_("With shared labels, each source needs a dimension of its own.");
}

static TslMemoryEstimate shared_measure(const TslProblemShape *shape)
{
    const double n_classes = shape->n_classes / (double)shape->n_sources;

    return tsl_measure_field(shape, (double)shape->n_dims, n_classes, n_classes);
}

static TslIterationText shared_describe(const TslStepRecord *step)
{
    return tsl_joint_labels.describe(step);
}

const TslMethod tsl_shared_labels = {
    .name = "shared-labels",
    .label = N_("One label field for all sources"),
    .suits = shared_suits,
    .refuse = shared_refuse,
    .refuse_more_sources = shared_refuse_more,
    .joins_sources = true,
    .guess = tsl_guess_directions,
    .starts = TSL_TRIES_NO_START,
    .measure = shared_measure,
    .begin = shared_begin,
    .end = shared_end,
    .step = shared_step,
    .read = shared_read,
    .describe = shared_describe,
    .applier = &tsl_shared_labels,
};
