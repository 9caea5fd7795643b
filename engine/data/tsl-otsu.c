#include "data/tsl-otsu.h"

#include <glib.h>
#include <math.h>

#define N_BINS ((size_t)256)

float tsl_otsu_threshold(const float *values, size_t count)
{
    double counts[N_BINS] = {0};
    double total = 0, sum = 0, below = 0, sum_below = 0, best = 0;
    float low = INFINITY, high = -INFINITY;
    double first = 0, last = 0; /* of the equally good places */

    for (size_t i = 0; i < count; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    if (!(low < high))
        return low == high ? low : NAN;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            counts[MIN((size_t)((values[i] - low) / (high - low) * N_BINS), N_BINS - 1)]++;
    for (size_t bin = 0; bin < N_BINS; bin++) {
        total += counts[bin];
        sum += counts[bin] * (double)bin;
    }
    for (size_t bin = 0; bin + 1 < N_BINS; bin++) {
        below += counts[bin];
        sum_below += counts[bin] * (double)bin;

        const double between = pow(sum_below * total - sum * below, 2) / (below * (total - below));
        first = between > best ? (double)bin : first;
        last = between >= best ? (double)bin : last;
        best = fmax(best, between);
    }
    return low + (high - low) * (float)((first + last) / 2 + 1) / N_BINS;
}
