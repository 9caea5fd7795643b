#include "data/tsl-summary.h"

#include <math.h>

#define RUN_LENGTH ((size_t)2048)

typedef struct {
    float min, max;
    double sum, squares;
} Sums;

/* Sums about one of the values do not cancel, however far from zero the data lie. */
static void add_values(const float *values, size_t count, double centre, Sums *sums)
{
    float min = sums->min;
    float max = sums->max;
    double sum = sums->sum;
    double squares = sums->squares;

#pragma omp simd reduction(min : min) reduction(max : max) reduction(+ : sum, squares) simdlen(8)
    for (size_t i = 0; i < count; i++) {
        const double step = (double)values[i] - centre;

        sum += step;
        squares += step * step;
        min = MIN(min, values[i]);
        max = MAX(max, values[i]);
    }
    *sums = (Sums){min, max, sum, squares};
}

/* Returns how many are missing. Only a run that spoils the sums is searched for them. */
static size_t add_run(float *values, size_t count, double centre, Sums *sums)
{
    const Sums before = *sums;
    float present[RUN_LENGTH];
    size_t n_present = 0;

    add_values(values, count, centre, sums);
    if (isfinite(sums->squares))
        return 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i]))
            present[n_present++] = values[i];
        else
            values[i] = NAN;
    }
    *sums = before;
    add_values(present, n_present, centre, sums);
    return count - n_present;
}

void tsl_channel_summarise(TslChannel *channel)
{
    Sums sums = {.min = INFINITY, .max = -INFINITY};
    size_t first = 0;

    while (first < channel->length && !isfinite(channel->values[first]))
        channel->values[first++] = NAN;
    channel->n_missing = first;
    if (first == channel->length) {
        channel->min = channel->max = channel->mean = channel->deviation = NAN;
        return;
    }
    const double centre = (double)channel->values[first];
    for (size_t site = first; site < channel->length; site += RUN_LENGTH)
        channel->n_missing +=
            add_run(channel->values + site, MIN(RUN_LENGTH, channel->length - site), centre, &sums);

    const double n_present = (double)(channel->length - channel->n_missing);
    const double mean_step = sums.sum / n_present;
    channel->min = channel->origin + (double)sums.min;
    channel->max = channel->origin + (double)sums.max;
    channel->mean = channel->origin + centre + mean_step;
    channel->deviation = sqrt(fmax(sums.squares / n_present - mean_step * mean_step, 0));
}
