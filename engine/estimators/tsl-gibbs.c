/* A collapsed sampler: labels given the parameters, then parameters given the labels, both with the
 * sources integrated out. The sources' mean given each draw is averaged exactly. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-parallel.h"
#include "estimators/tsl-label-prior.h"
#include "estimators/tsl-parameter-step.h"
#include "estimators/tsl-reading.h"

#define BURN_IN ((size_t)60)
#define N_DRAWS ((size_t)200)

typedef struct {
    gsl_rng *random;
    size_t n_steps;
    size_t n_draws;
    TslModel *mean_model;
    /* For each site, the running means of the sweep's outputs and marginals. */
    size_t n_outputs;
    float *means;
} Sampler;

static void gibbs_begin(TslFit *fit)
{
    Sampler *sampler = g_new0(Sampler, 1);

    sampler->random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(sampler->random, (unsigned long)fit->settings.seed + fit->n_sweeps + 1);
    sampler->mean_model = tsl_model_copy(fit->model);
    for (size_t j = 0; j < fit->model->n_sources; j++)
        sampler->n_outputs += 1 + fit->model->sources[j].n_classes;
    sampler->means = tsl_buffer_new(tsl_grid_sites(fit->grid), sampler->n_outputs * sizeof(float));
    fit->state = sampler;
}

static void gibbs_end(TslFit *fit)
{
    Sampler *sampler = fit->state;

    gsl_rng_free(sampler->random);
    tsl_model_free(sampler->mean_model);
    tsl_buffer_free(sampler->means);
    g_free(sampler);
}

static void average_outputs(void *data, const int32_t *sites, size_t length, const float *outputs)
{
    const Sampler *sampler = data;
    const float share = 1 / (float)sampler->n_draws;

    for (size_t i = 0; i < length; i++) {
        if (sites[i] == TSL_NO_SITE)
            continue;
        float *means = sampler->means + (size_t)sites[i] * sampler->n_outputs;
        for (size_t o = 0; o < sampler->n_outputs; o++)
            means[o] += share * (outputs[o * TSL_SPAN_LENGTH + i] - means[o]);
    }
}

static void draw_weights(TslModel *model, double n_sites, gsl_rng *random)
{
    for (TslSourceModel *source = model->sources; source < model->sources + model->n_sources;
         source++) {
        double counts[TSL_MAX_CLASSES];
        for (size_t k = 0; k < source->n_classes; k++)
            counts[k] = n_sites * source->share[k] + 1;
        gsl_ran_dirichlet(random, source->n_classes, counts, source->weight);
    }
}

static TslProgress gibbs_iterate(TslFit *fit)
{
    Sampler *sampler = fit->state;
    const TslFieldKind kind = tsl_label_field_kind(fit->field);
    const bool is_burnt_in = sampler->n_steps++ >= BURN_IN;
    g_autoptr(TslModel) normalised = tsl_model_copy(fit->model);

    tsl_model_normalise(normalised);
    if (is_burnt_in)
        tsl_model_blend(sampler->mean_model, normalised, 1 / (double)++sampler->n_draws);
    g_auto(TslFindings) findings =
        tsl_fit_sweep(fit, normalised,
                      (TslPass){.sweep.decision = TSL_LABELS_DRAWN,
                                .take_outputs = is_burnt_in ? average_outputs : NULL,
                                .data = sampler});

    /* Far from the posterior's bulk the Metropolis moves are refused, so climb there first. */
    if (sampler->n_steps <= BURN_IN / 2)
        tsl_parameters_improve(&findings.criterion, fit->model);
    tsl_parameters_draw(&findings.criterion, fit->model, sampler->random);
    if (kind == TSL_FIELD_INDEPENDENT)
        draw_weights(fit->model, findings.n_sites, sampler->random);
    else if (!is_burnt_in)
        tsl_label_prior_learn(fit->model, &fit->settings, kind, findings.totals, findings.n_sites);

    TslProgress progress = tsl_fit_likelihood(fit, &findings);
    progress.has_converged = sampler->n_draws >= N_DRAWS;
    return progress;
}

static TslModel *gibbs_read(TslFit *fit, TslDetail detail, TslSource *sources)
{
    const Sampler *sampler = fit->state;

    if (sampler->n_draws == 0)
        return tsl_read_labels(fit, TSL_LABELS_DRAWN, detail, sources);

    TslReading reading = tsl_reading_begin(sampler->mean_model, fit->grid, detail, sources);
    g_autofree float *outputs = g_malloc_n(sampler->n_outputs, TSL_SPAN_LENGTH * sizeof(float));
    for (size_t first = 0; first < reading.n_sites; first += TSL_SPAN_LENGTH) {
        const size_t length = MIN(TSL_SPAN_LENGTH, reading.n_sites - first);
        int32_t sites[TSL_SPAN_LENGTH];
        for (size_t i = 0; i < length; i++) {
            sites[i] = (int32_t)(first + i);
            for (size_t o = 0; o < sampler->n_outputs; o++)
                outputs[o * TSL_SPAN_LENGTH + i] =
                    sampler->means[(first + i) * sampler->n_outputs + o];
        }
        tsl_reading_take(&reading, sites, length, outputs);
    }
    return tsl_model_copy(sampler->mean_model);
}

const TslMethod tsl_method_gibbs = {
    .has_labels = true,
    .is_random = true,
    .begin = gibbs_begin,
    .end = gibbs_end,
    .iterate = gibbs_iterate,
    .read = gibbs_read,
};
