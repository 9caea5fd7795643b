/* Sources kept beside their labels: for smooth regions, where the sites cannot be integrated one by
 * one, and for the textbook updates. Alpha stays as it started, since mean field would inflate it.
 */
#include <math.h>
#include <string.h>

#include "core/tsl-brake.h"
#include "core/tsl-minimise.h"
#include "inference/tsl-class-likelihood.h"
#include "inference/tsl-fisher-step.h"
#include "inference/tsl-posterior-output.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"
#include "methods/tsl-textbook.h"

/* The textbook is stuck if it stops with this many nats on each site still to gain. */
#define FAR_TO_GO 0.002

#define LEAST_SMOOTHNESS 0.01
#define GREATEST_SMOOTHNESS 300.0

typedef struct {
    TslMeanField state;
    TslClassSums *sums;
} Sources;

/* A model from a start, which may be adopted in mid-run, has no smoothness yet. */
static void prepare_model(TslModel *model)
{
    for (TslSourceModel *source = model->sources; source < model->sources + model->n_sources;
         source++) {
        if (!model->prior.follows_neighbours || source->isolation == 0) {
            source->smoothness = 0;
            source->isolation = 1;
        }
    }
}

/* The first labels and sources are those of the same classes without smoothness. */
static void field_begin(TslHidden *hidden, TslPlanes *planes)
{
    TslModel *model = hidden->model;
    const size_t n = model->n_sources;
    const size_t n_sites = tsl_grid_sites(planes->grid);
    g_autoptr(TslHidden) labels =
        tsl_hidden_new(&tsl_joint_labels, planes, model, &hidden->settings, 0, hidden->cancellable);
    g_autofree TslSource *first = g_new0(TslSource, n);
    Sources *sources = hidden->state = g_new0(Sources, 1);
    size_t n_marginals = 0;

    for (size_t j = 0; j < n; j++)
        n_marginals += model->sources[j].n_classes;
    sources->state.planes = tsl_planes_ref(planes);
    sources->state.means = tsl_planes_new(planes->grid, n);
    sources->state.spreads = tsl_planes_new(planes->grid, n);
    sources->state.marginals = tsl_planes_new(planes->grid, n_marginals);

    prepare_model(model);
    while (labels->n_settling > 0)
        tsl_hidden_step(labels, (TslStep){0});
    tsl_joint_labels.read(labels, TSL_LABELS_WEIGHED, TSL_DETAIL_PROBABILITIES, first);
    for (size_t j = 0, m = 0; j < n; j++) {
        const TslSourceModel *source = &model->sources[j];
        if (!tsl_must_stop(hidden->cancellable))
            memcpy(tsl_plane(sources->state.means, j), first[j].values, n_sites * sizeof(float));
        for (size_t k = 0; k < source->n_classes && !tsl_must_stop(hidden->cancellable); k++, m++)
            for (size_t site = 0; site < n_sites; site++)
                tsl_plane(sources->state.marginals, m)[site] =
                    (first[j].probabilities[k * n_sites + site] + 0.01F) / 255;
        tsl_source_clear(&first[j]);
    }
}

static void field_end(TslHidden *hidden)
{
    Sources *sources = hidden->state;

    tsl_planes_unref(sources->state.planes);
    tsl_planes_unref(sources->state.means);
    tsl_planes_unref(sources->state.spreads);
    tsl_planes_unref(sources->state.marginals);
    g_clear_pointer(&sources->sums, tsl_class_sums_unref);
    g_free(sources);
}

static TslCriterion field_criterion(const TslHidden *hidden)
{
    const Sources *sources = hidden->state;

    return tsl_class_criterion(hidden->model, sources->sums, &hidden->settings.hyper);
}

/* The negative pseudo-likelihood at the best isolation, which it also gives. */
static double smoothness_cost(const TslSmoothnessSums *sums, double smoothness, double *isolation)
{
    double count = 1e-9;
    double squares = 1e-9;
    double logarithms = 0;

    for (size_t n = 0; n <= TSL_MAX_NEIGHBOURS; n++) {
        const double pull = 1 + smoothness * (double)n;
        count += sums[n].count;
        logarithms += sums[n].count * log(pull);
        squares += pull * sums[n].own_squares - 2 * smoothness * sums[n].products +
                   smoothness * smoothness * sums[n].neighbour_squares / pull;
    }
    *isolation = fmax(squares / count, 0.5);
    return (count * log(*isolation) + squares / *isolation - logarithms) / 2;
}

static double cost_at_logarithm(double logarithm, void *sums)
{
    return smoothness_cost(sums, exp(logarithm), &(double){0});
}

static double learn_smoothness(const TslSmoothnessSums *sums, TslSourceModel *source)
{
    const double before = smoothness_cost(sums, source->smoothness, &source->isolation);

    source->smoothness = exp(tsl_minimise((gsl_function){cost_at_logarithm, (void *)sums},
                                          log(LEAST_SMOOTHNESS), log(GREATEST_SMOOTHNESS), 1e-3));
    return fmax(before - smoothness_cost(sums, source->smoothness, &source->isolation), 0);
}

static void take_textbook_step(TslHidden *hidden, TslDecision decision,
                               const TslMeanFieldTotals *totals, TslProgress *progress)
{
    Sources *sources = hidden->state;
    const TslCriterion criterion = field_criterion(hidden);
    const double before = tsl_criterion_evaluate(&criterion, hidden->model, NULL, NULL);

    tsl_textbook_update(hidden, decision, totals, &sources->state);
    progress->gain = fabs(before - tsl_criterion_evaluate(&criterion, hidden->model, NULL, NULL));

    g_autoptr(TslModel) better = tsl_model_copy(hidden->model);
    progress->is_stuck =
        tsl_hidden_has_converged(hidden, *progress) &&
        tsl_parameters_improve(&criterion, better, 1) > FAR_TO_GO * hidden->n_sites;
}

static TslProgress field_step(TslHidden *hidden, TslStep step)
{
    Sources *sources = hidden->state;
    TslModel *model = hidden->model;

    prepare_model(model);
    g_autofree TslMeanFieldTotals *totals =
        tsl_mean_field_sweep(hidden, &sources->state, step.decision);

    g_clear_pointer(&sources->sums, tsl_class_sums_unref);
    sources->sums = tsl_class_sums_from_features(model->n_dims, tsl_model_count_joint(model), NULL,
                                                 totals->sums);
    tsl_class_sums_share(sources->sums, model);

    const TslCriterion criterion = field_criterion(hidden);
    TslProgress progress = tsl_log_posterior(&criterion, hidden, totals->agreements);
    if (!step.moves)
        return progress;
    if (!model->prior.follows_neighbours) {
        take_textbook_step(hidden, step.decision, totals, &progress);
        return progress;
    }
    /* Each site alone still has its class's law, so the class sums fit the parameters here too. */
    progress.gain = tsl_hidden_move(hidden, step.decision, TSL_CLASS_STEPS);
    for (size_t j = 0; j < model->n_sources; j++)
        progress.gain += learn_smoothness(totals->smoothness[j], &model->sources[j]);
    return progress;
}

static void field_read(TslHidden *hidden, G_GNUC_UNUSED TslDecision decision, TslDetail detail,
                       TslSource *sources)
{
    const TslMeanField *state = &((const Sources *)hidden->state)->state;

    tsl_read_kept_sources(hidden->model, state->means, state->spreads, state->marginals, detail,
                          sources, hidden->cancellable);
}

static TslMemoryEstimate field_measure(const TslProblemShape *shape)
{
    const double n = (double)shape->n_sources;
    const double held = TSL_PLANE_BYTES * ((double)shape->n_dims + 2 * n + shape->n_classes);

    return (TslMemoryEstimate){held, held,
                               .work = tsl_joint_labels.measure(shape).fit +
                                       (TSL_PLANE_BYTES + TSL_LABEL_BYTES) * n + shape->n_classes};
}

static bool textbook_suits(const TslProblemShape *shape)
{
    return shape->prior.is_textbook;
}

static const char *textbook_refuse(const TslProblemShape *shape)
{
    return shape->settings->estimator == TSL_ESTIMATOR_LAPLACE
               ? N_("Laplace’s approximation needs the sources integrated out, and the textbook "
                    "updates keep them in.")
               : NULL;
}

static bool smooth_suits(const TslProblemShape *shape)
{
    return shape->prior.follows_neighbours;
}

static const char *smooth_refuse(const TslProblemShape *shape)
{
    if (tsl_estimator_info(shape->settings)->gives_intervals)
        return N_(
            "In an image’s smooth regions the normaliser is a determinant that changes with every "
            "label, so the parameters’ posterior can be neither drawn from nor expanded.");
    if (shape->prior.is_textbook)
        return N_("In smooth regions the parameters have no conjugate priors, so there are no "
                  "textbook updates.");
    return NULL;
}

static TslIterationText smooth_describe(const TslStepRecord *step)
{
    const bool weighs = step->made.decision == TSL_LABELS_WEIGHED;

    return (TslIterationText){
        weighs ? N_("Mean-field EM") : N_("Joint MAP by iterated conditional modes"),
        tsl_class_parameter_formula(step->made.decision),
        {weighs ? "q(z) ∝ w_z exp(α n_z) ∫ N(g; A f + b, R) N(f; μ_z, v_z) df"
                : "z ← argmax w_z exp(α n_z) ∫ N(g; A f + b, R) N(f; μ_z, v_z) df",
         N_("A class predicts the value μ from its mean and from the n neighbours that belong to "
            "it.")},
        {"E[f] = (A^T R^{−1} A + V^{−1})^{−1} (A^T R^{−1} (g − b) + V^{−1} μ),   μ = m + \\frac{κ "
         "∑_n (f_n − m)}{1 + κ n}",
         N_("The sources balance the data against their class’s mean m and their neighbours n in "
            "that class.")},
    };
}

#define FIELD_METHOD                                                                          \
    .holds_alpha = true, .joins_sources = true, .joins_labels = true,                         \
    .guess = tsl_guess_directions, .measure = field_measure, .follows_changes = true,         \
    .begin = field_begin, .end = field_end, .step = field_step, .criterion = field_criterion, \
    .read = field_read

const TslMethod tsl_mean_field = {
    .name = "mean-field",
    .label = N_("Mean field, with the sources kept"),
    .suits = textbook_suits,
    .refuse = textbook_refuse,
    .describe = tsl_textbook_describe,
    .applier = &tsl_joint_labels,
    FIELD_METHOD,
};

const TslMethod tsl_smooth_regions = {
    .name = "smooth-regions",
    .label = N_("Gauss-Markov regions, by mean field"),
    .suits = smooth_suits,
    .refuse = smooth_refuse,
    .needs_fitted_start = true,
    .describe = smooth_describe,
    .applier = &tsl_smooth_regions,
    FIELD_METHOD,
};
