/* A potential as a hidden variance: near any value it is replaced by the Gaussian with the same
 * slope. Where the law is a mixture of Gaussians, that is the variational posterior of the mixing
 * variance; for any potential it is the half-quadratic bound. */
#include <math.h>
#include <string.h>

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
#define SITES_BETWEEN_LOOKS ((size_t)1 << 16)
#define MAX_LEARNING_SITES ((size_t)40000)
#define LEAST_POWER 1e-9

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

static void add_scores(Scores *sums, const double *scores)
{
    sums->count++;
    for (Parameter p = 0; p < N_PARAMETERS; p++) {
        sums->slopes[p] += scores[p];
        for (Parameter q = 0; q <= p; q++)
            sums->products[p][q] += scores[p] * scores[q];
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
    float *squares = g_new(float, n_sites);
    double sum = 0;

    for (size_t site = 0; site < n_sites; site++) {
        const float square = moments->means[site] * moments->means[site] +
                             (moments->spreads ? moments->spreads[site] : 0);
        squares[site] = tsl_planes_observes(moments->planes, site) ? MAX(square, 0) : 0;
        sum += (double)squares[site];
    }
    *power = fmax(sum / (double)MAX(moments->planes->n_observed, 1), LEAST_POWER);
    return squares;
}

typedef struct {
    const TslLawStep *step;
    const TslSourceMoments *moments;
    const TslSourceModel *source;
    const Table *table;
    const float *squares;
    const float *nearby; /* NULL without a tie */
} Sites;

/* Returns the log-density, and adds every `stride`th site to `sums` when learning. */
static double weigh_sites(const Sites *sites, size_t stride, Scores *sums, float *variances)
{
    const TslSourceModel *source = sites->source;
    const TslDensity *density = &sites->table->density;
    const float loose = (float)(source->gain * exp(-source->alpha));
    const float level = loose * (float)source->power;
    const float tie = (float)source->gain - loose;
    double cost = 0;
    double scales = 1;

    for (size_t site = 0, next_lesson = 0; site < tsl_grid_sites(sites->moments->planes->grid);
         site++) {
        if (site % SITES_BETWEEN_LOOKS == 0 && g_cancellable_is_cancelled(sites->step->cancellable))
            break;

        const float scale = sites->nearby ? level + tie * sites->nearby[site] : level; /* squared */
        if (!tsl_planes_observes(sites->moments->planes, site)) {
            variances[site] = scale * (float)density->mean_square;
            continue;
        }
        const float square = sites->squares[site] / scale;
        const Row row =
            look_up(sites->table, (sites->moments->means[site] < 0) != source->is_mirrored, square);
        variances[site] =
            scale * (sites->step->random
                         ? (float)density->info->draw_variance(sqrt((double)square), source->shape,
                                                               sites->step->random)
                         : row[VARIANCE]);
        cost += (double)row[COST];
        /* One logarithm serves many sites. */
        scales *= (double)scale;
        if (scales < 1e-200 || scales > 1e200) {
            cost += log(scales) / 2;
            scales = 1;
        }
        if (sites->step->learns && site >= next_lesson) {
            const float pull = sites->nearby ? (loose * sites->nearby[site] - level) / scale : 0;
            add_scores(sums, (double[]){(double)row[SCALE_SCORE], (double)(row[SCALE_SCORE] * pull),
                                        (double)row[SHAPE_SCORE]});
            next_lesson += stride;
        }
    }
    return -cost - log(scales) / 2;
}

TslLawFindings tsl_variance_law_update(const TslLawStep *step, const TslSourceMoments *moments,
                                       TslSourceModel *source, float *variances)
{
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

    g_autofree float *nearby =
        is_tied && !g_cancellable_is_cancelled(step->cancellable)
            ? tsl_tie_average(step->prior, moments->planes, squares, (float)source->power)
            : NULL;
    const double log_density = weigh_sites(&(Sites){step, moments, source, table, squares, nearby},
                                           stride, &sums, variances);
    if (g_cancellable_is_cancelled(step->cancellable))
        return (TslLawFindings){0};
    if (is_tied && step->is_underdetermined)
        tsl_tie_pool(step->prior, moments->planes, squares, source, variances);
    return (TslLawFindings){log_density,
                            step->learns ? learn(step, &sums, source) * (double)stride : 0};
}

double tsl_site_law_step_share(const TslPriorParts *prior)
{
    const bool has_wall = tsl_prior_has_potential(prior) && tsl_prior_has_means(prior) &&
                          tsl_potential_info(prior->potential)->is_lopsided;

    return has_wall ? 0.3 : 1;
}
