#include "priors/tsl-tie.h"

#include <math.h>
#include <string.h>

#include "priors/tsl-low-rank-spectrogram.h"

#define SIGNAL_REACH ((size_t)6)

/* A site's own part in the pool. */
#define OWN_SHARE 0.2F

/* The part of the spectra that a sound has at other times, where others may not cover it. */
#define PATTERN_SHARE 0.4F

TslReach tsl_tie_reach(const TslPriorParts *prior, TslGrid grid)
{
    if (grid.height == 1)
        return (TslReach){0, SIGNAL_REACH, 1};
    if (prior->domain == TSL_DOMAIN_VALUES)
        return (TslReach){1, 1, 1};
    /* Two rows are interleaved for each row of sites. A tone's two parts are pooled beforehand. */
    return (TslReach){2, 1, prior->domain == TSL_DOMAIN_TIME_FREQUENCY ? 2 : 1};
}

static void add_both_sides(const float *restrict from, size_t width, size_t shift,
                           float *restrict sums)
{
    const size_t end = width - MIN(shift, width);

    for (size_t column = 0; column < MIN(shift, end); column++)
        sums[column] += from[column + shift];
    for (size_t column = shift; column < end; column++)
        sums[column] += from[column - shift] + from[column + shift];
    for (size_t column = MAX(end, shift); column < width; column++)
        sums[column] += from[column - shift];
}

/* Sums `values` over each site's neighbours. */
static void sum_neighbours(const TslPriorParts *prior, TslGrid grid, const float *restrict values,
                           float *restrict sums)
{
    const TslReach reach = tsl_tie_reach(prior, grid);
    const size_t width = grid.width;

    memset(sums, 0, tsl_grid_sites(grid) * sizeof *sums);
    for (size_t row = 0, height = tsl_grid_slice(grid).height; row < grid.height; row++) {
        const size_t top = row - row % height;
        const size_t first =
            row >= top + reach.rows ? row - reach.rows : top + row % reach.row_step;
        const size_t end = MIN(row + reach.rows + 1, top + height);
        float *sum = sums + row * width;
        for (size_t other = first; other < end; other += reach.row_step) {
            const float *from = values + other * width;
            for (size_t column = 0; other != row && column < width; column++)
                sum[column] += from[column];
            for (size_t shift = 1; shift <= reach.columns; shift++)
                add_both_sides(from, width, shift, sum);
        }
    }
}

/* Newly allocated: the values, with real and imaginary parts averaged where the grid has them. */
static float *pair_up(const TslPriorParts *prior, TslGrid grid, const float *values)
{
    float *paired = g_memdup2(values, tsl_grid_sites(grid) * sizeof *values);

    for (size_t row = 0; tsl_tie_reach(prior, grid).row_step == 2 && row + 1 < grid.height;
         row += 2)
        for (size_t site = row * grid.width; site < (row + 1) * grid.width; site++)
            paired[site] = paired[site + grid.width] =
                (values[site] + values[site + grid.width]) / 2;
    return paired;
}

float *tsl_tie_average(const TslPriorParts *prior, const TslPlanes *planes, const float *values,
                       float otherwise)
{
    const size_t n_sites = tsl_grid_sites(planes->grid);
    g_autofree float *paired = pair_up(prior, planes->grid, values);
    g_autofree float *counts = g_new0(float, n_sites);
    float *means = g_new0(float, n_sites);

    for (size_t site = 0; site < n_sites; site++)
        means[site] = tsl_planes_observes(planes, site);
    sum_neighbours(prior, planes->grid, means, counts);
    sum_neighbours(prior, planes->grid, paired, means);
    for (size_t site = 0; site < n_sites; site++) {
        const float is_alone = (float)(counts[site] == 0);

        means[site] = (means[site] + is_alone * otherwise) / (counts[site] + is_alone);
    }
    return means;
}

void tsl_tie_pool(const TslPriorParts *prior, const TslPlanes *planes, const float *squares,
                  const TslSourceModel *source, float *variances)
{
    const size_t n_sites = tsl_grid_sites(planes->grid);
    const float loose = (float)exp(-source->alpha);
    g_autofree float *roots = pair_up(prior, planes->grid, squares);

    for (size_t site = 0; site < n_sites; site++)
        roots[site] = sqrtf(sqrtf(roots[site]));
    g_autofree float *nearby =
        tsl_tie_average(prior, planes, roots, (float)pow(source->power, 0.25));
    const size_t row_step = tsl_tie_reach(prior, planes->grid).row_step;
    g_autofree float *usual =
        row_step > 1 ? tsl_low_rank_spectrogram(planes->grid, row_step, roots) : NULL;
    for (size_t site = 0; site < n_sites; site++) {
        const float local = OWN_SHARE * roots[site] + (1 - OWN_SHARE) * nearby[site];
        const float root = usual ? local + PATTERN_SHARE * (usual[site] - local) : local;
        variances[site] = loose * variances[site] +
                          (1 - loose) * (root * root * root * root + loose * (float)source->power);
    }
}
