/* A potential as a hidden variance: near any value it is replaced by the Gaussian with the same
 * slope. Where the law is a mixture of Gaussians, that is the variational posterior of the mixing
 * variance; for any potential it is the half-quadratic bound. */
#include <math.h>
#include <string.h>

#include "core/tsl-brake.h"
#include "core/tsl-buffer.h"
#include "core/tsl-matrix.h"
#include "priors/tsl-potential.h"
#include "priors/tsl-site-law.h"
#include "priors/tsl-tie.h"

/* The table has a row for each value of t^2 whose float has only its first mantissa bits set. */
#define LEAST_SQUARE 0x1p-20F
#define GREATEST_SQUARE 0x1.fp19F
#define DROPPED_BITS 21
#define N_ROWS ((size_t)(40 << (23 - DROPPED_BITS)) + 1)

#define FIRST_ALPHA 2.0
#define LONGEST_STEP 0.7
#define LEAST_CURVATURE 0.3
#define SHAPE_NUDGE 0.02
#define MAX_LEARNING_SITES ((size_t)40000)
#define LEAST_POWER 1e-9
#define BLOCK ((size_t)256)

typedef enum {
    LOG_GAIN,
    ALPHA,
    LOG_SHAPE,
    N_PARAMETERS,
} Parameter;

/* The law at one t. Scores are slopes of the log-density. */
typedef float Row __attribute__((vector_size(4 * sizeof(float))));
enum {
    VARIANCE,
    COST,
    SCALE_SCORE,
    SHAPE_SCORE
};

typedef struct {
    TslDensity density;
    Row rows[2][N_ROWS]; /* for positive t, then negative */
} Table;

static uint32_t bits_of(float value)
{
    uint32_t bits = 0;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void fill_table(const TslPriorParts *prior, double shape, Table *table)
{
    const bool is_folded = !tsl_prior_has_means(prior);
    const TslDensity density = table->density =
        tsl_density_make(prior->potential, shape, is_folded);
    const bool has_sides = density.info->is_lopsided && !is_folded;
    const TslDensity nudged =
        shape > 0 ? tsl_density_make(prior->potential, shape * exp(SHAPE_NUDGE), is_folded)
                  : density;

    for (size_t i = 0; i < (has_sides ? 2 : 1) * N_ROWS; i++) {
        const uint32_t bits = bits_of(LEAST_SQUARE) + ((uint32_t)(i % N_ROWS) << DROPPED_BITS);
        float square = 0;
        memcpy(&square, &bits, sizeof square);
        const double t = sqrt((double)square) * (i < N_ROWS ? 1 : -1);
        const double variance = tsl_density_variance(&density, t);
        const double cost = tsl_density_cost(&density, t);
        const double change =
            cost + density.log_normaliser - tsl_density_cost(&nudged, t) - nudged.log_normaliser;
        /* A bounded potential's likelihood has no best scale, so its mean cost is matched. */
        const double scale_score =
            density.info->is_bounded ? (cost - density.mean_cost) / 4 : (t * t / variance - 1) / 2;
        table->rows[i / N_ROWS][i % N_ROWS] =
            (Row){(float)variance, (float)(cost + density.log_normaliser), (float)scale_score,
                  (float)(change / SHAPE_NUDGE)};
    }
    if (!has_sides)
        memcpy(table->rows[1], table->rows[0], sizeof table->rows[0]);
}

static Row look_up(const Table *table, bool is_negative, float square)
{
    const uint32_t place =
        bits_of(CLAMP(square, LEAST_SQUARE, GREATEST_SQUARE)) - bits_of(LEAST_SQUARE);
    const Row *row = &table->rows[is_negative][MIN(place >> DROPPED_BITS, N_ROWS - 2)];
    const float share = (float)(int32_t)(place & ((1U << DROPPED_BITS) - 1)) / (1 << DROPPED_BITS);

    return row[0] + share * (row[1] - row[0]);
}

static void begin_law(const TslLawStep *step, const TslSourceMoments *moments,
                      TslSourceModel *source)
{
    const TslPotentialInfo *info = tsl_potential_info(step->prior->potential);
    double skew = 0;

    for (size_t site = 0; site < tsl_grid_sites(moments->planes->grid); site++)
        skew += pow((double)moments->means[site], 3);
    source->is_mirrored = skew < 0;
    source->shape = info->first_shape;
    source->gain = 1 / tsl_density_make(step->prior->potential, source->shape, true).mean_square;
    if (step->learns_alpha)
        source->alpha = FIRST_ALPHA;
}

/* Sums of the scores, and of their products, which stand for the curvature. */
typedef struct {
    double count;
    double slopes[N_PARAMETERS];
    double products[N_PARAMETERS][N_PARAMETERS];
} Scores;

/* A block's sums, in single precision: a row for each parameter's products, and one of slopes. */
static void add_scores(Scores *sums, const Row block[N_PARAMETERS + 1])
{
    sums->count += (double)block[N_PARAMETERS][N_PARAMETERS];
    for (Parameter p = 0; p < N_PARAMETERS; p++) {
        sums->slopes[p] += (double)block[N_PARAMETERS][p];
        for (Parameter q = 0; q <= p; q++)
            sums->products[p][q] += (double)block[p][q];
    }
}

static double learn(const TslLawStep *step, Scores *sums, TslSourceModel *source)
{
    const TslPotentialInfo *info = tsl_potential_info(step->prior->potential);
    const double max_alpha = tsl_setting_info(TSL_SETTING_ALPHA)->max;
    const bool is_free[N_PARAMETERS] = {
        [LOG_GAIN] = true,
        [ALPHA] = step->learns_alpha &&
                  (sums->slopes[ALPHA] > 0 ? source->alpha < max_alpha : source->alpha > 0),
        [LOG_SHAPE] = sums->slopes[LOG_SHAPE] > 0 ? source->shape < info->max_shape
                                                  : source->shape > info->min_shape,
    };
    double moves[N_PARAMETERS];
    double gain = 0;

    /* Data with light tails have small scores, but not a small curvature. */
    sums->products[LOG_GAIN][LOG_GAIN] =
        fmax(sums->products[LOG_GAIN][LOG_GAIN], LEAST_CURVATURE * sums->count);
    for (Parameter p = 0; p < N_PARAMETERS; p++) {
        sums->products[p][p] = is_free[p] ? 1.01 * sums->products[p][p] + 1 : 1e30;
        moves[p] = sums->slopes[p];
    }
    if (!tsl_matrix_cholesky(N_PARAMETERS, sums->products[0], NULL))
        return 0;
    tsl_matrix_cholesky_solve(N_PARAMETERS, sums->products[0], moves);
    const double longest =
        fmax(fabs(moves[LOG_GAIN]), fmax(fabs(moves[ALPHA]), fabs(moves[LOG_SHAPE])));
    /* A step that turns back has overshot, so the secant says how far to go. */
    const double share = moves[ALPHA] * source->alpha_move < 0
                             ? source->alpha_move / (source->alpha_move - moves[ALPHA])
                             : 1;
    for (Parameter p = 0; p < N_PARAMETERS; p++) {
        moves[p] *= is_free[p] ? fmin(share, LONGEST_STEP / longest) : 0;
        gain += moves[p] * sums->slopes[p] / 2;
    }
    source->alpha_move = share < 1 ? 0 : moves[ALPHA];
    source->gain = CLAMP(source->gain * exp(moves[LOG_GAIN]), 1e-6, 1e6);
    source->alpha = CLAMP(source->alpha + moves[ALPHA], 0, max_alpha);
    source->shape = CLAMP(source->shape * exp(moves[LOG_SHAPE]), info->min_shape, info->max_shape);
    return gain;
}

static float *square_moments(const TslSourceMoments *moments, double *power)
{
    const size_t n_sites = tsl_grid_sites(moments->planes->grid);
    float *squares = tsl_buffer_new(n_sites, sizeof *squares);
    double sum = 0;

    for (size_t site = 0; site < n_sites; site++)
        squares[site] = moments->means[site] * moments->means[site];
    for (size_t site = 0; moments->spreads && site < n_sites; site++)
        squares[site] = MAX(squares[site] + moments->spreads[site], 0);
    for (size_t site = 0; moments->planes->missing && site < n_sites; site++)
        squares[site] = tsl_planes_observes(moments->planes, site) ? squares[site] : 0;
#pragma omp simd reduction(+ : sum)
    for (size_t site = 0; site < n_sites; site++)
        sum += (double)squares[site];
    *power = fmax(sum / (double)MAX(moments->planes->n_observed, 1), LEAST_POWER);
    return squares;
}

typedef struct {
    const TslLawStep *step;
    const TslSourceMoments *moments;
    const TslSourceModel *source;
    const Table *table;
    const float *squares;
    bool is_tied; /* then each variance takes the place of its neighbours' mean */
} Sites;

/* Returns the log-density of a block of sites. `sums` may be NULL. */
static double weigh_block(const Sites *sites, size_t first, size_t count, size_t stride,
                          Scores *sums, float *variances)
{
    const TslSourceModel *source = sites->source;
    const TslPlanes *planes = sites->moments->planes;
    const float loose = (float)(source->gain * exp(-source->alpha));
    const float level = loose * (float)source->power;
    const float tie = sites->is_tied ? (float)source->gain - loose : 0;
    const float *nearby = (sites->is_tied ? variances : sites->squares) + first;
    const Row unseen = {(float)sites->table->density.mean_square, 0, 0, 0};
    float scales[BLOCK]; /* squared */
    float squares[BLOCK];
    float pulls[BLOCK];
    Row rows[BLOCK];
    Row block[N_PARAMETERS + 1] = {{0}};
    float cost = 0;

    for (size_t i = 0; i < count; i++) {
        scales[i] = level + tie * nearby[i];
        squares[i] = sites->squares[first + i] / scales[i];
        pulls[i] = (loose * nearby[i] - level) / scales[i];
    }
    for (size_t i = 0; i < count; i++) {
        const bool is_negative = (sites->moments->means[first + i] < 0) != source->is_mirrored;
        const bool is_seen = tsl_planes_observes(planes, first + i);

        rows[i] = is_seen ? look_up(sites->table, is_negative, squares[i]) : unseen;
        variances[first + i] = scales[i] * rows[i][VARIANCE];
        scales[i] = is_seen ? scales[i] : 1;
        cost += rows[i][COST];
    }
    for (size_t i = 0; sites->step->random && i < count; i++)
        if (tsl_planes_observes(planes, first + i))
            variances[first + i] =
                scales[i] * (float)sites->table->density.info->draw_variance(
                                sqrt((double)squares[i]), source->shape, sites->step->random);
    for (size_t i = (stride - first % stride) % stride; sums && i < count; i += stride) {
        const Row scores = {rows[i][SCALE_SCORE], rows[i][SCALE_SCORE] * pulls[i],
                            rows[i][SHAPE_SCORE], tsl_planes_observes(planes, first + i)};

        for (Parameter p = 0; p < N_PARAMETERS; p++)
            block[p] += scores[p] * scores;
        block[N_PARAMETERS] += scores;
    }
    if (sums)
        add_scores(sums, block);
    return -(double)cost - tsl_sum_logarithms(scales, count) / 2;
}

TslLawFindings tsl_variance_law_update(const TslLawStep *step, const TslSourceMoments *moments,
                                       TslSourceModel *source, float *variances)
{
    if (tsl_must_stop(step->cancellable))
        return (TslLawFindings){0};

    const size_t n_sites = tsl_grid_sites(moments->planes->grid);
    const size_t stride = (n_sites / MAX_LEARNING_SITES) | 1;
    double power = 0;
    g_autofree float *squares = square_moments(moments, &power);
    g_autofree Table *table = g_new(Table, 1);
    Scores sums = {0};

    if (source->power == 0)
        begin_law(step, moments, source);
    const bool is_tied = step->learns_alpha || source->alpha > 0;
    /* The law's scale moves only by learning, so a new power is offset in the gain where it can be.
     */
    if (source->power > 0 && step->learns && !is_tied)
        source->gain *= source->power / power;
    if (source->power == 0 || step->learns)
        source->power = power;
    fill_table(step->prior, source->shape, table);

    if (is_tied && !tsl_must_stop(step->cancellable))
        tsl_tie_average(step->prior, moments->planes, squares, (float)source->power, variances);

    const Sites sites = {step, moments, source, table, squares, is_tied};
    double log_density = 0;

    for (size_t first = 0; first < n_sites; first += BLOCK) {
        if (tsl_must_stop(step->cancellable))
            return (TslLawFindings){0};
        log_density += weigh_block(&sites, first, MIN(BLOCK, n_sites - first), stride,
                                   step->learns ? &sums : NULL, variances);
    }
    if (is_tied && step->is_underdetermined)
        tsl_tie_pool(step->prior, moments->planes, squares, source, variances, step->cancellable);
    return (TslLawFindings){log_density,
                            step->learns ? learn(step, &sums, source) * (double)stride : 0};
}

double tsl_site_law_step_share(const TslPriorParts *prior)
{
    const bool has_wall = tsl_prior_has_potential(prior) && tsl_prior_has_means(prior) &&
                          tsl_potential_info(prior->potential)->is_lopsided;

    return has_wall ? 0.3 : 1;
}
