/* Segmentation by a hidden Potts field of Gaussian classes with full covariances. Those leave A
 * open, so it stays as it starts: the sources are principal components. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "inference/tsl-class-table.h"
#include "inference/tsl-label-field.h"
#include "inference/tsl-posterior-output.h"
#include "inference/tsl-segment-classes.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"
#include "methods/tsl-segment-start.h"

#define N_STARTS ((size_t)12)

typedef struct {
    TslPlanes *sources;
    TslLabelField *field;
    const char *painting;  /* the strokes that have been taken in */
    TslClassSums *painted; /* NULL without any */
} Segments;

/* Once every class has a stroke, the strokes alone say where the classes begin. The result then
 * does not depend on what was found before. */
static void take_strokes(TslHidden *hidden)
{
    Segments *state = hidden->state;
    TslModel *model = hidden->model;
    const size_t n_classes = model->sources[0].n_classes;
    bool has_all = hidden->held != NULL;

    state->painting = hidden->settings.painting;
    g_clear_pointer(&state->painted, tsl_class_sums_unref);
    if (hidden->held)
        state->painted = tsl_segment_sum_labelled(state->sources, hidden->held, n_classes);
    for (size_t k = 0; has_all && k < n_classes; k++)
        has_all = state->painted->counts[k] > 0;
    if (has_all)
        tsl_start_from_strokes(state->sources, hidden->held, state->painted, model);
}

static void segments_begin(TslHidden *hidden, TslPlanes *planes)
{
    TslModel *model = hidden->model;
    const size_t n = model->n_sources;
    const size_t n_classes = (size_t)hidden->settings.n_classes[0];
    g_autofree double *unmixing = tsl_model_unmixing(model);
    Segments *state = hidden->state = g_new0(Segments, 1);

    if (model->sources[0].n_classes != n_classes)
        tsl_start_segments(planes, &hidden->settings, n_classes,
                           hidden->settings.start == TSL_START_AUTO ? N_STARTS : 1, model,
                           hidden->cancellable);
    state->sources = tsl_planes_transform(planes, n, model->n_dims, unmixing);
    state->field = tsl_label_field_new(
        state->sources, 0, n, tsl_field_kind(&model->prior, planes->grid), hidden->cancellable);
}

static void segments_end(TslHidden *hidden)
{
    Segments *state = hidden->state;

    tsl_planes_unref(state->sources);
    tsl_label_field_free(state->field);
    g_clear_pointer(&state->painted, tsl_class_sums_unref);
    g_free(state);
}

static TslProgress segments_step(TslHidden *hidden, TslStep step)
{
    const Segments *state = hidden->state;
    const TslFieldKind kind = tsl_label_field_kind(state->field);
    const bool has_news = step.moves && state->painting != hidden->settings.painting;

    if (has_news)
        take_strokes(hidden);

    g_autoptr(TslClassTable) table = tsl_segment_table_new(hidden->model);
    TslProgress progress;
    g_autofree TslSweepTotals *totals =
        tsl_sweep_shared_labels(hidden, state->field, table, step.decision, &progress);

    if (!step.moves)
        return progress;

    g_autoptr(TslClassSums) sums =
        tsl_class_sums_from_features(table->n_dims, table->n_joint, NULL, totals->sums);
    if (state->painted)
        tsl_segment_stress(sums, state->painted);
    progress.gain = tsl_segment_fit(sums, hidden->model);
    progress.gain += tsl_learn_shared_labels(
        hidden, step.decision,
        &(TslLabelCounts){&hidden->model->prior, kind, totals, 0, 0, hidden->n_sites});
    /* The labels are what is wanted, and they rest long before the classes' last digits do. */
    progress.gain = has_news ? HUGE_VAL : progress.gain / (double)table->n_joint;
    return progress;
}

static void segments_read(TslHidden *hidden, TslDecision decision, TslDetail detail,
                          TslSource *sources)
{
    const Segments *state = hidden->state;
    const TslModel *model = hidden->model;
    const size_t n_sites = tsl_grid_sites(hidden->grid);
    g_autoptr(TslClassTable) table = tsl_segment_table_new(model);

    tsl_posterior_output_allocate(model, hidden->grid, detail ? TSL_DETAIL_PROBABILITIES : detail,
                                  sources);
    tsl_label_field_sweep(
        state->field,
        &(TslPass){.sweep = {.table = table, .decision = decision, .read_only = true},
                   .take_outputs = tsl_posterior_output_take,
                   .data = &(TslPosteriorOutput){1, model->sources, 0, n_sites, sources, true},
                   .cancellable = hidden->cancellable,
                   .held = hidden->held});
    tsl_share_labels(model, n_sites, sources);
    for (size_t j = 0; j < model->n_sources; j++)
        tsl_planes_read(state->sources, j, sources[j].values);
}

static bool segments_suit(const TslProblemShape *shape)
{
    return shape->prior.has_full_covariance;
}

static const char *segments_refuse(const TslProblemShape *shape)
{
    return tsl_estimator_info(shape->settings)->gives_intervals
               ? N_("Full covariances leave A open, so it has no intervals. The labels’ entropy "
                    "shows what is in doubt.")
               : NULL;
}

static const char *segments_refuse_more(const TslProblemShape *shape)
{
    return tsl_shared_labels.refuse_more_sources(shape);
}

static TslMemoryEstimate segments_measure(const TslProblemShape *shape)
{
    const double n = (double)shape->n_sources;
    TslMemoryEstimate need =
        tsl_measure_field(shape, n, shape->n_classes / n, shape->n_classes / n);

    need.fit += TSL_PLANE_BYTES * n;
    need.begun += TSL_PLANE_BYTES * n;
    return need;
}

static TslIterationText segments_describe(const TslStepRecord *step)
{
    return (TslIterationText){
        tsl_label_step_name(step),
        {"Σ_k ← \\frac{S_k + ν Σ_0}{n_k + ν}",
         N_("Each class takes the mean and the scatter S of its n sites. The inverse-Wishart prior "
            "pulls its covariance toward that of all classes.")},
        tsl_label_formula(step, "N(f; m_z, Σ_z)"),
        TSL_LINEAR_SOURCES,
    };
}

const TslMethod tsl_segments = {
    .name = "segments",
    .label = N_("One label field, with full covariances"),
    .suits = segments_suit,
    .refuse = segments_refuse,
    .refuse_more_sources = segments_refuse_more,
    .joins_sources = true,
    .guess = tsl_guess_axes,
    .starts = TSL_TRIES_NO_START,
    .measure = segments_measure,
    .follows_changes = true,
    .begin = segments_begin,
    .end = segments_end,
    .step = segments_step,
    .read = segments_read,
    .describe = segments_describe,
    .applier = &tsl_segments,
};
