/* The sources' precision is block tridiagonal, so one pass eliminates each sample in turn and a
 * second goes back. */
#include <float.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "methods/tsl-walk-inference.h"

#define MOST TSL_MAX_JOINT_SOURCES

/* The prior that the labels give one sample: toward the sample before, and toward the class means.
 */
typedef struct {
    double step[MOST], anchor[MOST], pull[MOST];
} Ties;

/* A sample's sources, given all the data. */
typedef struct {
    double mean[MOST];
    double covariance[MOST * MOST];
} Belief;

static void find_ties(const TslModel *model, const TslWalk *walk, size_t site, Ties *ties)
{
    const bool is_inside = site < walk->planes->grid.width;

    for (size_t j = 0, m = 0; j < model->n_sources; j++) {
        const TslSourceModel *source = &model->sources[j];

        ties->step[j] = ties->anchor[j] = ties->pull[j] = 0;
        for (size_t k = 0; is_inside && k < source->n_classes; k++, m++) {
            const double stay = (double)tsl_plane(walk->stays, m)[site];
            const double jump = fmax((double)tsl_plane(walk->marginals, m)[site] - stay, 0);

            ties->step[j] += stay / source->variance[k];
            ties->anchor[j] += jump / source->variance[k];
            ties->pull[j] += jump * source->mean[k] / source->variance[k];
        }
    }
}

/* By sweeping each pivot, since GSL's calls cost more than the work at these sizes. Returns the
 * log-determinant of the inverse. */
static double invert(size_t n, double *matrix)
{
    double determinant = 1;

    for (size_t p = 0; p < n; p++) {
        const double inverse = 1 / fmax(matrix[p * n + p], DBL_EPSILON);

        determinant *= inverse;
        matrix[p * n + p] = 1;
        for (size_t b = 0; b < n; b++)
            matrix[p * n + b] *= inverse;
        for (size_t a = 0; a < n; a++) {
            const double share = a == p ? 0 : matrix[a * n + p];

            matrix[a * n + p] -= share;
            for (size_t b = 0; b < n; b++)
                matrix[a * n + b] -= share * matrix[p * n + b];
        }
    }
    return log(determinant);
}

/* Leaves each sample's covariance and mean given the next sample at zero, in a block of n (n + 1).
 */
static double eliminate(const TslModel *model, const TslWalk *walk, double *blocks)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *noise = tsl_model_noise_covariance(model);
    double noise_precision[TSL_MAX_DIMS * TSL_MAX_DIMS];
    double gains[MOST * TSL_MAX_DIMS];
    double precision[MOST * MOST];
    double entropy = 0;
    Ties ties[2];

    tsl_matrix_power(d, noise, -1, noise_precision);
    tsl_matrix_multiply(TSL_ATB, n, d, d, model->mixing, noise_precision, gains);
    tsl_matrix_multiply(TSL_AB, n, d, n, gains, model->mixing, precision);
    find_ties(model, walk, 0, &ties[0]);
    for (size_t site = 0; site < walk->planes->grid.width; site++) {
        const Ties *own = &ties[site % 2];
        const double observed = tsl_planes_observes(walk->planes, site);
        double *block = blocks + site * n * (n + 1);
        const double *before = site > 0 ? block - n * (n + 1) : block;
        double pull[MOST];

        find_ties(model, walk, site + 1, &ties[(site + 1) % 2]);
        for (size_t a = 0; a < n; a++) {
            pull[a] = own->pull[a] + own->step[a] * before[n * n + a];
            for (size_t i = 0; i < d; i++)
                pull[a] += gains[a * d + i] * (double)tsl_plane(walk->planes, i)[site];
            for (size_t b = 0; b < n; b++)
                block[a * n + b] = observed * precision[a * n + b] -
                                   own->step[a] * before[a * n + b] * own->step[b];
            block[a * n + a] += own->anchor[a] + own->step[a] + ties[(site + 1) % 2].step[a];
        }
        entropy += (invert(n, block) + (double)n * log(2 * G_PI * G_E)) / 2;
        for (size_t a = 0; a < n; a++)
            for (size_t b = 0; b < n; b++)
                block[n * n + a] += block[a * n + b] * pull[b];
    }
    return entropy;
}

/* Draws each source in turn, and conditions the rest on it; no covariance is left. */
static void draw(size_t n, gsl_rng *random, Belief *belief)
{
    double *covariance = belief->covariance;

    for (size_t j = 0; j < n; j++) {
        const double variance = fmax(covariance[j * n + j], DBL_MIN);
        const double move = gsl_ran_gaussian_ziggurat(random, sqrt(variance));

        for (size_t a = n; a-- > j;) {
            const double share = covariance[a * n + j] / variance;

            belief->mean[a] += share * move;
            for (size_t b = j + 1; a > j && b < n; b++)
                covariance[a * n + b] -= share * covariance[j * n + b];
        }
    }
    memset(covariance, 0, n * n * sizeof *covariance);
}

/* From the next sample's belief and its tie to this one. `cross` receives their covariance. */
static void go_back(size_t n, const double *block, const double *step, const Belief *next,
                    Belief *belief, double *cross)
{
    for (size_t a = 0; a < n; a++) {
        belief->mean[a] = block[n * n + a];
        for (size_t b = 0; b < n; b++) {
            belief->mean[a] += block[a * n + b] * step[b] * next->mean[b];
            cross[a * n + b] = 0;
            for (size_t c = 0; c < n; c++)
                cross[a * n + b] += block[a * n + c] * step[c] * next->covariance[c * n + b];
        }
        for (size_t b = 0; b < n; b++) {
            belief->covariance[a * n + b] = block[a * n + b];
            for (size_t c = 0; c < n; c++)
                belief->covariance[a * n + b] += cross[a * n + c] * step[c] * block[b * n + c];
        }
    }
}

static void add_sample(const TslWalk *walk, size_t site, const Ties *ties, const Belief *belief,
                       TslWalkSums *sums)
{
    const size_t d = walk->planes->n_planes;
    const size_t n = walk->means->n_planes;
    double values[TSL_MAX_DIMS + MOST];

    for (size_t a = 0; a < d + n; a++)
        values[a] = a < d ? (double)tsl_plane(walk->planes, a)[site] : belief->mean[a - d];
    for (size_t a = 0; a < d + n && tsl_planes_observes(walk->planes, site); a++)
        for (size_t b = 0; b < d + n; b++)
            sums->moments[a * (d + n) + b] +=
                values[a] * values[b] +
                (a >= d && b >= d ? belief->covariance[(a - d) * n + b - d] : 0);
    for (size_t j = 0; j < n; j++) {
        for (size_t a = 0; a < n && ties->anchor[j] > 0; a++) {
            sums->pulls[j][a] += ties->pull[j] * belief->mean[a];
            for (size_t b = 0; b < n; b++)
                sums->costs[j][a * n + b] += ties->anchor[j] * (belief->mean[a] * belief->mean[b] +
                                                                belief->covariance[a * n + b]);
        }
    }
}

/* The step into sample `site`, whose belief is `next`. */
static void add_step(const TslWalk *walk, size_t site, const double *ties, const Belief *belief,
                     const Belief *next, const double *cross, TslWalkSums *sums)
{
    const size_t n = walk->means->n_planes;

    for (size_t a = 0; a < n; a++) {
        for (size_t b = 0; b < n; b++) {
            const double spread = belief->covariance[a * n + b] + next->covariance[a * n + b] -
                                  cross[a * n + b] - cross[b * n + a];
            const double product =
                spread + (next->mean[a] - belief->mean[a]) * (next->mean[b] - belief->mean[b]);

            if (a == b)
                tsl_plane(walk->step_spreads, a)[site] = (float)fmax(spread, 0);
            for (size_t j = 0; sums && j < n; j++)
                sums->costs[j][a * n + b] += ties[j] * product;
        }
    }
}

void tsl_walk_smooth(const TslModel *model, const TslWalk *walk, gsl_rng *random, TslWalkSums *sums)
{
    const size_t n = model->n_sources;
    const size_t length = walk->planes->grid.width;
    g_autofree double *blocks = tsl_matrix_new(length, n * (n + 1));
    const double entropy = eliminate(model, walk, blocks);
    Belief beliefs[2] = {{.mean = {0}}, {.mean = {0}}};
    Ties ties = {.step = {0}};

    if (sums && !random)
        sums->entropy += entropy;
    for (size_t site = length; site-- > 0;) {
        Belief *belief = &beliefs[site % 2];
        const Belief *next = &beliefs[(site + 1) % 2];
        double cross[MOST * MOST];

        go_back(n, blocks + site * n * (n + 1), ties.step, next, belief, cross);
        if (random)
            draw(n, random, belief);
        if (site + 1 < length)
            add_step(walk, site + 1, ties.step, belief, next, cross, sums);
        find_ties(model, walk, site, &ties);
        if (sums)
            add_sample(walk, site, &ties, belief, sums);
        for (size_t j = 0; j < n; j++) {
            tsl_plane(walk->means, j)[site] = (float)belief->mean[j];
            tsl_plane(walk->spreads, j)[site] = (float)belief->covariance[j * n + j];
        }
    }
}
