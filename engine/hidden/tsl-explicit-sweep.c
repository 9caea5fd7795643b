#include "hidden/tsl-explicit-sweep.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

#define MAX_SOURCES ((size_t)TSL_MAX_JOINT_SOURCES)

typedef struct {
    const TslHidden *hidden;
    const TslModel *model;
    const TslExplicit *state;
    TslDecision decision;
    size_t colour;
    unsigned long seed;
    double *gains;     /* mixing' noise^-1, sources x dims */
    double *precision; /* that times the mixing matrix */
} Sweep;

/* One class of one source at one site, given the neighbours. */
typedef struct {
    double votes, neighbour_sum, neighbour_spread;
    double mean, precision;
    double probability;
} Option;

typedef struct {
    size_t site;
    bool is_observed;
    double values[TSL_MAX_DIMS + MAX_SOURCES]; /* x, then the sources */
    Option options[TSL_MAX_MARGINALS];
    /* The Gaussian prior that the present labels amount to, and the posterior's covariance. */
    double prior_precisions[MAX_SOURCES], prior_pulls[MAX_SOURCES];
    double covariance[MAX_SOURCES * MAX_SOURCES];
} Site;

static void listen(const Sweep *sweep, Site *site)
{
    const TslExplicit *state = sweep->state;
    size_t neighbours[TSL_MAX_NEIGHBOURS];
    const size_t n_neighbours = tsl_grid_neighbours(sweep->hidden->grid, site->site, neighbours);

    for (size_t j = 0, m = 0; j < sweep->model->n_sources; j++) {
        const TslSourceModel *source = &sweep->model->sources[j];
        site->prior_precisions[j] = site->prior_pulls[j] = 0;
        for (size_t k = 0; k < source->n_classes; k++, m++) {
            Option option = {.probability = (double)tsl_plane(state->marginals, m)[site->site]};
            for (const size_t *other = neighbours; other < neighbours + n_neighbours; other++) {
                const double vote = (double)tsl_plane(state->marginals, m)[*other];
                option.votes += vote;
                option.neighbour_sum +=
                    vote * ((double)tsl_plane(state->means, j)[*other] - source->mean[k]);
                option.neighbour_spread += vote * (double)tsl_plane(state->spreads, j)[*other];
            }
            const double pull = 1 + source->smoothness * option.votes;
            option.mean = source->mean[k] + source->smoothness * option.neighbour_sum / pull;
            option.precision = pull / (source->isolation * source->variance[k]);
            site->prior_precisions[j] += option.probability * option.precision;
            site->prior_pulls[j] += option.probability * option.precision * option.mean;
            site->options[m] = option;
        }
    }
}

/* Inverts by sweeping each pivot in turn, which leaves minus the inverse. */
static void invert(size_t n, double *matrix)
{
    for (size_t p = 0; p < n; p++) {
        const double inverse = 1 / matrix[p * n + p];
        for (size_t a = 0; a < n; a++)
            for (size_t b = 0; a != p && b < n; b++)
                matrix[a * n + b] -= b == p ? 0 : matrix[a * n + p] * matrix[p * n + b] * inverse;
        for (size_t a = 0; a < n; a++)
            matrix[a * n + p] = matrix[p * n + a] *= inverse;
        matrix[p * n + p] = -inverse;
    }
    for (size_t i = 0; i < n * n; i++)
        matrix[i] = -matrix[i];
}

static void update_sources(const Sweep *sweep, Site *site, gsl_rng *random)
{
    const size_t d = sweep->model->n_dims;
    const size_t n = sweep->model->n_sources;
    double *sources = site->values + d;
    double pulls[MAX_SOURCES];

    for (size_t i = 0; i < n * n; i++)
        site->covariance[i] = site->is_observed ? sweep->precision[i] : 0;
    for (size_t j = 0; j < n; j++) {
        site->covariance[j * n + j] += site->prior_precisions[j];
        pulls[j] = site->prior_pulls[j];
        for (size_t a = 0; a < d; a++)
            pulls[j] += sweep->gains[j * d + a] * site->values[a];
    }
    invert(n, site->covariance);
    for (size_t j = 0; j < n; j++) {
        sources[j] = 0;
        for (size_t k = 0; k < n; k++)
            sources[j] += site->covariance[j * n + k] * pulls[k];
    }
    /* Draws each source in turn, and conditions the rest on it. */
    for (size_t j = 0; sweep->decision == TSL_LABELS_DRAWN && j < n; j++) {
        const double variance = fmax(site->covariance[j * n + j], 1e-30);
        const double move = gsl_ran_gaussian_ziggurat(random, sqrt(variance));
        for (size_t a = n; a-- > j;) {
            const double share = site->covariance[a * n + j] / variance;
            sources[a] += share * move;
            for (size_t b = j + 1; a > j && b < n; b++)
                site->covariance[a * n + b] -= share * site->covariance[j * n + b];
        }
    }
}

static size_t pick(size_t n_classes, const Option *options, double uniform)
{
    size_t k = 0;

    for (; k + 1 < n_classes && uniform >= options[k].probability; k++)
        uniform -= options[k].probability;
    return k;
}

static void decide(const Sweep *sweep, size_t n_classes, const double *logits, gsl_rng *random,
                   Option *options)
{
    size_t chosen = 0;
    double total = 0;

    for (size_t k = 1; k < n_classes; k++)
        chosen = logits[k] > logits[chosen] ? k : chosen;
    for (size_t k = 0; k < n_classes; k++)
        total += options[k].probability = exp(fmax(logits[k] - logits[chosen], -30));
    for (size_t k = 0; k < n_classes; k++)
        options[k].probability /= total;
    if (sweep->decision == TSL_LABELS_DRAWN)
        chosen = pick(n_classes, options, gsl_rng_uniform(random));
    for (size_t k = 0; sweep->decision != TSL_LABELS_WEIGHED && k < n_classes; k++)
        options[k].probability = k == chosen;
}

/* The textbook weighs each class by the source's present value. In smooth regions, where that would
 * freeze the labels, the value is integrated out against what the data say of it. */
static void update_label(const Sweep *sweep, Site *site, size_t j, size_t first, gsl_rng *random)
{
    const TslSourceModel *source = &sweep->model->sources[j];
    const bool integrates = sweep->model->prior.follows_neighbours;
    double *value = &site->values[sweep->model->n_dims + j];
    double *spread = &site->covariance[j * sweep->model->n_sources + j];
    const double data_precision = fmax(1 / *spread - site->prior_precisions[j], 1e-9);
    const double seen = (*value / *spread - site->prior_pulls[j]) / data_precision;
    Option *options = site->options + first;
    double logits[TSL_MAX_CLASSES] = {0};

    if (!integrates && sweep->decision != TSL_LABELS_WEIGHED)
        *spread = 0;
    for (size_t k = 0; k < source->n_classes; k++) {
        const Option *option = &options[k];
        const double precision =
            integrates ? 1 / (1 / option->precision + 1 / data_precision) : option->precision;
        const double square =
            integrates ? pow(seen - option->mean, 2) : pow(*value - option->mean, 2) + *spread;
        logits[k] =
            source->alpha * option->votes - sweep->state->class_penalties[first + k] +
            (log(precision * source->weight[k] * source->weight[k]) - precision * square) / 2;
    }
    decide(sweep, source->n_classes, logits, random, options);
    if (!integrates)
        return;

    double square = *value = 0;
    for (const Option *option = options; option < options + source->n_classes; option++) {
        const double variance = 1 / (data_precision + option->precision);
        const double mean = variance * (data_precision * seen + option->precision * option->mean);
        *value += option->probability * mean;
        square += option->probability * (mean * mean + variance);
    }
    *spread = fmax(square - *value * *value, 0);
}

static void add_source(const Sweep *sweep, const Site *site, size_t j, size_t first,
                       TslExplicitTotals *totals)
{
    const TslSourceModel *source = &sweep->model->sources[j];
    const double value = site->values[sweep->model->n_dims + j];
    const double spread = site->covariance[j * sweep->model->n_sources + j];

    for (size_t k = 0; k < source->n_classes; k++) {
        const Option *option = &site->options[first + k];
        const double weight = option->probability / source->variance[k];
        const double own = value - source->mean[k];
        TslSmoothnessSums *sums = &totals->smoothness[j][(size_t)lround(option->votes)];
        totals->agreements[j] += option->probability * option->votes / 2;
        totals->classes[first + k][0] += option->probability;
        totals->classes[first + k][1] += option->probability * value;
        totals->classes[first + k][2] += option->probability * (value * value + spread);
        sums->count += option->probability;
        sums->own_squares += weight * (own * own + spread);
        sums->products += weight * own * option->neighbour_sum;
        sums->neighbour_squares +=
            weight * (pow(option->neighbour_sum, 2) + option->neighbour_spread);
    }
}

static void add_site(const Sweep *sweep, const Site *site, TslExplicitTotals *totals)
{
    const TslModel *model = sweep->model;
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    const bool has_spread = sweep->decision == TSL_LABELS_WEIGHED;
    size_t joint_class = 0;

    for (size_t j = 0, first = 0; j < n; first += model->sources[j++].n_classes) {
        /* One joint class stands for all, picked by a number that stays the same for this site. */
        const uint32_t dither = (uint32_t)(site->site * n + j) * 2654435769U;
        joint_class = joint_class * model->sources[j].n_classes +
                      pick(model->sources[j].n_classes, site->options + first, dither * 0x1p-32);
        add_source(sweep, site, j, first, totals);
    }

    double *sums = totals->sums + joint_class * tsl_count_features(d);
    double *product = sums + 1 + d;
    sums[0]++;
    for (size_t a = 0; a < d; a++) {
        sums[1 + a] += site->values[a];
        for (size_t b = 0; b <= a; b++)
            *product++ += site->values[a] * site->values[b];
    }
    for (size_t a = 0; a < d + n && !model->prior.follows_neighbours; a++)
        for (size_t b = 0; b < d + n; b++)
            totals->moments[a * (d + n) + b] +=
                site->values[a] * site->values[b] +
                (has_spread && a >= d && b >= d ? site->covariance[(a - d) * n + b - d] : 0);
}

static void update_site(const Sweep *sweep, Site *site, gsl_rng *random, TslExplicitTotals *totals)
{
    const TslModel *model = sweep->model;
    const TslExplicit *state = sweep->state;

    site->is_observed = tsl_planes_observes(state->planes, site->site);
    for (size_t a = 0; a < model->n_dims; a++)
        site->values[a] = (double)tsl_plane(state->planes, a)[site->site];
    listen(sweep, site);
    update_sources(sweep, site, random);
    for (size_t j = 0, m = 0; j < model->n_sources; j++) {
        update_label(sweep, site, j, m, random);
        tsl_plane(state->means, j)[site->site] = (float)site->values[model->n_dims + j];
        tsl_plane(state->spreads, j)[site->site] =
            (float)site->covariance[j * model->n_sources + j];
        for (size_t k = 0; k < model->sources[j].n_classes; k++, m++)
            tsl_plane(state->marginals, m)[site->site] = (float)site->options[m].probability;
    }
    if (site->is_observed)
        add_site(sweep, site, totals);
}

static void sweep_task(const void *data, size_t span, void *scratch, double *totals)
{
    const Sweep *sweep = data;
    const TslGrid grid = sweep->hidden->grid;
    const size_t width = MAX(grid.width, 1);
    const size_t end = MIN((span + 1) * TSL_SPAN_LENGTH, tsl_grid_sites(grid));
    g_autoptr(gsl_rng) random = tsl_random_new(sweep->seed, 2 * span + sweep->colour);
    Site *site = scratch;

    for (site->site = span * TSL_SPAN_LENGTH; site->site < end; site->site++)
        if ((site->site / width + site->site % width) % 2 == sweep->colour)
            update_site(sweep, site, random, (TslExplicitTotals *)totals);
}

TslExplicitTotals *tsl_explicit_sweep(const TslHidden *hidden, const TslExplicit *state,
                                      TslDecision decision)
{
    const TslModel *model = hidden->model;
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    const size_t n_totals = sizeof(TslExplicitTotals) / sizeof(double) +
                            tsl_model_count_joint(model) * tsl_count_features(d);
    g_autofree double *noise = tsl_model_noise_covariance(model);
    g_autofree double *noise_precision = tsl_matrix_new(d, d);
    g_autofree double *gains = tsl_matrix_new(n, d);
    g_autofree double *precision = tsl_matrix_new(n, n);
    Sweep sweep = {hidden, model,    state, decision, 0, gsl_rng_get(hidden->random),
                   gains,  precision};
    double *totals = tsl_matrix_new(n_totals, 1);

    tsl_matrix_power(d, noise, -1, noise_precision);
    tsl_matrix_multiply(TSL_ATB, n, d, d, model->mixing, noise_precision, gains);
    tsl_matrix_multiply(TSL_AB, n, d, n, gains, model->mixing, precision);
    for (size_t i = 0; i < n * n; i++)
        precision[i] += state->precision_bonus[i];
    for (; sweep.colour < 2; sweep.colour++)
        tsl_parallel_run(&(TslTasks){sweep_task, &sweep, tsl_count_spans(hidden->grid),
                                     sizeof(Site), n_totals, hidden->cancellable},
                         totals);
    return (TslExplicitTotals *)totals;
}
