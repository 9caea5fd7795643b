#include "observation/tsl-ghost.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/tsl-brake.h"
#include "data/tsl-line-filter.h"
#include "observation/tsl-draft.h"

#define N_SAMPLED ((size_t)40000)
#define N_REWEIGHTINGS 6

/* Tukey's biweight ignores residuals beyond so many of their median. */
#define OUTLYING 6.0F

/* The strength is averaged over about so many strokes' widths, and drawn to that of the whole page
 * as if by this share of the page's mean weight. */
#define STROKES ((size_t)4)
#define SHRINKAGE 0.3F

/* Each blur adds to the one before it a triangle that reaches this far. */
static const size_t reaches[] = {1, 1, 1, 2, 2, 2, 3, 4, 5, 6};

/* Pixels under and beside the other side's ink. */
typedef struct {
    size_t count;
    size_t sites[N_SAMPLED];
    float depths[N_SAMPLED], inks[N_SAMPLED], work[N_SAMPLED];
} Sample;

typedef struct {
    float strength;
    float spread;  /* the median residual */
    double misfit; /* their sum */
} Line;

float tsl_dark_ink(const float *depths, size_t n_sites)
{
    float sample[TSL_DRAFT_SAMPLE];
    size_t count = 0;

    for (size_t site = 0; site < n_sites; site += (n_sites / TSL_DRAFT_SAMPLE + 1) | 1)
        sample[count++] = depths[site];
    return tsl_quantile(sample, count, 0.99);
}

static float biweight(float residual, float spread)
{
    const float rest = 1 - residual * residual / (OUTLYING * OUTLYING * spread * spread + FLT_MIN);

    return rest > 0 ? rest * rest : 0;
}

/* Sets `is_telling` to 1 where the other side has the darker mark nearby, and to 0 elsewhere. A
 * ghost is fainter than its ink, so this side's own marks, which match their ghosts on the other
 * side just as well, are left out. */
static void pick_sample(const TslGhostSide *side, const float *ink, float *is_telling, float *near,
                        Sample *sample)
{
    const size_t n_sites = tsl_grid_sites(side->grid);
    const TslLineFilter widen = tsl_line_filter_extreme(TSL_LINE_MAX, side->stroke / 2 + 1);
    const float least = tsl_dark_ink(ink, n_sites) / 2;
    size_t count = 0;

    tsl_line_filter_run(&widen, side->grid, memcpy(near, ink, n_sites * sizeof *ink));
    tsl_line_filter_run(&widen, side->grid, memcpy(is_telling, side->own, n_sites * sizeof *ink));
    for (size_t site = 0; site < n_sites; site++) {
        is_telling[site] = near[site] > is_telling[site] && !isnan(side->depths[site]);
        near[site] *= is_telling[site];
        count += near[site] > least;
    }
    sample->count = 0;
    for (size_t site = 0, seen = 0; site < n_sites; site++) {
        if (near[site] > least && seen++ % (count / N_SAMPLED + 1) == 0) {
            sample->sites[sample->count] = site;
            sample->depths[sample->count++] = side->depths[site];
        }
    }
}

static Line fit_line(const float *ink, Sample *sample)
{
    Line line = {0};
    size_t count = 0;

    for (size_t i = 0; i < sample->count; i++)
        sample->work[i] = sample->inks[i] = ink[sample->sites[i]];

    const float dark = fmaxf(tsl_quantile(sample->work, sample->count, 0.7), 0);
    for (size_t i = 0; i < sample->count; i++)
        if (sample->inks[i] > dark)
            sample->work[count++] = sample->depths[i] / sample->inks[i];
    line.strength = count > 0 ? tsl_quantile(sample->work, count, 0.4) : 0;
    for (int round = 0; round < N_REWEIGHTINGS && count > 0; round++) {
        double shared = 0;
        double squares = DBL_MIN;

        for (size_t i = 0; i < sample->count; i++)
            sample->work[i] = fabsf(sample->depths[i] - line.strength * sample->inks[i]);
        line.spread = tsl_quantile(sample->work, sample->count, 0.5);
        for (size_t i = 0; i < sample->count; i++) {
            const float weight =
                sample->inks[i] *
                biweight(sample->depths[i] - line.strength * sample->inks[i], line.spread);

            shared += (double)(weight * sample->depths[i]);
            squares += (double)(weight * sample->inks[i]);
        }
        line.strength = (float)fmax(shared / squares, 0);
    }
    for (size_t i = 0; i < sample->count; i++)
        line.misfit += (double)fabsf(sample->depths[i] - line.strength * sample->inks[i]);
    return line;
}

/* Blurs the ink for as long as that fits better. */
static Line choose_blur(const TslGhostSide *side, float *ink, float *is_telling, float *blurred,
                        double *variance)
{
    const size_t size = tsl_grid_sites(side->grid) * sizeof *ink;
    g_autofree Sample *sample = g_new(Sample, 1);

    pick_sample(side, ink, is_telling, blurred, sample);
    memcpy(blurred, ink, size);

    Line best = fit_line(ink, sample);
    double reached = 0;
    for (size_t i = 0, n_worse = 0;
         i < G_N_ELEMENTS(reaches) && n_worse < 2 && !tsl_must_stop(side->cancellable); i++) {
        const TslLineFilter triangle = {
            2, {TSL_LINE_MEAN, TSL_LINE_MEAN}, {reaches[i], reaches[i]}};

        tsl_line_filter_run(&triangle, side->grid, blurred);
        reached += (double)(reaches[i] * reaches[i]) / 2;

        const Line line = fit_line(blurred, sample);
        n_worse = line.misfit < best.misfit ? 0 : n_worse + 1;
        if (n_worse == 0) {
            best = line;
            *variance = reached;
            memcpy(ink, blurred, size);
        }
    }
    return best;
}

TslGhost tsl_fit_ghost(const TslGhostSide *side, float *ink, float *const *work)
{
    const size_t n_sites = tsl_grid_sites(side->grid);
    const TslLineFilter nearby =
        tsl_line_filter_blur(g_bit_storage(STROKES * MAX(side->stroke, 4)));
    float *shared = work[0];
    float *squares = work[1];
    double variance = 0;
    double sum = 0;

    for (size_t site = 0; site < n_sites; site++)
        ink[site] = isnan(ink[site]) ? 0 : ink[site];

    const Line line = choose_blur(side, ink, shared, squares, &variance);
    if (tsl_must_stop(side->cancellable))
        return (TslGhost){0};
    for (size_t site = 0; site < n_sites; site++) {
        const float weight =
            shared[site] * biweight(side->depths[site] - line.strength * ink[site], line.spread);

        ink[site] = MAX(ink[site], 0);
        shared[site] = weight > 0 ? weight * ink[site] * side->depths[site] : 0;
        squares[site] = weight * ink[site] * ink[site];
        sum += (double)squares[site];
    }
    tsl_line_filter_run(&nearby, side->grid, shared);
    tsl_line_filter_run(&nearby, side->grid, squares);

    const float prior = SHRINKAGE * (float)(sum / (double)n_sites) + FLT_MIN;
    for (size_t site = 0; site < n_sites; site++) {
        const float strength = (shared[site] + prior * line.strength) / (squares[site] + prior);

        ink[site] = CLAMP(strength * ink[site], 0, TSL_DARKEST_GHOST);
    }
    return (TslGhost){(double)line.strength, sqrt(variance)};
}
