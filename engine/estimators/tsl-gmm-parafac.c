/* Fits a free Gaussian mixture to x, decomposes its covariances, and refines that by the weighted
 * Kullback-Leibler criterion with its term for the means. That criterion is the negative of EM's
 * bound for the tied components, so it is the class criterion on the mixture's moments. The sources
 * are their posterior mean under the tied components. */
#include "estimators/tsl-gmm-parafac.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "estimators/tsl-fit.h"
#include "inference/tsl-class-likelihood.h"
#include "inference/tsl-fisher-step.h"
#include "inference/tsl-mixture.h"
#include "inference/tsl-parafac.h"
#include "inference/tsl-posterior-output.h"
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
    gsl_rng *random;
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
        for (int step = 0; step < TRIAL_STEPS && !g_cancellable_is_cancelled(cancellable); step++)
            tsl_parameters_improve(&criterion, trial, 1);
        costs[i] = tsl_criterion_evaluate(&criterion, trial, NULL, NULL);
    }
    for (size_t i = 1; i < N_STARTS; i++)
        best = costs[i] < costs[best] ? i : best;
    tsl_model_assign(model, starts[best]);
    for (size_t i = 0; i < N_STARTS; i++)
        tsl_model_free(starts[i]);
}

static void stages_begin(TslFit *fit, TslPlanes *planes)
{
    TslModel *model = fit->model;
    g_autoptr(TslPlanes) sample = tsl_planes_sample(planes, SAMPLE_SITES);
    Stages *stages = fit->state = g_new(Stages, 1);

    *stages = (Stages){tsl_planes_ref(planes),
                       tsl_label_field_new(planes, 0, model->n_dims, TSL_FIELD_INDEPENDENT),
                       tsl_random_new((unsigned long)fit->settings.seed, 0), 0, -HUGE_VAL};
    model->stage = TSL_STAGE_MIXTURE;
    g_clear_pointer(&model->component_variances, g_free);
    g_clear_pointer(&model->mixture, tsl_class_sums_unref);
    /* Fewer components than three times the sources leave the variances too little room to differ.
     */
    model->mixture = tsl_mixture_start(sample, fit->settings.n_components, 3 * model->n_sources,
                                       stages->random, fit->cancellable);
    fit->settings.n_components = (int)model->mixture->n_joint;
}

static void stages_end(TslFit *fit)
{
    Stages *stages = fit->state;

    tsl_planes_unref(stages->planes);
    tsl_label_field_free(stages->field);
    gsl_rng_free(stages->random);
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

static TslReport fit_mixture(TslFit *fit)
{
    Stages *stages = fit->state;
    const size_t iteration = ++stages->n_iterations;
    const size_t n_sweeps = MIN(iteration, MOST_SWEEPS);
    const double before = stages->objective;

    for (size_t sweep = 0; sweep < n_sweeps; sweep++)
        stages->objective = tsl_mixture_step(stages->field, &fit->model->mixture, fit->cancellable);
    if (stages->objective - before < SETTLED_MIXTURE * (double)n_sweeps ||
        stages->n_iterations == MAX_MIXTURE_ITERATIONS) {
        g_autoptr(TslModel) earlier = tsl_model_copy(fit->model);
        tsl_gmm_parafac_decompose(fit->model, &fit->settings.hyper, stages->random,
                                  fit->cancellable);
        find_powers(fit->model);
        tsl_arrange_like(fit->model, earlier);
        fit->model->stage = TSL_STAGE_DIRECTIONS;
        stages->n_iterations = 0;
    }
    return (TslReport){stages->objective, N_("Log-likelihood of the free mixture"),
                       TSL_STATUS_RUNNING, 0};
}

static TslReport fit_directions(TslFit *fit)
{
    Stages *stages = fit->state;
    const TslCriterion criterion =
        tsl_class_criterion(fit->model, fit->model->mixture, &fit->settings.hyper);
    const double gain = tsl_parameters_improve(&criterion, fit->model, 2) / criterion.n_sites;
    const bool is_done =
        gain < SETTLED_DIRECTIONS || ++stages->n_iterations == MAX_DIRECTION_ITERATIONS;

    find_powers(fit->model);
    if (is_done)
        fit->model->stage = TSL_STAGE_MAIN;
    return (TslReport){
        -tsl_criterion_evaluate(&criterion, fit->model, NULL, NULL) / criterion.n_sites,
        N_("Bound of the tied mixture"), is_done ? TSL_STATUS_CONVERGED : TSL_STATUS_RUNNING, gain};
}

static TslReport stages_iterate(TslFit *fit)
{
    return fit->model->stage == TSL_STAGE_MIXTURE ? fit_mixture(fit) : fit_directions(fit);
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

static TslModel *stages_read(TslFit *fit, TslDetail detail, TslSource *sources)
{
    const Stages *stages = fit->state;
    TslModel *model = tsl_model_copy(fit->model);

    if (model->stage == TSL_STAGE_MIXTURE) {
        g_autoptr(TslPlanes) values = tsl_whitening_project(model->whitening, fit->cancellable);

        tsl_read_linear(values, model, sources);
        return model;
    }
    tsl_model_normalise(model, NULL);
    tsl_posterior_output_allocate(model, fit->grid, detail, sources);

    g_autoptr(TslClassTable) table = tsl_class_table_new_tied(model);
    tsl_label_field_sweep(
        stages->field,
        &(TslPass){.sweep = {.table = table, .read_only = true},
                   .take_outputs = take_sources,
                   .data = &(TslPosteriorOutput){.n_sources = model->n_sources, .sources = sources},
                   .cancellable = fit->cancellable});
    return model;
}

const TslMethod tsl_method_gmm_parafac = {false, stages_begin, stages_end, stages_iterate,
                                          stages_read};
