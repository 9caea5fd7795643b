/* Priors without labels. Given a variance for each source at each site, the sites are Gaussian; the
 * source's law then sets those variances from the posterior. */
#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "inference/tsl-posterior-output.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"
#include "priors/tsl-potential.h"
#include "priors/tsl-site-law.h"

/* With more sources than dimensions, the variances take a while to tell them apart. */
#define UNDERDETERMINED_SETTLING 4
#define MODE_ROUNDS 10

#define HESSIAN_SITES 32768
#define MOST_THINNING ((size_t)16)

/* The variances go on improving the objective long after the parameters have stopped. */
#define OBJECTIVE_SHARE 0.02

typedef struct {
    TslPlanes *planes;
    TslPlanes *observed;
    TslPlanes *variances;
    double last_objective;
} Variances;

typedef struct {
    TslVarianceTable table;
    const TslPlanes *values, *observed, *variances;
    TslPlanes *means, *spreads;
} Pass;

static void solve_task(const void *data, size_t index, void *scratch, double *totals)
{
    const Pass *pass = data;
    const size_t first = index * TSL_SPAN_LENGTH;
    const TslVarianceSpan span = {
        .length = tsl_span_length(pass->values->grid, index),
        .stride = pass->values->stride,
        .values = pass->values->values + first,
        .variances = pass->variances->values + first,
        .observed = pass->observed->values + first,
        .means = pass->means ? pass->means->values + first : NULL,
        .spreads = pass->means ? pass->spreads->values + first : NULL,
    };

    tsl_kernels()->solve_sites(&pass->table, &span, scratch, (TslVarianceTotals *)totals);
}

/* Completes the pass from the model, and returns newly allocated totals. */
static TslVarianceTotals *solve(const TslHidden *hidden, const TslModel *model, Pass pass)
{
    const Variances *state = hidden->state;
    const size_t n_parameters = pass.table.n_parameters;
    const size_t n_totals = 2 + n_parameters * (n_parameters + 1);
    g_autofree double *noise = tsl_model_noise_covariance(model);
    double *totals = tsl_matrix_new(n_totals, 1);

    pass.table.n_dims = model->n_dims;
    pass.table.n_sources = model->n_sources;
    pass.table.mixing = model->mixing;
    pass.table.offset = model->offset;
    pass.table.noise_covariance = noise;
    pass.values = pass.values ? pass.values : state->planes;
    pass.variances = pass.variances ? pass.variances : state->variances;
    pass.observed = state->observed;
    tsl_parallel_run(&(TslTasks){solve_task, &pass, tsl_count_spans(hidden->grid),
                                 tsl_variance_scratch_size(&pass.table), n_totals,
                                 hidden->cancellable},
                     totals);
    return (TslVarianceTotals *)totals;
}

/* The Hessian is most of the work, and a climb needs it only roughly. */
static size_t count_skipped(const TslHidden *hidden)
{
    size_t step = 1;

    while (step < MOST_THINNING && 2 * (double)step * HESSIAN_SITES <= hidden->n_sites &&
           !tsl_estimator_info(&hidden->settings)->gives_intervals)
        step *= 2;
    return step - 1;
}

static double likelihood(const TslCriterion *criterion, const TslModel *model, double *gradient,
                         double *information)
{
    const size_t d = model->n_dims;
    const size_t count = gradient ? criterion->n_parameters : 0;
    const size_t n_noises = criterion->n_parameters - criterion->first_noise;
    g_autofree double *directions = tsl_matrix_new(n_noises + 1, d);

    for (size_t i = 0; i < n_noises; i++)
        for (size_t a = 0; a < d; a++)
            directions[i * d + a] =
                model->whitening->projection[a * n_noises + i] * sqrt(model->noise[i]);
    g_autofree TslVarianceTotals *totals =
        solve(criterion->data, model,
              (Pass){.table = {.n_parameters = count,
                               .n_offsets = criterion->first_variance - criterion->first_mean,
                               .n_noises = n_noises,
                               .noise_directions = directions,
                               .n_skipped = count_skipped(criterion->data)}});
    for (size_t p = 0; p < count; p++)
        gradient[p] += totals->derivatives[p];
    for (size_t i = 0; i < count * count; i++)
        information[i] += totals->derivatives[count + i];
    return totals->cost;
}

static TslCriterion variances_criterion(const TslHidden *hidden)
{
    return tsl_criterion_make(hidden->model, &hidden->settings.hyper, likelihood, hidden,
                              hidden->n_sites);
}

/* Sets `variances` from each source's moments. `spreads` may be NULL. */
static TslLawFindings apply_laws(const TslHidden *hidden, TslSourceModel *sources, TslStep step,
                                 const TslPlanes *means, const TslPlanes *spreads,
                                 TslPlanes *variances)
{
    const Variances *state = hidden->state;
    const size_t n = hidden->model->n_sources;
    const bool draws = step.decision == TSL_LABELS_DRAWN;
    const unsigned long seed = draws ? gsl_rng_get(hidden->random) : 0;
    TslLawFindings findings[TSL_MAX_JOINT_SOURCES];
    TslLawFindings sum = {0, 0};

#pragma omp parallel for schedule(dynamic)
    for (size_t j = 0; j < n; j++) {
        g_autoptr(gsl_rng) random = draws ? tsl_random_new(seed, j) : NULL;
        const TslLawStep law_step = {&hidden->model->prior,
                                     step.learns,
                                     tsl_hidden_learns_alpha(hidden, j),
                                     hidden->settings.order == TSL_AUTO,
                                     n > hidden->model->n_dims,
                                     random,
                                     hidden->cancellable};
        const TslSourceMoments moments = {state->planes, tsl_plane(means, j),
                                          spreads ? tsl_plane(spreads, j) : NULL};
        findings[j] =
            tsl_site_law_update(&law_step, &moments, &sources[j], tsl_plane(variances, j));
    }
    for (size_t j = 0; j < n; j++) {
        sum.log_density += findings[j].log_density;
        sum.gain += findings[j].gain;
    }
    return sum;
}

static void variances_begin(TslHidden *hidden, TslPlanes *planes)
{
    TslModel *model = hidden->model;
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *moments = tsl_matrix_new(d, d);
    Variances *state = hidden->state = g_new(Variances, 1);
    double power = 1e-9;

    *state = (Variances){tsl_planes_ref(planes), tsl_planes_new(planes->grid, 1),
                         tsl_planes_new(planes->grid, n), -HUGE_VAL};
    tsl_planes_moments(planes, d, moments);
    for (size_t a = 0; a < d; a++)
        power += moments[a * d + a] / (double)MAX(d, n);
    for (size_t site = 0;
         site < tsl_grid_sites(planes->grid) && tsl_goes_on(site, hidden->cancellable); site++) {
        state->observed->values[site] = tsl_planes_observes(planes, site);
        for (size_t j = 0; j < n; j++)
            tsl_plane(state->variances, j)[site] =
                (float)(model->sources[j].power > 0 ? model->sources[j].power : power);
    }
    hidden->n_settling = n > d ? UNDERDETERMINED_SETTLING : 1;
}

static void variances_end(TslHidden *hidden)
{
    Variances *state = hidden->state;

    tsl_planes_unref(state->planes);
    tsl_planes_unref(state->observed);
    tsl_planes_unref(state->variances);
    g_free(state);
}

/* Draws sources and noise from the prior, and subtracts the data that they would give. */
static void perturb_span(const TslHidden *hidden, const double *noise_root, gsl_rng *random,
                         size_t span, TslPlanes *sources, TslPlanes *values)
{
    const Variances *state = hidden->state;
    const TslModel *model = hidden->model;
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    const size_t end = MIN((span + 1) * TSL_SPAN_LENGTH, tsl_grid_sites(hidden->grid));

    for (size_t site = span * TSL_SPAN_LENGTH; site < end; site++) {
        double noise[TSL_MAX_DIMS];
        for (size_t j = 0; j < n; j++)
            tsl_plane(sources, j)[site] = (float)gsl_ran_gaussian_ziggurat(
                random, sqrt((double)tsl_plane(state->variances, j)[site]));
        for (size_t a = 0; a < d; a++)
            noise[a] = gsl_ran_gaussian_ziggurat(random, 1);
        for (size_t a = 0; a < d; a++) {
            double value = (double)tsl_plane(state->planes, a)[site];
            for (size_t j = 0; j < n; j++)
                value -= model->mixing[a * n + j] * (double)tsl_plane(sources, j)[site];
            for (size_t b = 0; b < d; b++)
                value -= noise_root[a * d + b] * noise[b];
            tsl_plane(values, a)[site] = (float)value;
        }
    }
}

/* A draw from the prior, plus the posterior mean of what it leaves unexplained, is a draw from the
 * posterior. It replaces the means. */
static void draw_sources(const TslHidden *hidden, TslPlanes *means, TslPlanes *spreads)
{
    const TslModel *model = hidden->model;
    const unsigned long seed = gsl_rng_get(hidden->random);
    g_autofree double *noise = tsl_model_noise_covariance(model);
    g_autofree double *noise_root = tsl_matrix_new(model->n_dims, model->n_dims);
    g_autoptr(TslPlanes) sources = tsl_planes_new(hidden->grid, model->n_sources);
    g_autoptr(TslPlanes) values = tsl_planes_new(hidden->grid, model->n_dims);

    tsl_matrix_power(model->n_dims, noise, 0.5, noise_root);
#pragma omp parallel for schedule(dynamic)
    for (size_t span = 0; span < tsl_count_spans(hidden->grid); span++) {
        g_autoptr(gsl_rng) random = tsl_random_new(seed, span);
        perturb_span(hidden, noise_root, random, span, sources, values);
    }
    g_free(solve(hidden, model, (Pass){.values = values, .means = means, .spreads = spreads}));
    for (size_t i = 0; i < model->n_sources * sources->stride; i++)
        means->values[i] += sources->values[i];
}

/* With more sources than dimensions the bound would merge them, so A stays as classes found it. */
static bool borrows_mixing(const TslModel *model)
{
    return model->n_sources > model->n_dims && tsl_prior_has_potential(&model->prior);
}

static TslProgress variances_step(TslHidden *hidden, TslStep step)
{
    Variances *state = hidden->state;
    TslModel *model = hidden->model;
    /* A filter's variances are parameters, and nothing is hidden. */
    const bool draws = step.decision == TSL_LABELS_DRAWN && tsl_prior_has_potential(&model->prior);
    g_autoptr(TslPlanes) means = tsl_planes_new(hidden->grid, model->n_sources);
    g_autoptr(TslPlanes) spreads = tsl_planes_new(hidden->grid, model->n_sources);
    g_autofree TslVarianceTotals *totals =
        solve(hidden, model, (Pass){.means = means, .spreads = spreads});
    TslProgress progress = {.objective_name = N_("Log-likelihood given the variances")};

    if (draws)
        draw_sources(hidden, means, spreads);
    const TslLawFindings findings =
        apply_laws(hidden, model->sources,
                   (TslStep){draws ? step.decision : TSL_LABELS_WEIGHED, .learns = step.learns},
                   means, draws ? NULL : spreads, state->variances);
    progress.objective = -totals->cost / hidden->n_sites;
    if (!draws) {
        progress.objective += (totals->prior_cost + findings.log_density) / hidden->n_sites;
        progress.is_likelihood = true;
        for (size_t j = 0; j < model->n_sources; j++)
            progress.is_likelihood &= model->sources[j].alpha == 0;
        progress.objective_name =
            model->prior.ties_neighbours ? N_("Held-out lower bound") : N_("Lower bound");
    }
    const double change = hidden->n_sites * fabs(progress.objective - state->last_objective);
    progress.gain = (borrows_mixing(model) ? 0 : findings.gain) + OBJECTIVE_SHARE * change;
    state->last_objective = progress.objective;

    if (step.moves && (draws || !borrows_mixing(model))) {
        g_autoptr(TslModel) before = tsl_model_copy(model);
        progress.gain += tsl_hidden_move(hidden, step.decision, 1);
        tsl_model_blend(model, before, 1 - tsl_site_law_step_share(&model->prior));
    }
    return progress;
}

static void variances_read(TslHidden *hidden, TslDecision decision, TslDetail detail,
                           TslSource *sources)
{
    const Variances *state = hidden->state;
    const size_t n = hidden->model->n_sources;
    const size_t n_sites = tsl_grid_sites(hidden->grid);
    const bool seeks_mode =
        decision == TSL_LABELS_BEST && tsl_prior_has_potential(&hidden->model->prior);
    g_autoptr(TslModel) model = tsl_model_copy(hidden->model);
    g_autoptr(TslPlanes) reweighed = seeks_mode ? tsl_planes_new(hidden->grid, n) : NULL;
    g_autoptr(TslPlanes) means = tsl_planes_new(hidden->grid, n);
    g_autoptr(TslPlanes) spreads = tsl_planes_new(hidden->grid, n);
    Pass pass = {.variances = state->variances, .means = means, .spreads = spreads};

    g_free(solve(hidden, model, pass));
    /* Reweighing by the means alone, without their spread, climbs to the sources' mode. */
    for (int round = 0; seeks_mode && round < MODE_ROUNDS; round++) {
        apply_laws(hidden, model->sources, (TslStep){.decision = decision}, means, NULL, reweighed);
        pass.variances = reweighed;
        g_free(solve(hidden, model, pass));
    }
    if (!(detail & TSL_DETAIL_UNCERTAINTY))
        g_clear_pointer(&spreads, tsl_planes_unref);
    tsl_posterior_output_allocate(model, hidden->grid, detail, sources);
    for (size_t j = 0; j < n && !tsl_must_stop(hidden->cancellable); j++) {
        memcpy(sources[j].values, tsl_plane(means, j), n_sites * sizeof(float));
        memcpy(sources[j].variances, tsl_plane(pass.variances, j), n_sites * sizeof(float));
        for (size_t site = 0; spreads && site < n_sites; site++)
            sources[j].deviations[site] = sqrtf(fabsf(tsl_plane(spreads, j)[site]));
    }
}

static bool variances_suit(const TslProblemShape *shape)
{
    return !tsl_prior_has_classes(&shape->prior);
}

static bool sets_alpha_above_zero(const TslProblemShape *shape)
{
    for (size_t j = 0; j < shape->n_sources; j++)
        if (shape->settings->alpha[j] > 0)
            return true;
    return false;
}

const char *tsl_refuse_potential(const TslProblemShape *shape)
{
    const TslPotentialInfo *potential = tsl_potential_info(shape->prior.potential);
    const TslDecision decision = tsl_estimator_info(shape->settings)->decision;

    if (!tsl_prior_has_potential(&shape->prior))
        return NULL;
    if (potential->is_bounded && decision != TSL_LABELS_BEST)
        return N_("A bounded potential has no density, so there is no posterior to average over, "
                  "only a mode: use Joint MAP.");
    if (decision != TSL_LABELS_DRAWN)
        return NULL;
    if (!potential->draw_variance)
        return N_("Under this potential a hidden variance has no conditional law in closed form, "
                  "so Gibbs sampling has nothing to draw it from.");
    if (shape->prior.ties_neighbours && sets_alpha_above_zero(shape))
        return N_("Tied variances are defined site by site and have no joint law, so Gibbs "
                  "sampling needs alpha 0 with this prior.");
    return NULL;
}

static const char *variances_refuse_more(const TslProblemShape *shape)
{
    return tsl_prior_is_white_gaussian(&shape->prior)
               ? N_("Gaussian sources add up to one Gaussian, whatever their number; choose "
                    "another "
                    "prior.")
               : NULL;
}

static TslMemoryEstimate variances_measure(const TslProblemShape *shape)
{
    const double n = (double)shape->n_sources;
    const double held = TSL_PLANE_BYTES * ((double)shape->n_dims + 1 + n);
    const bool seeks_mode = tsl_estimator_info(shape->settings)->decision == TSL_LABELS_BEST;

    const double moments = 2 * TSL_PLANE_BYTES * n;

    return (TslMemoryEstimate){held, held, moments + tsl_measure_site_laws(shape),
                               .reading = moments + (seeks_mode ? TSL_PLANE_BYTES * n : 0)};
}

#define SITE_LAW "N(g; b, A V A^T + R)"

static TslIterationText variances_describe(const TslStepRecord *step)
{
    TslIterationText text = {
        tsl_prior_has_filter(&step->prior) ? N_("EM on Whittle’s likelihood")
                                           : N_("Variational EM on hidden variances"),
        {"θ ← argmax ln p(θ) + ∑_r ln " SITE_LAW,
         N_("A and the noise are fitted, given each source’s variance V at each site.")},
        tsl_variance_formula(step),
        {"f = V A^T (A V A^T + R)^{−1} (g − b)",
         N_("The sources share out each site’s values by their variances there.")},
    };

    if (step->made.decision == TSL_LABELS_DRAWN) {
        text.name = N_("Collapsed Gibbs sampling");
        text.parameters =
            (TslFormula){"θ ~ p(θ) ∏_r " SITE_LAW, N_("A and the noise are drawn at random, given "
                                                      "each source’s variance V at each site.")};
    }
    if (step->readout == TSL_LABELS_BEST && tsl_prior_has_potential(&step->prior))
        text.sources =
            (TslFormula){"f = argmax N(g; A f + b, R) exp(−∑_j φ(f_j / s))",
                         N_("The sources climb to their mode, by reweighted least squares.")};
    return text;
}

const TslMethod tsl_site_variances = {
    .name = "site-variances",
    .label = N_("A hidden variance at each site"),
    .suits = variances_suit,
    .refuse = tsl_refuse_potential,
    .refuse_more_sources = variances_refuse_more,
    .joins_sources = true,
    .guess = tsl_guess_directions,
    .measure = variances_measure,
    .takes_momentum = true,
    .follows_changes = true,
    .begin = variances_begin,
    .end = variances_end,
    .step = variances_step,
    .criterion = variances_criterion,
    .read = variances_read,
    .describe = variances_describe,
    .applier = &tsl_site_variances,
};
