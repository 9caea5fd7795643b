/* Classes with the sources integrated out: each site weighs every joint class. */
#include <glib/gi18n-lib.h>

#include <math.h>

#include "core/tsl-matrix.h"
#include "inference/tsl-class-likelihood.h"
#include "inference/tsl-label-field.h"
#include "inference/tsl-posterior-output.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"

/* An image's messages need a few sweeps to spread; a chain's cross whole segments in one. */
#define POTTS_SETTLING 2

typedef struct {
    TslLabelField *field;
    TslClassSums *sums;
    uint32_t seed;
    uint32_t n_sweeps;
} Labels;

static void labels_begin(TslHidden *hidden, TslPlanes *planes)
{
    const TslFieldKind kind = tsl_field_kind(&hidden->model->prior, planes->grid);
    Labels *labels = hidden->state = g_new0(Labels, 1);

    labels->field =
        tsl_label_field_new(planes, 0, hidden->model->n_dims, kind, hidden->cancellable);
    labels->seed = (uint32_t)gsl_rng_get(hidden->random);
    hidden->n_settling = kind == TSL_FIELD_POTTS ? POTTS_SETTLING : kind == TSL_FIELD_CHAIN;
}

static void labels_end(TslHidden *hidden)
{
    Labels *labels = hidden->state;

    tsl_label_field_free(labels->field);
    g_clear_pointer(&labels->sums, tsl_class_sums_unref);
    g_free(labels);
}

static TslCriterion labels_criterion(const TslHidden *hidden)
{
    const Labels *labels = hidden->state;

    return tsl_class_criterion(hidden->model, labels->sums, &hidden->settings.hyper);
}

static TslProgress measure(const TslHidden *hidden, TslDecision decision, TslFieldKind kind,
                           const TslSweepTotals *totals)
{
    if (decision != TSL_LABELS_BEST)
        return (TslProgress){
            .objective = totals->log_likelihood / hidden->n_sites,
            .objective_name =
                kind == TSL_FIELD_POTTS ? N_("Held-out log-likelihood") : N_("Log-likelihood"),
            .is_likelihood = kind != TSL_FIELD_POTTS,
        };

    const TslCriterion criterion = labels_criterion(hidden);
    return tsl_log_posterior(&criterion, hidden, totals->agreements);
}

static double learn(TslHidden *hidden, TslStep step, TslLabelCounts counts)
{
    TslModel *model = hidden->model;
    const bool is_independent = counts.kind == TSL_FIELD_INDEPENDENT;
    double gain = 0;

    for (; counts.source < model->n_sources && !model->prior.has_equal_classes; counts.source++) {
        TslSourceModel *source = &model->sources[counts.source];
        if (is_independent && step.decision == TSL_LABELS_DRAWN)
            tsl_label_prior_draw(source, counts.n_sites, hidden->random);
        /* The best labels are smoother than the true ones, so there alpha stays as it started. */
        else if (step.learns && (is_independent || step.decision != TSL_LABELS_BEST))
            gain += tsl_label_prior_learn(source, &counts,
                                          tsl_hidden_learns_alpha(hidden, counts.source));
        counts.first_marginal += source->n_classes;
    }
    return gain;
}

static double column_length(const TslModel *model, size_t j)
{
    return tsl_matrix_column_length(model->n_dims, model->n_sources, model->mixing, j);
}

/* Only the priors hold a source's scale. A chain would wander along it for thousands of steps, and
 * drag the variances' prior with it, so the columns get their lengths back. */
static double move(TslHidden *hidden, TslDecision decision)
{
    TslModel *model = hidden->model;
    g_autoptr(TslModel) before = tsl_model_copy(model);
    const double gain = tsl_hidden_move(hidden, decision, TSL_CLASS_STEPS);

    for (size_t j = 0; decision == TSL_LABELS_DRAWN && j < model->n_sources; j++) {
        TslSourceModel *source = &model->sources[j];
        tsl_model_rescale(model, j, 0, column_length(before, j) / column_length(model, j));
        for (size_t k = 0; k < source->n_classes; k++)
            source->variance[k] =
                fmax(source->variance[k], 1.01 * tsl_least_variance(&model->prior));
    }
    return gain;
}

static TslProgress labels_step(TslHidden *hidden, TslStep step)
{
    Labels *labels = hidden->state;
    const TslFieldKind kind = tsl_label_field_kind(labels->field);
    g_autoptr(TslClassTable) table = tsl_class_table_new(hidden->model, TSL_OUTPUT_MEANS);
    const TslPass pass = {
        .sweep = {table, step.decision, .seed = labels->seed, .draw = labels->n_sweeps++},
        .cancellable = hidden->cancellable,
        .held = hidden->held};
    g_autofree TslSweepTotals *totals = tsl_label_field_sweep(labels->field, &pass);

    g_clear_pointer(&labels->sums, tsl_class_sums_unref);
    labels->sums =
        tsl_class_sums_from_features(table->n_dims, table->n_joint, table->basis, totals->sums);
    tsl_class_sums_share(labels->sums, hidden->model);

    TslProgress progress = measure(hidden, step.decision, kind, totals);
    if (step.moves)
        progress.gain += move(hidden, step.decision);
    progress.gain += learn(
        hidden, step, (TslLabelCounts){&hidden->model->prior, kind, totals, 0, 0, hidden->n_sites});
    return progress;
}

static void labels_read(TslHidden *hidden, TslDecision decision, TslDetail detail,
                        TslSource *sources)
{
    const Labels *labels = hidden->state;
    const TslModel *model = hidden->model;
    g_autoptr(TslClassTable) table = tsl_class_table_new(
        model, detail & TSL_DETAIL_UNCERTAINTY ? TSL_OUTPUT_SQUARES : TSL_OUTPUT_MEANS);
    TslPosteriorOutput output = {model->n_sources, model->sources,
                                 table->n_outputs, tsl_grid_sites(hidden->grid),
                                 sources,          false};
    const TslPass pass = {
        .sweep = {table, decision, .read_only = true, labels->seed, labels->n_sweeps,
                  detail & TSL_DETAIL_DRAW},
        .take_outputs = tsl_posterior_output_take,
        .data = &output,
        .cancellable = hidden->cancellable,
        .held = hidden->held,
    };

    tsl_posterior_output_allocate(model, hidden->grid, detail, sources);
    tsl_label_field_sweep(labels->field, &pass);
}

static bool labels_suit(const TslProblemShape *shape)
{
    return tsl_prior_has_classes(&shape->prior);
}

static TslMemoryEstimate labels_measure(const TslProblemShape *shape)
{
    return tsl_measure_field(shape, (double)shape->n_dims, shape->n_classes, shape->n_joint);
}

static TslIterationText labels_describe(const TslStepRecord *step)
{
    return (TslIterationText){
        tsl_label_step_name(step), tsl_class_parameter_formula(step->made.decision),
        tsl_label_formula(step, TSL_CLASS_LAW), tsl_class_source_formula(step->readout)};
}

const TslMethod tsl_joint_labels = {
    .name = "joint-labels",
    .label = N_("Joint labels, with the sources integrated out"),
    .suits = labels_suit,
    .joins_sources = true,
    .joins_labels = true,
    .guess = tsl_guess_directions,
    .measure = labels_measure,
    .takes_momentum = true,
    .follows_changes = true,
    .begin = labels_begin,
    .end = labels_end,
    .step = labels_step,
    .criterion = labels_criterion,
    .read = labels_read,
    .describe = labels_describe,
    .applier = &tsl_joint_labels,
};
