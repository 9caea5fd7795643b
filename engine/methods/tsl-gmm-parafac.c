/* Fits a free Gaussian mixture to x, decomposes its covariances, and refines that by the weighted
 * Kullback-Leibler criterion with its term for the means. That criterion is the negative of EM's
 * bound for the tied components, so it is the class criterion on the mixture's moments. The sources
 * are their posterior mean under the tied components. */
#include "methods/tsl-gmm-parafac.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "inference/tsl-class-likelihood.h"
#include "inference/tsl-fisher-step.h"
#include "inference/tsl-mixture.h"
#include "inference/tsl-parafac.h"
#include "inference/tsl-posterior-output.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"
#include "model/tsl-arrangement.h"

#define SAMPLE_SITES ((size_t)12288)

/* EM creeps, so an iteration makes one sweep more than the last, up to this many. */
#define MOST_SWEEPS ((size_t)8)
#define MAX_MIXTURE_ITERATIONS ((size_t)16)
#define SETTLED_MIXTURE 2e-5 /* nats a site, in one sweep */

#define N_STARTS ((size_t)6)
#define TRIAL_STEPS 12
#define MAX_DIRECTION_ITERATIONS ((size_t)40)
#define SETTLED_DIRECTIONS 1e-6

typedef struct {
    TslPlanes *planes;
    TslLabelField *field;
    size_t n_iterations; /* in this stage */
    double objective;
} Stages;

void tsl_gmm_parafac_decompose(TslModel *model, const TslHyperparameters *hyper, gsl_rng *random,
                               GCancellable *cancellable)
{
    const unsigned long seed = gsl_rng_get(random);
    TslModel *starts[N_STARTS];
    double costs[N_STARTS];
    size_t best = 0;

#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < N_STARTS; i++) {
        g_autoptr(gsl_rng) own = tsl_random_new(seed, i);
        starts[i] = tsl_model_copy(model);
        tsl_parafac_decompose(starts[i], own);

        g_autoptr(TslModel) trial = tsl_model_copy(starts[i]);
        const TslCriterion criterion = tsl_class_criterion(trial, trial->mixture, hyper);
        for (int step = 0; step < TRIAL_STEPS && !tsl_must_stop(cancellable); step++)
            tsl_parameters_improve(&criterion, trial, 1);
        costs[i] = tsl_criterion_evaluate(&criterion, trial, NULL, NULL);
    }
    for (size_t i = 1; i < N_STARTS; i++)
        best = costs[i] < costs[best] ? i : best;
    tsl_model_assign(model, starts[best]);
    for (size_t i = 0; i < N_STARTS; i++)
        tsl_model_free(starts[i]);
}

static void stages_begin(TslHidden *hidden, TslPlanes *planes)
{
    TslModel *model = hidden->model;
    g_autoptr(TslPlanes) sample = tsl_planes_sample(planes, SAMPLE_SITES);
    Stages *stages = hidden->state = g_new(Stages, 1);

    *stages = (Stages){
        tsl_planes_ref(planes),
        tsl_label_field_new(planes, 0, model->n_dims, TSL_FIELD_INDEPENDENT, hidden->cancellable),
        0, -HUGE_VAL};
    model->awaits_mixing = true;
    g_clear_pointer(&model->component_variances, g_free);
    g_clear_pointer(&model->mixture, tsl_class_sums_unref);
    /* Fewer components than three times the sources leave the variances too little room to differ.
     */
    model->mixture = tsl_mixture_start(sample, hidden->settings.n_components, 3 * model->n_sources,
                                       hidden->random, hidden->cancellable);
    hidden->settings.n_components = (int)model->mixture->n_joint;
}

static void stages_end(TslHidden *hidden)
{
    Stages *stages = hidden->state;

    tsl_planes_unref(stages->planes);
    tsl_label_field_free(stages->field);

    g_free(stages);
}

static void find_powers(TslModel *model)
{
    g_autofree double *noise = tsl_model_noise_covariance(model);
    const double total = tsl_class_sums_total(model->mixture);

    for (size_t j = 0; j < model->n_sources; j++)
        model->sources[j].power = 0;
    for (size_t c = 0; c < model->mixture->n_joint; c++) {
        TslClassLaw law;
        if (tsl_model_class_law(model, noise, c, &law))
            for (size_t j = 0; j < model->n_sources; j++)
                model->sources[j].power += model->mixture->counts[c] / total *
                                           (law.source_variances[j] + pow(law.source_means[j], 2));
    }
}

static TslProgress fit_mixture(TslHidden *hidden)
{
    Stages *stages = hidden->state;
    const size_t iteration = ++stages->n_iterations;
    const size_t n_sweeps = MIN(iteration, MOST_SWEEPS);
    const double before = stages->objective;

    for (size_t sweep = 0; sweep < n_sweeps; sweep++)
        stages->objective =
            tsl_mixture_step(stages->field, &hidden->model->mixture, hidden->cancellable);
    if (stages->objective - before < SETTLED_MIXTURE * (double)n_sweeps ||
        stages->n_iterations == MAX_MIXTURE_ITERATIONS) {
        g_autoptr(TslModel) earlier = tsl_model_copy(hidden->model);
        tsl_gmm_parafac_decompose(hidden->model, &hidden->settings.hyper, hidden->random,
                                  hidden->cancellable);
        find_powers(hidden->model);
        tsl_arrange_like(hidden->model, earlier);
        hidden->model->awaits_mixing = false;
        stages->n_iterations = 0;
    }
    return (TslProgress){
        stages->objective, N_("Log-likelihood of the free mixture"),
        .stage = hidden->model->awaits_mixing ? TSL_STAGE_MIXTURE : TSL_STAGE_DIRECTIONS,
        .detail = hidden->model->awaits_mixing ? NULL : N_("the best of six decompositions")};
}

static TslProgress fit_directions(TslHidden *hidden)
{
    Stages *stages = hidden->state;
    const TslCriterion criterion =
        tsl_class_criterion(hidden->model, hidden->model->mixture, &hidden->settings.hyper);
    const double gain = tsl_parameters_improve(&criterion, hidden->model, 2) / criterion.n_sites;
    const bool is_done =
        gain < SETTLED_DIRECTIONS || ++stages->n_iterations == MAX_DIRECTION_ITERATIONS;

    find_powers(hidden->model);

    return (TslProgress){-tsl_criterion_evaluate(&criterion, hidden->model, NULL, NULL) /
                             criterion.n_sites,
                         N_("Bound of the tied mixture"), .gain = gain, .has_ended = is_done,
                         .stage = is_done ? TSL_STAGE_MAIN : TSL_STAGE_DIRECTIONS};
}

static TslProgress stages_step(TslHidden *hidden, G_GNUC_UNUSED TslStep step)
{
    return hidden->model->awaits_mixing ? fit_mixture(hidden) : fit_directions(hidden);
}

static void take_sources(void *data, const int32_t *sites, size_t length, const float *outputs)
{
    const TslPosteriorOutput *output = data;
    const size_t n = output->n_sources;

    for (size_t j = 0; j < n; j++) {
        const TslSource *source = &output->sources[j];
        for (size_t i = 0; i < length && sites[i] != TSL_NO_SITE; i++) {
            const float mean = source->values[sites[i]] = outputs[j * TSL_SPAN_LENGTH + i];
            if (source->deviations)
                source->deviations[sites[i]] =
                    sqrtf(fmaxf(outputs[(n + j) * TSL_SPAN_LENGTH + i] - mean * mean, 0));
            source->variances[sites[i]] = expf(outputs[(2 * n + j) * TSL_SPAN_LENGTH + i]);
        }
    }
}

static void stages_read(TslHidden *hidden, G_GNUC_UNUSED TslDecision decision, TslDetail detail,
                        TslSource *sources)
{
    const Stages *stages = hidden->state;
    const TslModel *model = hidden->model;

    tsl_posterior_output_allocate(model, hidden->grid, detail, sources);

    g_autoptr(TslClassTable) table = tsl_class_table_new_tied(model);
    tsl_label_field_sweep(
        stages->field,
        &(TslPass){.sweep = {.table = table, .read_only = true},
                   .take_outputs = take_sources,
                   .data = &(TslPosteriorOutput){.n_sources = model->n_sources, .sources = sources},
                   .cancellable = hidden->cancellable});
}

static bool stages_suit(const TslProblemShape *shape)
{
    return shape->settings->estimator == TSL_ESTIMATOR_GMM_PARAFAC;
}

static const char *stages_refuse_more(const TslProblemShape *shape)
{
    return tsl_parafac_is_unique(shape->n_dims, shape->n_sources)
               ? NULL
               : N_("The free covariances of GMM-PARAFAC fit that many directions in endless ways; "
                    "Variational EM ties them together and can decide.");
}

static TslMemoryEstimate stages_measure(const TslProblemShape *shape)
{
    const double held = TSL_PLANE_BYTES * (2 * (double)shape->n_dims + 1);

    return (TslMemoryEstimate){.fit = held, .begun = held};
}

static TslIterationText stages_describe(const TslStepRecord *step)
{
    if (step->stage == TSL_STAGE_MIXTURE)
        return (TslIterationText){
            N_("EM on a free Gaussian mixture"),
            .parameters = {
                "(π, μ, Σ) ← argmax ∑_r ∑_m q(m) ln π_m N(g; μ_m, Σ_m)",
                N_("Each Gaussian moves to the sites that it claims. A plays no part yet.")}};
    TslIterationText text = {
        N_("PARAFAC of the mixture’s covariances"),
        {"A ← argmin ∑_m π_m KL(N(μ_m, Σ_m) ‖ N(A s_m, A C_m A^T + R)) − ln p(θ)",
         N_("The columns of A turn until they explain every Gaussian’s covariance and mean.")},
        .sources = {
            "f = ∑_m q(m) [s_m + C_m A^T (A C_m A^T + R)^{−1} (g − b − A s_m)]",
            N_("Each Gaussian shares out a site’s values, as strongly as it is probable there.")}};

    if (step->detail)
        text.parameters = (TslFormula){"(A, C) ← argmin ∑_m c_m |Σ_m − A C_m A^T − R|^2",
                                       N_("Alternating least squares finds the columns from which "
                                          "all the covariances are built.")};
    return text;
}

const TslMethod tsl_gmm_parafac = {
    .name = "gmm-parafac",
    .label = N_("GMM-PARAFAC"),
    .suits = stages_suit,
    .refuse_more_sources = stages_refuse_more,
    .joins_sources = true,
    .guess = tsl_guess_axes,
    .starts = TSL_TRIES_NO_START,
    .measure = stages_measure,
    .begin = stages_begin,
    .end = stages_end,
    .step = stages_step,
    .read = stages_read,
    .describe = stages_describe,
};
