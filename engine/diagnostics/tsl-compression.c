#include "diagnostics/tsl-compression.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define SIDE ((size_t)8)
#define LEAST_BLOCKS ((size_t)64)
#define MOST_BLOCKS_ALONG ((size_t)32)
#define MOST_CHANNELS ((size_t)8)

/* Of the usual grid's. Among the fewest blocks, chance takes one grid down to about 0.75. */
#define ABSENT 0.6

static double measure_block(const float *corner, size_t width, const double *wave)
{
    double sum = 0;

    for (size_t i = 0; i < SIDE * SIDE; i++)
        sum += wave[i / SIDE] * wave[i % SIDE] * (double)corner[i / SIDE * width + i % SIDE];
    return isfinite(sum) ? fabs(sum) : 0;
}

static bool shows_grid(const TslChannel *channel, TslGrid grid)
{
    const size_t n_down = grid.height / SIDE - 1;
    const size_t n_across = grid.width / SIDE - 1;
    double wave[SIDE];
    double sizes[SIDE * SIDE] = {0};

    for (size_t i = 0; i < SIDE; i++)
        wave[i] = cos(G_PI * (double)((2 * i + 1) * (SIDE - 1)) / (2 * SIDE));
    for (size_t row = 0; row < n_down; row += n_down / MOST_BLOCKS_ALONG + 1)
        for (size_t column = 0; column < n_across; column += n_across / MOST_BLOCKS_ALONG + 1)
            for (size_t shift = 0; shift < SIDE * SIDE; shift++)
                /* The root keeps a few strong blocks from deciding. */
                sizes[shift] +=
                    sqrt(measure_block(channel->values + (row * SIDE + shift / SIDE) * grid.width +
                                           column * SIDE + shift % SIDE,
                                       grid.width, wave));
    return gsl_stats_min(sizes, 1, SIDE * SIDE) <
           sqrt(ABSENT) * gsl_stats_median(sizes, 1, SIDE * SIDE);
}

bool tsl_was_compressed(const TslDataset *dataset)
{
    const TslGrid grid = tsl_grid_slice(dataset->grid);

    if (MIN(grid.height, grid.width) < 2 * SIDE ||
        (grid.height / SIDE - 1) * (grid.width / SIDE - 1) < LEAST_BLOCKS)
        return false;
    for (size_t i = 0; i < MIN(dataset->n_data, MOST_CHANNELS); i++)
        if (shows_grid(dataset->data[i], grid))
            return true;
    return false;
}
