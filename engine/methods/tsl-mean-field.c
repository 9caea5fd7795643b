/* Sources kept beside their labels: for smooth regions, where the sites cannot be integrated one by
 * one, and for the textbook updates. Alpha stays as it started, since mean field would inflate it.
 */
#include <math.h>
#include <string.h>

#include "inference/tsl-class-likelihood.h"
#include "inference/tsl-fisher-step.h"
#include "inference/tsl-posterior-output.h"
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
static void explicit_begin(TslHidden *hidden, TslPlanes *planes)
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
        memcpy(tsl_plane(sources->state.means, j), first[j].values, n_sites * sizeof(float));
        for (size_t k = 0; k < source->n_classes; k++, m++)
            for (size_t site = 0; site < n_sites; site++)
                tsl_plane(sources->state.marginals, m)[site] =
                    (first[j].probabilities[k * n_sites + site] + 0.01F) / 255;
        tsl_source_clear(&first[j]);
    }
}

static void explicit_end(TslHidden *hidden)
{
    Sources *sources = hidden->state;

    tsl_planes_unref(sources->state.planes);
    tsl_planes_unref(sources->state.means);
    tsl_planes_unref(sources->state.spreads);
    tsl_planes_unref(sources->state.marginals);
    g_clear_pointer(&sources->sums, tsl_class_sums_unref);
    g_free(sources);
}

static TslCriterion explicit_criterion(const TslHidden *hidden)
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

static double learn_smoothness(const TslSmoothnessSums *sums, TslSourceModel *source)
{
    const int n_candidates = 300;
    const double before = smoothness_cost(sums, source->smoothness, &source->isolation);
    double best = before;

    for (int i = 0; i < n_candidates; i++) {
        const double smoothness = LEAST_SMOOTHNESS * pow(GREATEST_SMOOTHNESS / LEAST_SMOOTHNESS,
                                                         (double)i / n_candidates);
        double isolation = 0;
        const double cost = smoothness_cost(sums, smoothness, &isolation);
        if (cost < best) {
            best = cost;
            source->smoothness = smoothness;
            source->isolation = isolation;
        }
    }
    return before - best;
}

static void take_textbook_step(TslHidden *hidden, TslDecision decision,
                               const TslMeanFieldTotals *totals, TslProgress *progress)
{
    Sources *sources = hidden->state;
    const TslCriterion criterion = explicit_criterion(hidden);
    const double before = tsl_criterion_evaluate(&criterion, hidden->model, NULL, NULL);

    tsl_textbook_update(hidden, decision, totals, &sources->state);
    progress->gain = fabs(before - tsl_criterion_evaluate(&criterion, hidden->model, NULL, NULL));

    g_autoptr(TslModel) better = tsl_model_copy(hidden->model);
    progress->is_stuck =
        tsl_hidden_has_converged(hidden, *progress) &&
        tsl_parameters_improve(&criterion, better, 1) > FAR_TO_GO * hidden->n_sites;
}

static TslProgress explicit_step(TslHidden *hidden, TslStep step)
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

    const TslCriterion criterion = explicit_criterion(hidden);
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

static void explicit_read(TslHidden *hidden, G_GNUC_UNUSED TslDecision decision, TslDetail detail,
                          TslSource *sources)
{
    const TslMeanField *state = &((const Sources *)hidden->state)->state;
    const TslModel *model = hidden->model;
    const size_t n = model->n_sources;
    const size_t n_outputs = detail & TSL_DETAIL_UNCERTAINTY ? 2 * n : n;
    TslPosteriorOutput output = {n,       model->sources, n_outputs, tsl_grid_sites(hidden->grid),
                                 sources, false};
    g_autofree float *outputs =
        g_malloc_n(n_outputs + state->marginals->n_planes, TSL_SPAN_LENGTH * sizeof(float));

    tsl_posterior_output_allocate(model, hidden->grid, detail, sources);
    for (size_t first = 0; first < output.n_sites; first += TSL_SPAN_LENGTH) {
        const size_t length = MIN(TSL_SPAN_LENGTH, output.n_sites - first);
        int32_t sites[TSL_SPAN_LENGTH];
        for (size_t i = 0, site = first; i < length; i++, site++) {
            sites[i] = (int32_t)site;
            for (size_t o = 0; o < n_outputs; o++) {
                const float mean = tsl_plane(state->means, o < n ? o : o - n)[site];
                outputs[o * TSL_SPAN_LENGTH + i] =
                    o < n ? mean : mean * mean + tsl_plane(state->spreads, o - n)[site];
            }
            for (size_t m = 0; m < state->marginals->n_planes; m++)
                outputs[(n_outputs + m) * TSL_SPAN_LENGTH + i] =
                    tsl_plane(state->marginals, m)[site];
        }
        tsl_posterior_output_take(&output, sites, length, outputs);
    }
}

const TslFamily tsl_mean_field = {false,         explicit_begin,     explicit_end,
                                  explicit_step, explicit_criterion, explicit_read};
