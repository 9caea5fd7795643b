#include "data/tsl-cube.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "data/tsl-factors.h"

#define LEAST_BANDS ((size_t)8)

/* Noise takes a dark band a little below zero: this many of its deviations. */
#define DEEPEST_DIP 1.0

/* The correlation of neighbouring entries of the second axis, the first that is not brightness. */
#define LEAST_SMOOTHNESS 0.6

/* The largest eigenvalue of noise scatters about its edge, and the noise is itself estimated. */
#define EDGE_MARGIN 1.15

/* With more directions than this above the noise, most are the materials' own variation. A material
 * then has this share of the whole power, and this many times the weakest half's. */
#define MOST_ABOVE_FLOOR ((size_t)12)
#define LEAST_SHARE 5e-4
#define LEAST_CONTRAST 8.0

/* With less than half the noise's power, a direction could not be mapped. It is taken for a
 * material's own variation. */
#define LEAST_MATERIAL 1.5

/* Where the weakest directions stand for the noise, variation has this many times their power. */
#define LEAST_VARIATION 3.0

/* Of a standardised channel's variance: with less, a direction is taken for rounding. */
#define LEAST_POWER 1e-6

/* A material that stands no further above the noise is also looked for in the means of blocks,
 * which count this many times. */
#define FAINT 10.0
#define BLOCK_SITES ((size_t)16)
#define BLOCK_WEIGHT 4.0

/* Room for the spectra to lie off the sources' own subspace. */
#define SPARE_DIMS ((size_t)6)

static const TslChannel *band(const TslChannels *channels, size_t i)
{
    return channels->dataset->data[channels->used[i]];
}

/* Newly allocated: the mean of g g', in units of `noise`, which may be NULL. */
static double *find_moments(const TslChannels *channels, const double *noise)
{
    const size_t m = channels->n_used;
    double *moments = tsl_matrix_new(m, m);

    g_assert(m > 0);
    for (size_t i = 0; i < m * m; i++) {
        const TslChannel *a = band(channels, i / m);
        const TslChannel *b = band(channels, i % m);
        moments[i] = a->deviation * b->deviation * channels->covariance[i] +
                     (a->mean + a->deviation * channels->mean[i / m]) *
                         (b->mean + b->deviation * channels->mean[i % m]);
        moments[i] /= noise ? sqrt(noise[i / m] * noise[i % m]) : 1;
    }
    return moments;
}

static void find_axes(const TslChannels *channels, const double *noise, double *powers,
                      double *axes)
{
    g_autofree double *moments = find_moments(channels, noise);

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
    find_axes(channels, NULL, powers, axes);
    for (size_t i = 1; i < m; i++)
        smoothness += axes[i * m + 1] * axes[(i - 1) * m + 1];
    return smoothness > LEAST_SMOOTHNESS || band(channels, 0)->wavelength > 0;
}

size_t tsl_cube_rank(const TslChannels *channels)
{
    const size_t m = channels->n_used;

    if (channels->rank == m)
        return m;

    g_autofree double *variances = tsl_matrix_new(m, 1);
    g_autofree double *powers = tsl_matrix_new(m, 1);

    for (size_t i = 0; i < m; i++)
        variances[i] = pow(band(channels, i)->deviation, 2);
    find_axes(channels, variances, powers, NULL);
    return channels->rank + (powers[channels->rank] > LEAST_POWER);
}

static size_t count_above(const TslNoiseFloor *floor, double level)
{
    size_t count = 0;

    while (count < floor->channels->n_used && floor->powers[count] > level)
        count++;
    return count;
}

/* From variances on the standardised channels. */
static void take_noise(TslNoiseFloor *floor, const double *noise)
{
    const size_t m = floor->channels->n_used;

    for (size_t i = 0; i < m; i++)
        floor->noise[i] = noise ? noise[i] * pow(band(floor->channels, i)->deviation, 2) : 1;
    find_axes(floor->channels, floor->noise, floor->powers, NULL);
}

/* A band's noise is what the other bands cannot predict of it (Bioucas-Dias and Nascimento, 2008).
 * That still holds some signal, which factor analysis takes out where it has few factors to fit. */
TslNoiseFloor tsl_noise_floor_measure(const TslChannels *channels)
{
    const size_t m = channels->n_used;
    const double ratio = (double)m / (double)MAX(channels->n_observed, 1);
    g_autofree double *bound = tsl_matrix_copy(m, 1, channels->unexplained);
    TslNoiseFloor floor = {channels, tsl_matrix_new(m, 1), tsl_matrix_new(m, 1), 0};

    if (m < LEAST_BANDS || !bound || ratio > 0.5) {
        take_noise(&floor, NULL);
        return floor;
    }
    for (size_t i = 0; i < m; i++)
        bound[i] /= 1 - ratio;
    take_noise(&floor, bound);
    floor.edge = EDGE_MARGIN * pow(1 + sqrt(ratio), 2); /* Marchenko and Pastur's */

    const size_t count = count_above(&floor, floor.edge);
    if (count > 0 && count <= MOST_ABOVE_FLOOR && 2 * count < m) {
        g_autofree double *noise = tsl_matrix_copy(m, 1, bound);

        tsl_factors_fit(m, count, channels->covariance, bound, noise);
        for (size_t i = 0; i < m; i++)
            noise[i] = fmax(noise[i], bound[i] / 4);
        take_noise(&floor, noise);
    }
    return floor;
}

void tsl_noise_floor_clear(TslNoiseFloor *floor)
{
    g_clear_pointer(&floor->noise, g_free);
    g_clear_pointer(&floor->powers, g_free);
}

size_t tsl_count_materials(const TslNoiseFloor *floor)
{
    const size_t m = floor->channels->n_used;
    const size_t rank = tsl_cube_rank(floor->channels);
    size_t count = count_above(floor, floor->edge);

    if (rank < MIN(m, MOST_ABOVE_FLOOR))
        return rank; /* there is no noise */
    if (floor->edge == 0 || count > MIN(MOST_ABOVE_FLOOR, m / 2)) {
        const double share = LEAST_SHARE * cblas_dasum((int)m, floor->powers, 1);

        count = count_above(
            floor, fmax(share, m < LEAST_BANDS ? 0 : LEAST_CONTRAST * floor->powers[m / 2]));
    } else {
        count = MIN(count, count_above(floor, LEAST_MATERIAL));
    }
    return MIN(CLAMP(count, 2, MOST_ABOVE_FLOOR), rank);
}

bool tsl_spectra_vary(const TslNoiseFloor *floor, size_t n_sources)
{
    const size_t m = floor->channels->n_used;

    if (n_sources >= m)
        return true;

    if (floor->edge > 0)
        return floor->powers[n_sources] > floor->edge;
    return floor->powers[n_sources] >
           LEAST_VARIATION * fmax(floor->powers[(n_sources + m) / 2], 1e-8 * floor->powers[0]);
}

/* Averaging keeps a material that comes in patches, and takes the noise away. */
static void add_blocks(const TslChannels *channels, const double *noise, double *moments)
{
    const size_t m = channels->n_used;
    const TslGrid grid = channels->dataset->grid;
    const size_t height = grid.height >= BLOCK_SITES ? 4 : 1;
    const size_t width = BLOCK_SITES / height;
    const TslGrid blocks = {grid.kind, grid.height / height, .width = grid.width / width};

    if (tsl_grid_sites(blocks) < m)
        return;

    g_autoptr(TslPlanes) means = tsl_planes_new(blocks, m);
    g_autofree double *added = tsl_matrix_new(m, m);

    for (size_t i = 0; i < m; i++) {
        const TslChannel *channel = band(channels, i);
        const float mean = (float)(channel->mean - channel->origin);
        const float scale = (float)(1 / sqrt(noise[i]) / BLOCK_SITES);

        for (size_t row = 0; row < blocks.height * height; row++) {
            float *sums = tsl_plane(means, i) + row / height * blocks.width;
            const float *values = channel->values + row * grid.width;

            for (size_t column = 0; column < blocks.width * width; column++)
                sums[column / width] += isnan(values[column]) ? 0 : (values[column] - mean) * scale;
        }
    }
    tsl_planes_moments(means, m, added);
    cblas_daxpy((int)(m * m), BLOCK_WEIGHT, added, 1, moments, 1);
}

static void add_known_spectra(const TslChannels *channels, const double *noise, double weight,
                              double *moments)
{
    const TslSpectra *spectra = channels->dataset->spectra;
    const size_t m = channels->n_used;

    for (size_t j = 0; spectra && j < spectra->n_columns; j++) {
        g_autofree double *column = tsl_matrix_new(m, 1);

        for (size_t i = 0; i < m; i++)
            column[i] =
                spectra->columns[channels->used[i] * spectra->n_columns + j] / sqrt(noise[i]);

        const double square = cblas_ddot((int)m, column, 1, column, 1);
        if (square > 0)
            cblas_dger(CblasRowMajor, (int)m, (int)m, weight / square, column, 1, column, 1,
                       moments, (int)m);
    }
}

TslWhitening *tsl_cube_whitening_new(const TslNoiseFloor *floor, size_t n_sources,
                                     bool spectra_vary)
{
    const TslChannels *channels = floor->channels;
    const size_t m = channels->n_used;
    const size_t n = MIN(n_sources, m);
    const size_t n_known = channels->dataset->spectra ? channels->dataset->spectra->n_columns : 0;
    const size_t d = MIN(m, n + n_known + SPARE_DIMS);
    g_autofree double *noise = tsl_matrix_new(m, 1);
    g_autofree double *powers = tsl_matrix_copy(m, 1, floor->powers);
    g_autofree double *axes = tsl_matrix_new(m, m);
    TslWhitening *whitening = tsl_whitening_new_blank(channels, d);

    for (size_t i = 0; i < m; i++)
        noise[i] = spectra_vary ? 1 : floor->noise[i];
    if (spectra_vary)
        find_axes(channels, noise, powers, axes);

    g_autofree double *moments = find_moments(channels, noise);
    const double trace = cblas_dasum((int)m, powers, 1);
    const double rest = cblas_dasum((int)(m - n), powers + n, 1) / (double)MAX(m - n, 1);
    const bool has_faint = !spectra_vary && n > 0 && powers[n - 1] < FAINT * floor->edge;

    if (has_faint)
        add_blocks(channels, noise, moments);
    add_known_spectra(channels, noise, 1e4 * trace, moments);
    if (!spectra_vary || n_known > 0)
        tsl_matrix_eigen(m, moments, powers, axes);
    whitening->is_uncentred = whitening->noise_is_fixed = true;
    for (size_t i = 0; i < m; i++) {
        const double deviation = band(channels, i)->deviation;
        const double scale = deviation / sqrt(noise[i] * trace);

        for (size_t a = 0; a < d; a++) {
            whitening->projection[a * m + i] = axes[i * m + a] * scale;
            whitening->lifting[i * d + a] = axes[i * m + a] / scale;
        }
        whitening->noise[i] = rest * noise[i] / (deviation * deviation);
        whitening->uniqueness_bound[i] = 1;
    }
    return whitening;
}
