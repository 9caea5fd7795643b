/* The sources' precision is block tridiagonal, so one pass eliminates each sample in turn and a
 * second goes back. */
#include <float.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-parallel.h"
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
            const double jump = MAX((double)tsl_plane(walk->marginals, m)[site] - stay, 0);
            const double precision = 1 / source->variance[k];

            ties->step[j] += stay * precision;
            ties->anchor[j] += jump * precision;
            ties->pull[j] += jump * source->mean[k] * precision;
        }
    }
}

/* By sweeping each pivot, since GSL's calls cost more than the work at these sizes. Returns the
 * log-determinant of the inverse. */
static double invert(size_t n, double *matrix)
{
    double determinant = 1;

    for (size_t p = 0; p < n; p++) {
        const double inverse = 1 / MAX(matrix[p * n + p], DBL_EPSILON);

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
static double eliminate(size_t n, const TslModel *model, const TslWalk *walk, double *blocks)
{
    const size_t d = model->n_dims;
    g_autofree double *noise = tsl_model_noise_covariance(model);

    double gains[MOST * TSL_MAX_DIMS];
    double precision[MOST * MOST];
    double entropy = 0;
    Ties ties[2];

    tsl_model_weigh_data(model, noise, gains, precision);
    find_ties(model, walk, 0, &ties[0]);
    for (size_t site = 0; site < walk->planes->grid.width && tsl_goes_on(site, walk->cancellable);
         site++) {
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

/* Of the moments, only the lower triangle. */
static void add_sample(size_t n, const TslWalk *walk, size_t site, const Ties *ties,
                       const Belief *belief, TslWalkSums *sums)
{
    const size_t d = walk->planes->n_planes;
    double values[TSL_MAX_DIMS];
    double squares[MOST * MOST];

    for (size_t a = 0; a < n; a++)
        for (size_t b = 0; b < n; b++)
            squares[a * n + b] = belief->mean[a] * belief->mean[b] + belief->covariance[a * n + b];
    for (size_t j = 0; j < n; j++) {
        for (size_t a = 0; a < n; a++)
            sums->pulls[j][a] += ties->pull[j] * belief->mean[a];
        for (size_t i = 0; i < n * n; i++)
            sums->costs[j][i] += ties->anchor[j] * squares[i];
    }
    if (!tsl_planes_observes(walk->planes, site))
        return;
    for (size_t a = 0; a < d; a++) {
        values[a] = (double)tsl_plane(walk->planes, a)[site];
        for (size_t b = 0; b <= a; b++)
            sums->moments[a * (d + n) + b] += values[a] * values[b];
    }
    for (size_t a = 0; a < n; a++) {
        double *row = sums->moments + (d + a) * (d + n);

        for (size_t b = 0; b < d; b++)
            row[b] += belief->mean[a] * values[b];
        for (size_t b = 0; b < n; b++)
            row[d + b] += squares[a * n + b];
    }
}

/* The step into sample `site`, whose belief is `next`. */
static void add_step(size_t n, const TslWalk *walk, size_t site, const double *ties,
                     const Belief *belief, const Belief *next, const double *cross,
                     TslWalkSums *sums)
{
    double squares[MOST * MOST];

    for (size_t a = 0; a < n; a++) {
        for (size_t b = 0; b < n; b++) {
            const double spread = belief->covariance[a * n + b] + next->covariance[a * n + b] -
                                  cross[a * n + b] - cross[b * n + a];

            squares[a * n + b] =
                spread + (next->mean[a] - belief->mean[a]) * (next->mean[b] - belief->mean[b]);
            if (a == b)
                tsl_plane(walk->step_spreads, a)[site] = (float)MAX(spread, 0);
        }
    }
    for (size_t j = 0; sums && j < n; j++)
        for (size_t i = 0; i < n * n; i++)
            sums->costs[j][i] += ties[j] * squares[i];
}

static void smooth(size_t n, const TslModel *model, const TslWalk *walk, gsl_rng *random,
                   TslWalkSums *sums)
{
    const size_t length = walk->planes->grid.width;
    double *blocks = tsl_buffer_new(length * n * (n + 1), sizeof(double));
    const double entropy = eliminate(n, model, walk, blocks);
    Belief beliefs[2] = {{.mean = {0}}, {.mean = {0}}};
    Ties ties = {.step = {0}};

    if (sums && !random)
        sums->entropy += entropy;
    for (size_t site = length; site-- > 0 && tsl_goes_on(site, walk->cancellable);) {
        Belief *belief = &beliefs[site % 2];
        const Belief *next = &beliefs[(site + 1) % 2];
        double cross[MOST * MOST];

        go_back(n, blocks + site * n * (n + 1), ties.step, next, belief, cross);
        if (random)
            draw(n, random, belief);
        if (site + 1 < length)
            add_step(n, walk, site + 1, ties.step, belief, next, cross, sums);
        find_ties(model, walk, site, &ties);
        if (sums)
            add_sample(n, walk, site, &ties, belief, sums);
        for (size_t j = 0; j < n; j++) {
            tsl_plane(walk->means, j)[site] = (float)belief->mean[j];
            tsl_plane(walk->spreads, j)[site] = (float)belief->covariance[j * n + j];
        }
    }
    tsl_buffer_free(blocks);
}

/* With a constant size the compiler unrolls the usual small products. */
__attribute__((flatten)) void tsl_walk_smooth(const TslModel *model, const TslWalk *walk,
                                              gsl_rng *random, TslWalkSums *sums)
{
    const size_t n = model->n_sources;
    const size_t size = walk->planes->n_planes + n;

    if (n == 2)
        smooth(2, model, walk, random, sums);
    else if (n == 3)
        smooth(3, model, walk, random, sums);
    else if (n == 4)
        smooth(4, model, walk, random, sums);
    else if (n == 5)
        smooth(5, model, walk, random, sums);
    else
        smooth(n, model, walk, random, sums);
    for (size_t a = 0; sums && a < size; a++)
        for (size_t b = 0; b < a; b++)
            sums->moments[b * size + a] = sums->moments[a * size + b];
}
