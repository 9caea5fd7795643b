#include "priors/tsl-prior-draw.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "domains/tsl-cosine.h"
#include "priors/tsl-potential.h"
#include "priors/tsl-site-law.h"
#include "priors/tsl-tie.h"

#define LABEL_SWEEPS 30
#define SMOOTHING_SWEEPS 150
#define TIE_SWEEPS 12
#define MARKOV_SWEEPS 60

void tsl_prior_set_filter(TslLaw law, TslKind kind, double radius, TslSourceModel *source)
{
    for (size_t k = 0; k < source->order; k++)
        source->filter[0][k] = pow(law == TSL_LAW_AR ? -radius : radius, (double)k + 1);
    if (kind == TSL_KIND_IMAGE)
        memcpy(source->filter[1], source->filter[0], sizeof source->filter[0]);
}

TslSourceModel tsl_prior_typical(const TslSettings *settings, TslKind kind)
{
    const TslPriorParts prior = tsl_prior_parts(settings);
    const double usual_alpha = !tsl_prior_has_classes(&prior) ? 2
                               : kind == TSL_KIND_IMAGE       ? 1.3
                                                              : 4.5;
    TslSourceModel source = {.power = 1, .gain = 1, .isolation = 1};

    if (prior.ties_neighbours)
        source.alpha = settings->alpha[0] == TSL_AUTO ? usual_alpha : settings->alpha[0];
    if (tsl_prior_has_classes(&prior)) {
        const size_t asked =
            settings->n_classes[0] == TSL_AUTO ? 3 : (size_t)settings->n_classes[0];
        source.n_classes = prior.n_classes > 0 ? prior.n_classes : asked;
        for (size_t k = 0; k < source.n_classes; k++) {
            source.mean[k] = (double)k - (double)(source.n_classes - 1) / 2;
            source.variance[k] = prior.has_equal_classes ? 0.03 : 0.03 + 0.02 * (double)(k % 3);
            source.share[k] = source.weight[k] = 1 / (double)source.n_classes;
        }
        source.is_walk = prior.follows_neighbours && kind == TSL_KIND_SIGNAL;
        source.smoothness = prior.follows_neighbours && !source.is_walk ? 6 : 0;
        source.isolation = source.smoothness > 0 ? 14 : 1;
        for (size_t k = 0; source.is_walk && k < source.n_classes; k++)
            source.variance[k] /= 40;
    } else if (tsl_prior_has_potential(&prior)) {
        source.shape = tsl_potential_info(prior.potential)->first_shape;
        source.gain = 1 / tsl_density_make(prior.potential, source.shape, false).mean_square;
    } else {
        source.order = settings->order == TSL_AUTO ? 1 : (size_t)settings->order;
        tsl_prior_set_filter(prior.law, kind, 0.85, &source);
    }
    return source;
}

static uint8_t draw_class(size_t n_classes, const double *weights, gsl_rng *random)
{
    double total = 0;
    uint8_t k = 0;

    for (size_t i = 0; i < n_classes; i++)
        total += weights[i];
    for (double rest = total * gsl_rng_uniform(random); k + 1U < n_classes && rest >= weights[k];)
        rest -= weights[k++];
    return k;
}

void tsl_prior_draw_labels(const TslSourceModel *source, TslGrid grid, int n_sweeps,
                           gsl_rng *random, uint8_t *labels)
{
    const bool is_exact = grid.kind == TSL_KIND_SIGNAL || source->alpha == 0;
    const double pull = exp(source->alpha);

    for (int sweep = 0; sweep < (is_exact ? 1 : n_sweeps); sweep++) {
        for (size_t site = 0; site < tsl_grid_sites(grid); site++) {
            size_t neighbours[TSL_MAX_NEIGHBOURS];
            const size_t count = tsl_grid_neighbours(grid, site, neighbours);
            double weights[TSL_MAX_CLASSES];
            memcpy(weights, source->weight, sizeof weights);
            for (size_t i = 0; i < count; i++)
                if (!is_exact || neighbours[i] < site)
                    weights[labels[neighbours[i]]] *= pull;
            labels[site] = draw_class(source->n_classes, weights, random);
        }
    }
}

/* Equation 17: a value follows the one before it, and starts afresh where the label changes. */
static void draw_walk(const TslSourceModel *source, size_t length, const uint8_t *labels,
                      gsl_rng *random, float *values)
{
    for (size_t site = 0; site < length; site++) {
        const uint8_t k = labels[site];
        const double centre =
            site > 0 && labels[site - 1] == k ? (double)values[site - 1] : source->mean[k];

        values[site] =
            (float)(centre + gsl_ran_gaussian_ziggurat(random, sqrt(source->variance[k])));
    }
}

void tsl_prior_draw_values(const TslSourceModel *source, TslGrid grid, const uint8_t *labels,
                           gsl_rng *random, float *values)
{
    const size_t n_sites = tsl_grid_sites(grid);

    if (source->is_walk) {
        draw_walk(source, n_sites, labels, random, values);
        return;
    }
    memset(values, 0, n_sites * sizeof *values);
    for (int sweep = 0; sweep < (source->smoothness > 0 ? SMOOTHING_SWEEPS : 1); sweep++) {
        for (size_t site = 0; site < n_sites; site++) {
            size_t neighbours[TSL_MAX_NEIGHBOURS];
            double pull = 1;
            double sum = 0;
            for (size_t i = tsl_grid_neighbours(grid, site, neighbours); i-- > 0;) {
                const double weight =
                    labels[neighbours[i]] == labels[site] ? source->smoothness : 0;
                pull += weight;
                sum += weight * (double)values[neighbours[i]];
            }
            const double variance = source->isolation * source->variance[labels[site]] / pull;
            values[site] = (float)(sum / pull + gsl_ran_gaussian_ziggurat(random, sqrt(variance)));
        }
    }
    for (size_t site = 0; site < n_sites; site++)
        values[site] += (float)source->mean[labels[site]];
}

static void draw_classes(const TslSourceModel *source, TslGrid grid, gsl_rng *random, float *values,
                         uint8_t *labels)
{
    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        labels[site] = draw_class(source->n_classes, source->weight, random);
    tsl_prior_draw_labels(source, grid, LABEL_SWEEPS, random, labels);
    tsl_prior_draw_values(source, grid, labels, random, values);
}

static double mean_square_nearby(TslGrid grid, TslReach reach, const float *values, size_t site)
{
    const size_t row = site / grid.width;
    const size_t column = site % grid.width;
    double sum = -pow((double)values[site], 2);
    double count = -1;

    for (size_t r = row - MIN(row, reach.rows); r < MIN(row + reach.rows + 1, grid.height); r++) {
        for (size_t c = column - MIN(column, reach.columns);
             c < MIN(column + reach.columns + 1, grid.width); c++) {
            sum += pow((double)values[r * grid.width + c], 2);
            count++;
        }
    }
    return fmax(sum, 0) / fmax(count, 1);
}

static void draw_separable(const TslPriorParts *prior, const TslSourceModel *source, TslGrid grid,
                           gsl_rng *random, float *values)
{
    const size_t n_sites = tsl_grid_sites(grid);
    const TslDensity density =
        tsl_density_make(prior->potential, source->shape, !tsl_prior_has_means(prior));
    const TslReach reach = tsl_tie_reach(prior, grid);
    g_autofree float *draws = g_new(float, n_sites);

    for (int sweep = 0; sweep < (source->alpha > 0 ? TIE_SWEEPS : 1); sweep++) {
        const double tie = sweep > 0 ? -expm1(-source->alpha) : 0;
        tsl_density_draw(&density, random, n_sites, draws);
        for (size_t site = 0; site < n_sites; site++) {
            const double nearby = tie > 0 ? mean_square_nearby(grid, reach, values, site) : 0;
            values[site] = draws[site] *
                           (float)sqrt(source->gain * ((1 - tie) * source->power + tie * nearby));
        }
    }
}

void tsl_prior_draw_variances(const TslPriorParts *prior, const TslSourceModel *source,
                              TslGrid grid, const float *values, gsl_rng *random, float *variances)
{
    const bool is_of_steps = prior->domain == TSL_DOMAIN_DIFFERENCES;
    const TslDensity density = tsl_density_make(prior->potential, source->shape, is_of_steps);
    const double tie = -expm1(-source->alpha);

    for (size_t site = 0; site < tsl_grid_sites(grid); site++) {
        const double nearby = mean_square_nearby(grid, tsl_tie_reach(prior, grid), values, site);
        const double square = source->gain * ((1 - tie) * source->power + tie * nearby);
        const double t = (double)values[site] / sqrt(square);
        const size_t right = (site + 1) % grid.width ? site + 1 : site - 1;
        const size_t below =
            site + grid.width < tsl_grid_sites(grid) ? site + grid.width : site - grid.width;

        if (is_of_steps)
            variances[site] =
                (float)(tsl_density_variance(&density, (double)(values[right] - values[site])) +
                        tsl_density_variance(&density, (double)(values[below] - values[site]))) /
                2;
        else
            variances[site] =
                (float)(square * (density.info->draw_variance
                                      ? density.info->draw_variance(t, source->shape, random)
                                      : tsl_density_variance(&density, t)));
    }
}

static void draw_spectrum(TslGrid grid, const double *across, const double *down, bool adds,
                          gsl_rng *random, float *values)
{
    for (size_t site = 0; site < tsl_grid_sites(grid); site++) {
        const double a = across[site % grid.width];
        const double b = down[site / grid.width];
        values[site] = (float)gsl_ran_gaussian_ziggurat(random, sqrt(adds ? 1 / (a + b) : a * b));
    }
    tsl_cosine_transform(grid, TSL_BACKWARD, values, NULL);
}

static void draw_filtered(TslLaw law, const TslSourceModel *source, TslGrid grid, gsl_rng *random,
                          float *values)
{
    g_autofree double *across = tsl_matrix_new(grid.width, 1);
    g_autofree double *down = tsl_matrix_new(grid.height, 1);

    tsl_filter_spectrum(law, source->order, source->filter[0], grid.width, across);
    tsl_filter_spectrum(law, source->order, source->filter[1], grid.height, down);
    draw_spectrum(grid, across, down, false, random, values);
}

/* A bounded potential lets any cliff stand, but sweeps would take ages to raise one. */
static void add_cliffs(TslGrid grid, gsl_rng *random, float *values)
{
    const TslSourceModel regions = {.n_classes = 2, .weight = {0.5, 0.5}, .alpha = 1.5};
    g_autofree uint8_t *labels = g_malloc(tsl_grid_sites(grid));

    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        labels[site] = draw_class(2, regions.weight, random);
    tsl_prior_draw_labels(&regions, grid, LABEL_SWEEPS, random, labels);
    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        values[site] += (float)(TSL_BOUNDED_RANGE * labels[site]);
}

/* Metropolis sweeps, from an exact draw of the quadratic field with about the same steps. */
static void draw_markov_image(const TslDensity *density, TslGrid grid, gsl_rng *random,
                              float *values)
{
    const double deviation = sqrt(density->mean_square);
    const double difference[] = {-1};
    g_autofree double *across = tsl_matrix_new(grid.width, 1);
    g_autofree double *down = tsl_matrix_new(grid.height, 1);

    tsl_filter_spectrum(TSL_LAW_MA, 1, difference, grid.width, across);
    tsl_filter_spectrum(TSL_LAW_MA, 1, difference, grid.height, down);
    draw_spectrum(grid, across, down, true, random, values);
    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        values[site] *= (float)(deviation / 2);
    if (density->info->is_bounded)
        add_cliffs(grid, random, values);
    for (size_t i = 0; i < MARKOV_SWEEPS * tsl_grid_sites(grid); i++) {
        const size_t site = i % tsl_grid_sites(grid);
        const double move = gsl_ran_gaussian_ziggurat(random, deviation / 2);
        size_t neighbours[TSL_MAX_NEIGHBOURS];
        double rise = 0;
        for (size_t n = tsl_grid_neighbours(grid, site, neighbours); n-- > 0;) {
            const double step = (double)(values[site] - values[neighbours[n]]);
            rise += tsl_density_cost(density, step + move) - tsl_density_cost(density, step);
        }
        if (rise <= 0 || gsl_rng_uniform(random) < exp(-rise))
            values[site] += (float)move;
    }
}

static void draw_markov(const TslPriorParts *prior, const TslSourceModel *source, TslGrid grid,
                        gsl_rng *random, float *values)
{
    if (grid.height > 1) {
        const TslDensity density = tsl_density_make(prior->potential, source->shape, true);
        draw_markov_image(&density, grid, random, values);
        return;
    }
    draw_separable(prior, source, grid, random, values);
    for (size_t site = 1; site < grid.width; site++)
        values[site] += values[site - 1];
}

void tsl_prior_draw(const TslPriorParts *prior, const TslSourceModel *source, TslGrid grid,
                    gsl_rng *random, float *values, uint8_t *labels)
{
    if (tsl_prior_has_classes(prior))
        draw_classes(source, grid, random, values, labels);
    else if (prior->domain == TSL_DOMAIN_FREQUENCY)
        draw_filtered(prior->law, source, grid, random, values);
    else if (prior->domain == TSL_DOMAIN_DIFFERENCES)
        draw_markov(prior, source, grid, random, values);
    else
        draw_separable(prior, source, grid, random, values);
}
