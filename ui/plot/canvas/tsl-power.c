#include "plot/canvas/tsl-power.h"

#include <gsl/gsl_fft_real.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define SHORTEST_SEGMENT 8
#define LONGEST_SEGMENT ((size_t)2 * TSL_MAX_POWER_BINS)

/* Enough for a smooth curve, however long the data are. */
#define MOST_SEGMENTS 256

/* 90 dB below the peak. */
#define LEAST_SHARE 1e-9

static void add_segment(const float *values, size_t length, double *powers)
{
    double segment[LONGEST_SEGMENT];
    double sum = 0;
    double n_present = 0;

    for (size_t i = 0; i < length; i++) {
        sum += isnan(values[i]) ? 0 : (double)values[i];
        n_present += !isnan(values[i]);
    }
    for (size_t i = 0; i < length; i++) {
        const double taper = sin(G_PI * (double)i / (double)length);

        segment[i] = isnan(values[i]) ? 0 : taper * taper * ((double)values[i] - sum / n_present);
    }
    gsl_fft_real_radix2_transform(segment, 1, length);
    for (size_t k = 1; k <= length / 2; k++) {
        const double imaginary = k < length / 2 ? segment[length - k] : 0;

        powers[k - 1] += segment[k] * segment[k] + imaginary * imaginary;
    }
}

size_t tsl_power_measure(TslGrid grid, const float *values, double *levels)
{
    size_t length = LONGEST_SEGMENT;
    double powers[TSL_MAX_POWER_BINS] = {0};

    if (grid.width < SHORTEST_SEGMENT)
        return 0;
    while (length > grid.width)
        length /= 2;

    const size_t n_bins = length / 2;
    const size_t per_row = grid.width / n_bins - 1;
    const size_t n_segments = per_row * grid.height;
    for (size_t i = 0; i < n_segments; i += 1 + n_segments / MOST_SEGMENTS)
        add_segment(values + i / per_row * grid.width + i % per_row * n_bins, length, powers);

    const double peak = gsl_stats_max(powers, 1, n_bins);
    for (size_t k = 0; k < n_bins; k++)
        levels[k] = 10 * log10(fmax(powers[k] / peak, LEAST_SHARE));
    return peak > 0 ? n_bins : 0;
}
