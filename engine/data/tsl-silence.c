#include "data/tsl-silence.h"

#include <math.h>

#define N_BLOCKS ((size_t)128)
#define LEAST_BLOCK ((size_t)2)
#define LEAST_RUN (N_BLOCKS / 16)

/* Of the channels' variance: 15 dB down. */
#define QUIET 0.03

/* With fewer loud blocks, it is the events that are rare, and a sparse prior describes that. */
#define LEAST_LOUD (N_BLOCKS / 5)

static bool is_quiet(const TslDataset *dataset, size_t first, size_t end, size_t n_varying)
{
    double allowed = QUIET * (double)((end - first) * n_varying);

    for (size_t row = 0; row < dataset->n_data && allowed > 0; row++) {
        const TslChannel *channel = dataset->data[row];

        for (size_t site = first; site < end && channel->deviation > 0 && allowed > 0; site++)
            allowed -= pow(((double)channel->values[site] + channel->origin - channel->mean) /
                               channel->deviation,
                           2);
    }
    /* A missing value leaves NaN, which is not silence. */
    return allowed > 0;
}

GArray *tsl_find_silence(const TslDataset *dataset)
{
    const size_t length = dataset->grid.width;
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(TslStretch));
    size_t n_varying = 0;
    size_t n_loud = 0;

    if (dataset->grid.kind != TSL_KIND_SIGNAL || length < N_BLOCKS * LEAST_BLOCK)
        return NULL;
    for (size_t row = 0; row < dataset->n_data; row++)
        n_varying += dataset->data[row]->deviation > 0;
    for (size_t block = 0, run = 0; block <= N_BLOCKS; block++) {
        const size_t first = block * length / N_BLOCKS;

        if (block < N_BLOCKS &&
            is_quiet(dataset, first, (block + 1) * length / N_BLOCKS, n_varying)) {
            run++;
            continue;
        }
        if (run >= LEAST_RUN)
            g_array_append_vals(stretches, &(TslStretch){(block - run) * length / N_BLOCKS, first},
                                1);
        n_loud += block < N_BLOCKS;
        run = 0;
    }
    return stretches->len > 0 && n_loud >= LEAST_LOUD ? g_steal_pointer(&stretches) : NULL;
}

size_t tsl_count_silent(const GArray *silence)
{
    size_t count = 0;

    for (size_t i = 0; silence && i < silence->len; i++)
        count +=
            g_array_index(silence, TslStretch, i).end - g_array_index(silence, TslStretch, i).first;
    return count;
}
