#include "priors/tsl-tie.h"

#include <math.h>
#include <string.h>

#include "core/tsl-brake.h"
#include "priors/tsl-low-rank-spectrogram.h"

#define SIGNAL_REACH ((size_t)6) /* the farthest along a row */
#define RUN_LENGTH ((size_t)1024)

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

/* Part of a row, with SIGNAL_REACH more columns on either side, which are zero beyond the grid. */
typedef struct {
    float values[RUN_LENGTH + 2 * SIGNAL_REACH];
    float counts[RUN_LENGTH + 2 * SIGNAL_REACH];
} Run;

typedef struct {
    const TslPlanes *planes;
    TslReach reach;
    const float *values;
    size_t first, end; /* columns */
} Stretch;

/* Real and imaginary parts are averaged where the grid has them. */
static void add_row(const Stretch *stretch, size_t row, Run *restrict run)
{
    const TslGrid grid = stretch->planes->grid;
    const size_t first = MAX(stretch->first, SIGNAL_REACH) - SIGNAL_REACH;
    const size_t count = MIN(stretch->end + SIGNAL_REACH, grid.width) - first;
    const size_t lead = SIGNAL_REACH - (stretch->first - first);
    const size_t twin = stretch->reach.row_step == 2 && (row ^ 1) < grid.height ? row ^ 1 : row;
    const float *own = stretch->values + row * grid.width + first;
    const float *other = stretch->values + twin * grid.width + first;

    for (size_t i = 0; i < count; i++)
        run->values[lead + i] += (own[i] + other[i]) / 2;
    for (size_t i = 0; i < count; i++)
        run->counts[lead + i] += tsl_planes_observes(stretch->planes, row * grid.width + first + i);
}

static void average_stretch(const Stretch *stretch, size_t row, float otherwise, float *means)
{
    const TslReach reach = stretch->reach;
    const size_t height = tsl_grid_slice(stretch->planes->grid).height;
    const size_t top = row - row % height;
    const size_t count = stretch->end - stretch->first;
    Run rows;
    Run sums;

    memset(rows.values, 0, (count + 2 * SIGNAL_REACH) * sizeof(float));
    memset(rows.counts, 0, (count + 2 * SIGNAL_REACH) * sizeof(float));
    for (size_t other = row >= top + reach.rows ? row - reach.rows : top + row % reach.row_step;
         other < MIN(row + reach.rows + 1, top + height); other += reach.row_step)
        if (other != row)
            add_row(stretch, other, &rows);
    /* A site's own row counts only beside it. */
    memcpy(sums.values, rows.values + SIGNAL_REACH, count * sizeof(float));
    memcpy(sums.counts, rows.counts + SIGNAL_REACH, count * sizeof(float));
    add_row(stretch, row, &rows);
    for (size_t shift = 1; shift <= reach.columns; shift++) {
        for (size_t i = 0, at = SIGNAL_REACH; i < count; i++, at++) {
            sums.values[i] += rows.values[at - shift] + rows.values[at + shift];
            sums.counts[i] += rows.counts[at - shift] + rows.counts[at + shift];
        }
    }
    for (size_t i = 0; i < count; i++) {
        const float is_alone = (float)(sums.counts[i] == 0);

        means[i] = (sums.values[i] + is_alone * otherwise) / (sums.counts[i] + is_alone);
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

void tsl_tie_average(const TslPriorParts *prior, const TslPlanes *planes, const float *values,
                     float otherwise, float *means)
{
    const TslGrid grid = planes->grid;
    Stretch stretch = {planes, tsl_tie_reach(prior, grid), values};

    for (size_t row = 0; row < grid.height; row++) {
        for (stretch.first = 0; stretch.first < grid.width; stretch.first = stretch.end) {
            stretch.end = MIN(stretch.first + RUN_LENGTH, grid.width);
            average_stretch(&stretch, row, otherwise, means + row * grid.width + stretch.first);
        }
    }
}

void tsl_tie_pool(const TslPriorParts *prior, const TslPlanes *planes, const float *squares,
                  const TslSourceModel *source, float *variances, GCancellable *cancellable)
{
    const size_t n_sites = tsl_grid_sites(planes->grid);
    const float loose = (float)exp(-source->alpha);
    g_autofree float *roots = pair_up(prior, planes->grid, squares);

    for (size_t site = 0; site < n_sites; site++)
        roots[site] = sqrtf(sqrtf(roots[site]));
    if (tsl_must_stop(cancellable))
        return;

    g_autofree float *nearby = g_new0(float, n_sites);
    tsl_tie_average(prior, planes, roots, (float)pow(source->power, 0.25), nearby);

    const size_t row_step = tsl_tie_reach(prior, planes->grid).row_step;
    g_autofree float *usual =
        row_step > 1 ? tsl_low_rank_spectrogram(planes->grid, row_step, roots, cancellable) : NULL;
    if (tsl_must_stop(cancellable))
        return;
    for (size_t site = 0; site < n_sites; site++) {
        const float local = OWN_SHARE * roots[site] + (1 - OWN_SHARE) * nearby[site];
        const float root = usual ? local + PATTERN_SHARE * (usual[site] - local) : local;
        variances[site] = loose * variances[site] +
                          (1 - loose) * (root * root * root * root + loose * (float)source->power);
    }
}
