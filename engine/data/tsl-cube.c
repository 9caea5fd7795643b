#include "data/tsl-cube.h"

#include <math.h>

#include "core/tsl-matrix.h"

#define LEAST_BANDS ((size_t)8)

/* Noise takes a dark band a little below zero: this many of its deviations. */
#define DEEPEST_DIP 1.0

/* The correlation of neighbouring entries of the second axis, the first that is not brightness. */
#define LEAST_SMOOTHNESS 0.6

/* A material has this share of the whole power, and this many times the weakest half's. */
#define LEAST_SHARE 5e-4
#define LEAST_CONTRAST 8.0

/* Room for the spectra to lie off the sources' own subspace. */
#define SPARE_DIMS ((size_t)6)

static const TslChannel *band(const TslChannels *channels, size_t i)
{
    return channels->dataset->data[channels->used[i]];
}

/* Newly allocated: the mean of g g', over its trace, which it also gives. */
static double *find_moments(const TslChannels *channels, double *trace)
{
    const size_t m = channels->n_used;
    double *moments = tsl_matrix_new(m, m);

    *trace = 0;
    for (size_t i = 0; i < m * m; i++) {
        const TslChannel *a = band(channels, i / m);
        const TslChannel *b = band(channels, i % m);
        moments[i] = a->deviation * b->deviation * channels->covariance[i] +
                     (a->mean + a->deviation * channels->mean[i / m]) *
                         (b->mean + b->deviation * channels->mean[i % m]);
        *trace += a == b ? moments[i] : 0;
    }
    for (size_t i = 0; i < m * m; i++)
        moments[i] /= *trace;
    return moments;
}

static void find_axes(const TslChannels *channels, double *powers, double *axes)
{
    double trace = 0;
    g_autofree double *moments = find_moments(channels, &trace);

    tsl_matrix_eigen(channels->n_used, moments, powers, axes);
}

bool tsl_looks_like_cube(const TslChannels *channels)
{
    const size_t m = channels->n_used;
    size_t n_negative = 0;
    double smoothness = 0;

    for (size_t i = 0; i < m; i++)
        n_negative += band(channels, i)->min < -DEEPEST_DIP * band(channels, i)->deviation;
    if (channels->dataset->grid.kind != TSL_KIND_IMAGE || m < LEAST_BANDS || 10 * n_negative > m)
        return false;

    g_autofree double *powers = tsl_matrix_new(m, 1);
    g_autofree double *axes = tsl_matrix_new(m, m);
    find_axes(channels, powers, axes);
    for (size_t i = 1; i < m; i++)
        smoothness += axes[i * m + 1] * axes[(i - 1) * m + 1];
    return smoothness > LEAST_SMOOTHNESS || band(channels, 0)->wavelength > 0;
}

size_t tsl_cube_count_materials(const TslChannels *channels, size_t most)
{
    const size_t m = channels->n_used;
    g_autofree double *powers = tsl_matrix_new(m, 1);
    g_autofree double *axes = tsl_matrix_new(m, m);
    size_t count = 2;

    find_axes(channels, powers, axes);
    while (count < MIN(most, m) && powers[count] > LEAST_SHARE &&
           (m < LEAST_BANDS || powers[count] > LEAST_CONTRAST * powers[m / 2]))
        count++;
    return MIN(count, channels->rank);
}

static void add_known_spectra(const TslChannels *channels, double *moments)
{
    const TslSpectra *spectra = channels->dataset->spectra;
    const size_t m = channels->n_used;

    for (size_t j = 0; spectra && j < spectra->n_columns; j++) {
        const double *column = spectra->columns + j;
        const double length = tsl_matrix_column_length(channels->dataset->n_data,
                                                       spectra->n_columns, spectra->columns, j);
        for (size_t i = 0; i < m * m && length > 0; i++)
            moments[i] += 1e4 * column[channels->used[i / m] * spectra->n_columns] *
                          column[channels->used[i % m] * spectra->n_columns] / (length * length);
    }
}

TslWhitening *tsl_cube_whitening_new(const TslChannels *channels, size_t n_sources)
{
    const size_t m = channels->n_used;
    const size_t n_known = channels->dataset->spectra ? channels->dataset->spectra->n_columns : 0;
    const size_t d = MIN(m, n_sources + n_known + SPARE_DIMS);
    double trace = 0;
    g_autofree double *moments = find_moments(channels, &trace);
    g_autofree double *powers = tsl_matrix_new(m, 1);
    g_autofree double *axes = tsl_matrix_new(m, m);
    TslWhitening *whitening = tsl_whitening_new_blank(channels, d);

    add_known_spectra(channels, moments);
    tsl_matrix_eigen(m, moments, powers, axes);
    whitening->is_uncentred = whitening->noise_is_fixed = true;
    for (size_t i = 0; i < m; i++) {
        const double scale = band(channels, i)->deviation / sqrt(trace);
        for (size_t a = 0; a < d; a++) {
            whitening->projection[a * m + i] = axes[i * m + a] * scale;
            whitening->lifting[i * d + a] = axes[i * m + a] / scale;
        }
        for (size_t a = MIN(n_sources + n_known, m); a < m; a++)
            whitening->noise[i] += fmax(powers[a], 0) * pow(axes[i * m + a] / scale, 2);
        whitening->uniqueness_bound[i] = 1;
    }
    return whitening;
}
