/* Several chains of a collapsed sampler: hidden variables given the parameters, then parameters
 * given those, with the sources integrated out. The sources' mean given each draw is averaged
 * exactly. What only a pseudo-likelihood can learn, such as alpha, is held after the burn-in.
 *
 * With many sites the chains run on a sample of them. Their draws are narrowed about the mode of
 * all sites, and one more chain draws the hidden variables of all sites. */
#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "estimators/tsl-draws.h"
#include "estimators/tsl-fit.h"
#include "inference/tsl-fisher-step.h"
#include "inference/tsl-posterior-output.h"

#define N_CHAINS ((size_t)4)

/* Far from the posterior's bulk the Metropolis moves are refused, so the chains climb there first.
 * They are then thrown apart, so that agreement means something. */
#define CLIMBING_STEPS ((size_t)6)
#define SCATTER 3.0
#define BURN_IN ((size_t)40)

#define LEAST_LENGTH ((size_t)120)
#define CHECKING_PERIOD ((size_t)20)
#define GOOD_R_HAT 1.05
#define GOOD_EFFECTIVE_SIZE 100

#define SAMPLED_SITES ((size_t)1 << 14)
#define MOST_CLIMBS ((size_t)200)

/* The chain on all sites follows the others for the end of the burn-in and for so many draws, and
 * after that only once in a period. */
#define WHOLE_BURN_IN ((size_t)16)
#define WHOLE_DRAWS ((size_t)64)
#define WHOLE_PERIOD ((size_t)100)

/* Running means at each site. */
typedef struct {
    float *values, *squares, *log_variances, *probabilities;
} Averages;

typedef struct {
    TslHidden *chains[N_CHAINS]; /* the first is the fit's own, unless there is a sample */
    size_t n_steps;
    size_t n_averaged;
    TslPlanes *sample; /* NULL where the chains have all sites; the next three are then unused */
    TslModel *mode;    /* of all sites; NULL until the fit has climbed to it */
    size_t n_climbs;
    GPtrArray *own_draws; /* as the chains made them */
    TslModel *mean_model;
    Averages averages[TSL_MAX_JOINT_SOURCES];
} Sampler;

static void gibbs_begin(TslFit *fit, TslPlanes *planes)
{
    const size_t n_sites = tsl_grid_sites(fit->grid);
    Sampler *sampler = fit->state = g_new0(Sampler, 1);

    fit->n_chains = N_CHAINS;
    fit->chains = sampler->chains;
    sampler->mean_model = tsl_model_copy(fit->model);
    sampler->sample = tsl_fit_sample(fit, planes, SAMPLED_SITES);
    sampler->own_draws = g_ptr_array_new_with_free_func(tsl_model_destroy);
    sampler->chains[0] = fit->hidden;
    for (size_t c = sampler->sample ? 0 : 1; c < N_CHAINS; c++)
        sampler->chains[c] =
            tsl_hidden_new(fit->hidden->method, sampler->sample ? sampler->sample : planes,
                           tsl_model_copy(fit->model), &fit->settings, c, fit->cancellable);
    for (size_t j = 0; j < fit->model->n_sources; j++)
        sampler->averages[j] =
            (Averages){g_new0(float, n_sites), g_new0(float, n_sites), g_new0(float, n_sites),
                       g_malloc0_n(n_sites, fit->model->sources[j].n_classes * sizeof(float))};
}

static void gibbs_end(TslFit *fit)
{
    Sampler *sampler = fit->state;

    for (size_t c = sampler->sample ? 0 : 1; c < N_CHAINS; c++) {
        TslModel *model = sampler->chains[c]->model;
        tsl_hidden_free(sampler->chains[c]);
        tsl_model_free(model);
    }
    for (size_t j = 0; j < fit->model->n_sources; j++) {
        g_free(sampler->averages[j].values);
        g_free(sampler->averages[j].squares);
        g_free(sampler->averages[j].log_variances);
        g_free(sampler->averages[j].probabilities);
    }
    tsl_model_free(sampler->mean_model);
    g_clear_pointer(&sampler->sample, tsl_planes_unref);
    g_clear_pointer(&sampler->mode, tsl_model_free);
    g_ptr_array_unref(sampler->own_draws);
    g_free(sampler);
}

static void scatter(TslHidden *chain)
{
    const TslCriterion criterion = chain->method->criterion(chain);
    const size_t n = criterion.n_parameters;
    g_autofree double *gradient = tsl_matrix_new(n, 1);
    g_autofree double *factor = tsl_matrix_new(n, n);

    tsl_criterion_evaluate(&criterion, chain->model, gradient, factor);
    /* A parameter that only its prior holds is not thrown further than it can find its way back. */
    for (size_t p = 0; p < n; p++)
        factor[p * n + p] += 10 * SCATTER * SCATTER;
    if (tsl_matrix_cholesky(n, factor, NULL))
        tsl_parameters_scatter(&criterion, factor, SCATTER, chain->random, chain->model);
}

static TslProgress advance(TslHidden *chain, size_t step)
{
    const TslDecision decision = step < CLIMBING_STEPS ? TSL_LABELS_WEIGHED : TSL_LABELS_DRAWN;

    if (step == CLIMBING_STEPS && chain->method->criterion)
        scatter(chain);
    return tsl_hidden_step(chain, (TslStep){decision, true, step < BURN_IN});
}

static void average(const TslSource *source, size_t n_sites, size_t n_classes, float share,
                    Averages *averages)
{
    for (size_t site = 0; site < n_sites; site++) {
        const float value = source->values[site];
        const float square = value * value + source->deviations[site] * source->deviations[site];
        averages->values[site] += share * (value - averages->values[site]);
        averages->squares[site] += share * (square - averages->squares[site]);
    }
    for (size_t site = 0; source->variances && site < n_sites; site++)
        averages->log_variances[site] +=
            share * (logf(source->variances[site] + 1e-20F) - averages->log_variances[site]);
    for (size_t i = 0; i < n_classes * n_sites; i++)
        averages->probabilities[i] +=
            share * ((float)source->probabilities[i] - averages->probabilities[i]);
}

static void keep_sources(TslFit *fit, TslHidden *chain)
{
    Sampler *sampler = fit->state;
    TslSource sources[TSL_MAX_JOINT_SOURCES] = {{0}};

    sampler->n_averaged++;
    tsl_model_free(tsl_read_hidden(chain, TSL_LABELS_DRAWN, TSL_DETAIL_UNCERTAINTY, sources));
#pragma omp parallel for
    for (size_t j = 0; j < fit->model->n_sources; j++) {
        average(&sources[j], tsl_grid_sites(fit->grid), fit->model->sources[j].n_classes,
                1 / (float)sampler->n_averaged, &sampler->averages[j]);
        tsl_source_clear(&sources[j]);
    }
}

static void keep_parameters(Sampler *sampler, GPtrArray *draws)
{
    for (size_t c = 0; c < N_CHAINS; c++) {
        TslModel *draw = tsl_model_copy(sampler->chains[c]->model);
        tsl_model_normalise(draw, NULL);
        g_ptr_array_add(draws, draw);
        tsl_model_blend(sampler->mean_model, draw, 1.0 / draws->len);
    }
}

static void keep_above(size_t count, const double *usual, double *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fmax(values[i], usual[i] / 2);
}

/* A draw from the sample, as one from all sites: mode + (draw - mean) sqrt(sample / all). */
static TslModel *narrow(const TslFit *fit, const TslModel *draw)
{
    const Sampler *sampler = fit->state;
    const double factor = sqrt(sampler->chains[0]->n_sites / fit->hidden->n_sites);
    TslModel *narrowed = tsl_model_copy(sampler->mode);

    tsl_model_blend(narrowed, draw, factor / (1 + factor));
    tsl_model_blend(narrowed, sampler->mean_model, -factor);
    keep_above(narrowed->whitening->n_channels, sampler->mode->noise, narrowed->noise);
    for (size_t j = 0; j < narrowed->n_sources; j++) {
        const TslSourceModel *usual = &sampler->mode->sources[j];
        TslSourceModel *source = &narrowed->sources[j];

        keep_above(source->n_classes, usual->variance, source->variance);
        keep_above(source->n_classes, usual->weight, source->weight);
        keep_above(source->n_classes, usual->share, source->share);
    }
    return narrowed;
}

static TslReport climb_to_mode(TslFit *fit)
{
    Sampler *sampler = fit->state;
    const TslProgress progress = tsl_hidden_climb(fit->hidden);

    if (tsl_hidden_has_converged(fit->hidden, progress) || ++sampler->n_climbs == MOST_CLIMBS) {
        tsl_model_normalise(fit->model, NULL);
        sampler->mode = tsl_model_copy(fit->model);
        for (size_t c = 0; c < N_CHAINS; c++)
            tsl_model_assign(sampler->chains[c]->model, fit->model);
    }
    return (TslReport){progress.objective, progress.objective_name, TSL_STATUS_RUNNING, 0,
                       tsl_hidden_record(fit->hidden, TSL_STAGE_BURN_IN, progress)};
}

/* `length` is that of each chain since the burn-in. */
static void follow_sample(TslFit *fit, size_t length)
{
    Sampler *sampler = fit->state;

    if (length > 0) {
        keep_parameters(sampler, sampler->own_draws);
        /* The mean that they are measured from has moved. */
        if (length % CHECKING_PERIOD == 0)
            g_ptr_array_set_size(fit->draws, 0);
        while (fit->draws->len < sampler->own_draws->len)
            g_ptr_array_add(fit->draws, narrow(fit, sampler->own_draws->pdata[fit->draws->len]));
        tsl_model_assign(fit->model, fit->draws->pdata[fit->draws->len - N_CHAINS]);
        fit->mean = sampler->mode;
    }
    if (sampler->n_steps + WHOLE_BURN_IN <= BURN_IN ||
        (length > WHOLE_DRAWS && length % WHOLE_PERIOD != 0))
        return;
    tsl_hidden_step(fit->hidden, (TslStep){.decision = TSL_LABELS_DRAWN});
    if (length > 0)
        keep_sources(fit, fit->hidden);
}

static TslReport gibbs_iterate(TslFit *fit)
{
    Sampler *sampler = fit->state;
    TslProgress progress[N_CHAINS];

    if (sampler->sample && !sampler->mode)
        return climb_to_mode(fit);
#pragma omp parallel for schedule(dynamic)
    for (size_t c = 0; c < N_CHAINS; c++)
        progress[c] = advance(sampler->chains[c], sampler->n_steps);
    sampler->n_steps++;

    const size_t length = MAX(sampler->n_steps, BURN_IN) - BURN_IN;
    TslReport report = {progress[0].objective, progress[0].objective_name, TSL_STATUS_RUNNING, 0,
                        tsl_hidden_record(fit->hidden,
                                          length > 0 ? TSL_STAGE_MAIN : TSL_STAGE_BURN_IN,
                                          progress[0])};

    if (sampler->sample) {
        report.step.detail = N_("the chains run on a sample of the sites");
        follow_sample(fit, length);
    } else if (length > 0) {
        keep_sources(fit, sampler->chains[sampler->n_averaged % N_CHAINS]);
        keep_parameters(sampler, fit->draws);
        fit->mean = sampler->mean_model;
    }
    if (length >= LEAST_LENGTH && length % CHECKING_PERIOD == 0) {
        const TslDiagnosis diagnosis = tsl_draws_diagnose(fit->draws, N_CHAINS);
        if (diagnosis.r_hat < GOOD_R_HAT && diagnosis.effective_size > GOOD_EFFECTIVE_SIZE)
            report.status = TSL_STATUS_CONVERGED;
    }
    return report;
}

static void read_averages(const Averages *averages, size_t n_sites, size_t n_classes,
                          TslSource *source)
{
    for (size_t site = 0; site < n_sites; site++) {
        const float *probabilities = averages->probabilities + site;
        source->values[site] = averages->values[site];
        if (source->deviations)
            source->deviations[site] =
                sqrtf(fmaxf(averages->squares[site] - powf(averages->values[site], 2), 0));
        if (source->variances)
            source->variances[site] = expf(averages->log_variances[site]);
        for (size_t k = 0; k < n_classes; k++) {
            if (probabilities[k * n_sites] > probabilities[source->labels[site] * n_sites])
                source->labels[site] = (uint8_t)k;
            if (source->probabilities)
                source->probabilities[k * n_sites + site] =
                    (uint8_t)lrintf(probabilities[k * n_sites]);
        }
    }
}

/* The chain itself never needs the sources, so they are drawn only to be shown, each from its own
 * law given the first chain's hidden variables. */
static TslModel *read_draw(TslFit *fit, TslDetail detail, TslSource *sources)
{
    const Sampler *sampler = fit->state;
    TslModel *model = tsl_read_hidden(fit->hidden, TSL_LABELS_DRAWN, detail, sources);

#pragma omp parallel for
    for (size_t j = 0; j < model->n_sources; j++) {
        g_autoptr(gsl_rng) random = tsl_random_new(
            (unsigned long)fit->settings.seed, N_CHAINS + sampler->n_steps * model->n_sources + j);

        for (size_t site = 0; site < tsl_grid_sites(fit->grid); site++) {
            const float value =
                sources[j].values[site] +
                (float)gsl_ran_gaussian_ziggurat(random, (double)sources[j].deviations[site]);

            sources[j].values[site] =
                model->prior.law == TSL_LAW_NON_NEGATIVE ? fabsf(value) : value;
        }
    }
    return model;
}

static TslModel *gibbs_read(TslFit *fit, TslDetail detail, TslSource *sources)
{
    const Sampler *sampler = fit->state;

    if (detail & TSL_DETAIL_DRAW)
        return read_draw(fit, detail, sources);
    if (sampler->n_averaged == 0)
        return tsl_read_hidden(fit->hidden, TSL_LABELS_DRAWN, detail, sources);

    tsl_posterior_output_allocate(fit->model, fit->grid, detail, sources);
#pragma omp parallel for
    for (size_t j = 0; j < fit->model->n_sources; j++)
        read_averages(&sampler->averages[j], tsl_grid_sites(fit->grid),
                      fit->model->sources[j].n_classes, &sources[j]);
    return tsl_model_copy(fit->mean);
}

static void gibbs_measure(const TslProblemShape *shape, double n_sites, TslMemoryEstimate *need)
{
    const double n = (double)shape->n_sources;
    const double shared = shape->n_classes > 0 ? 0 : TSL_PLANE_BYTES * (double)shape->n_dims;
    const double n_chains = tsl_method_for(shape) == &tsl_joint_labels &&
                                    n_sites > (double)(TSL_LEAST_THINNING * SAMPLED_SITES)
                                ? 1 + (double)((N_CHAINS + 1) * SAMPLED_SITES) / n_sites
                                : (double)N_CHAINS;

    need->fit =
        shared + n_chains * (need->fit - shared) + TSL_PLANE_BYTES * (3 * n + shape->n_classes);
    need->begun = shared + n_chains * (need->begun - shared);
    /* It reads one chain's sources for each draw that it keeps. */
    need->work += (3 * TSL_PLANE_BYTES + TSL_LABEL_BYTES) * n + shape->n_classes;
}

const TslScheme tsl_scheme_gibbs = {
    .measure = gibbs_measure,
    .begin = gibbs_begin,
    .end = gibbs_end,
    .iterate = gibbs_iterate,
    .read = gibbs_read,
};
