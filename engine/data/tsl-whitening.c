#include "data/tsl-whitening.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "data/tsl-factors.h"

/* Whitens along the principal axes of the channels, each divided by its entry of `scales`. */
static void find_axes(TslWhitening *whitening, const double *scales, size_t n_dims)
{
    const size_t m = whitening->n_channels;
    g_autofree double *scaled = tsl_matrix_copy(m, m, whitening->channels->covariance);
    g_autofree double *powers = tsl_matrix_new(m, 1);
    g_autofree double *axes = tsl_matrix_new(m, n_dims);

    for (size_t i = 0; i < m * m; i++)
        scaled[i] /= scales[i / m] * scales[i % m];
    tsl_matrix_principal_axes(m, n_dims, scaled, powers, axes);
    whitening->n_dims = n_dims;
    for (size_t d = 0; d < n_dims; d++) {
        const double root = sqrt(powers[d]);
        for (size_t i = 0; i < m; i++) {
            whitening->projection[d * m + i] = axes[i * n_dims + d] / scales[i] / root;
            whitening->lifting[i * n_dims + d] = axes[i * n_dims + d] * scales[i] * root;
        }
    }
}

TslWhitening *tsl_whitening_new_blank(const TslChannels *channels, size_t n_dims)
{
    const size_t m = channels->n_used;
    TslWhitening *whitening = g_new0(TslWhitening, 1);

    whitening->channels = channels;
    whitening->n_dims = n_dims;
    whitening->n_channels = m;
    whitening->projection = tsl_matrix_new(n_dims, m);
    whitening->lifting = tsl_matrix_new(m, n_dims);
    whitening->noise = tsl_matrix_new(m, 1);
    whitening->uniqueness_bound = tsl_matrix_new(m, 1);
    return whitening;
}

/* What the other channels leave unexplained of each. */
static void bound_uniqueness(TslWhitening *whitening, const double *scales)
{
    const TslChannels *channels = whitening->channels;
    const size_t m = whitening->n_channels;

    if (channels->unexplained) {
        memcpy(whitening->uniqueness_bound, channels->unexplained, m * sizeof(double));
        return;
    }
    find_axes(whitening, scales, channels->rank);
    for (size_t i = 0; i < m; i++)
        whitening->uniqueness_bound[i] =
            1 / fmax(pow(tsl_matrix_column_length(channels->rank, m, whitening->projection, i), 2),
                     1e-6);
}

TslWhitening *tsl_whitening_new(const TslChannels *channels, size_t n_sources)
{
    const size_t m = channels->n_used;
    const size_t rank = channels->rank;
    g_autofree double *scales = tsl_matrix_new(m, 1);
    TslWhitening *whitening = tsl_whitening_new_blank(channels, rank);
    double spare_power = 0;

    whitening->noise_is_fixed = tsl_factors_fix_noise(rank, n_sources);
    for (size_t i = 0; i < m; i++)
        scales[i] = 1;
    bound_uniqueness(whitening, scales);
    for (size_t d = n_sources; d < rank; d++)
        spare_power += channels->powers[d] / (double)(rank - n_sources);
    for (size_t i = 0; i < m; i++)
        whitening->noise[i] = fmin(spare_power, whitening->uniqueness_bound[i]);
    /* Dependent channels share their noise, which factor analysis would take for a source. */
    if (rank == m && rank > n_sources) {
        tsl_factors_fit(m, n_sources, channels->covariance, whitening->uniqueness_bound,
                        whitening->noise);
        for (size_t i = 0; i < m; i++)
            scales[i] = sqrt(whitening->noise[i]);
    }
    find_axes(whitening, scales, whitening->noise_is_fixed ? n_sources : rank);
    return whitening;
}

void tsl_whitening_free(TslWhitening *whitening)
{
    g_free(whitening->projection);
    g_free(whitening->lifting);
    g_free(whitening->noise);
    g_free(whitening->uniqueness_bound);
    g_free(whitening);
}

TslPlanes *tsl_whitening_project(const TslWhitening *whitening, GCancellable *cancellable)
{
    const TslChannels *channels = whitening->channels;
    TslPlanes *planes =
        tsl_channels_project(channels, whitening->n_dims, whitening->projection, cancellable);

    for (size_t d = 0; d < whitening->n_dims && whitening->is_uncentred; d++) {
        double centre = 0;
        for (size_t i = 0; i < whitening->n_channels; i++) {
            const TslChannel *channel = channels->dataset->data[channels->used[i]];
            centre += whitening->projection[d * whitening->n_channels + i] *
                      (channel->mean / channel->deviation + channels->mean[i]);
        }
        for (size_t site = 0; site < tsl_grid_sites(planes->grid); site++)
            tsl_plane(planes, d)[site] += tsl_planes_observes(planes, site) ? (float)centre : 0;
    }
    return planes;
}

void tsl_whiten_columns(const TslWhitening *whitening, size_t n_given, const double *given,
                        size_t n_columns, double *columns)
{
    const TslChannels *channels = whitening->channels;
    g_autofree double *standardised = tsl_matrix_new(channels->n_used, n_columns);

    for (size_t i = 0; i < channels->n_used; i++) {
        const size_t row = channels->used[i];

        for (size_t j = 0; j < MIN(n_given, n_columns); j++)
            standardised[i * n_columns + j] =
                given[row * n_given + j] / channels->dataset->data[row]->deviation;
    }
    tsl_matrix_multiply(TSL_AB, whitening->n_dims, channels->n_used, n_columns,
                        whitening->projection, standardised, columns);
}
