#include "data/tsl-power.h"

#include <gsl/gsl_fft_real.h>
#include <math.h>

#define SHORTEST_SEGMENT 8
#define LONGEST_SEGMENT ((size_t)2 * TSL_MAX_POWER_BINS)

/* Enough for a smooth curve, however long the data are. */
#define MOST_SEGMENTS 256

#define USUAL_SEGMENT 512.0
#define FEWEST_SEGMENTS 4

static void add_segment(const float *values, size_t length, double weight, double *powers)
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

        powers[k - 1] += weight * (segment[k] * segment[k] + imaginary * imaginary);
    }
}

void tsl_power_add(TslPowerSpectrum *spectrum, TslGrid grid, double rate, const float *values)
{
    const double wanted = rate > 0 ? fmax(2 * rate, USUAL_SEGMENT / 2) : USUAL_SEGMENT;
    size_t length = LONGEST_SEGMENT;

    if (grid.width < SHORTEST_SEGMENT)
        return;
    while (length > SHORTEST_SEGMENT && (length > grid.width || (double)length >= 2 * wanted ||
                                         FEWEST_SEGMENTS * length > tsl_grid_sites(grid)))
        length /= 2;

    const size_t n_bins = length / 2;
    const size_t per_row = grid.width / n_bins - 1;
    const size_t n_segments = per_row * grid.height;
    const size_t step = 1 + n_segments / MOST_SEGMENTS;
    const size_t n_taken = (n_segments + step - 1) / step;
    /* Both signs of each frequency count, and Hann's taper leaves 3/8 of the power. */
    const double weight = 2 / (0.375 * (double)(length * length * n_taken));

    spectrum->count = n_bins;
    for (size_t i = 0; i < n_segments; i += step)
        add_segment(values + i / per_row * grid.width + i % per_row * n_bins, length, weight,
                    spectrum->powers);
}
