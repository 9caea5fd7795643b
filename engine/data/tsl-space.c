#include "data/tsl-space.h"

#include <math.h>

#include "core/tsl-matrix.h"
#include "data/tsl-factors.h"

/* Whitens along the principal axes of the channels, each divided by its entry of `scales`. */
static void find_axes(TslSpace *space, const double *scales, size_t n_dims)
{
    const size_t m = space->n_channels;
    g_autofree double *scaled = tsl_matrix_copy(m, m, space->channels->covariance);
    g_autofree double *powers = tsl_matrix_new(m, 1);
    g_autofree double *axes = tsl_matrix_new(m, m);

    for (size_t i = 0; i < m * m; i++)
        scaled[i] /= scales[i / m] * scales[i % m];
    tsl_matrix_eigen(m, scaled, powers, axes);
    space->n_dims = n_dims;
    for (size_t d = 0; d < n_dims; d++) {
        const double root = sqrt(powers[d]);
        for (size_t i = 0; i < m; i++) {
            space->projection[d * m + i] = axes[i * m + d] / scales[i] / root;
            space->lifting[i * n_dims + d] = axes[i * m + d] * scales[i] * root;
        }
    }
}

TslSpace *tsl_space_new_blank(const TslChannels *channels, size_t n_dims)
{
    const size_t m = channels->n_used;
    TslSpace *space = g_new0(TslSpace, 1);

    space->channels = channels;
    space->n_dims = n_dims;
    space->n_channels = m;
    space->projection = tsl_matrix_new(n_dims, m);
    space->lifting = tsl_matrix_new(m, n_dims);
    space->noise = tsl_matrix_new(m, 1);
    space->ceiling = tsl_matrix_new(m, 1);
    return space;
}

TslSpace *tsl_space_new(const TslChannels *channels, size_t n_sources)
{
    const size_t m = channels->n_used;
    const size_t rank = channels->rank;
    g_autofree double *scales = tsl_matrix_new(m, 1);
    TslSpace *space = tsl_space_new_blank(channels, rank);

    space->noise_is_fixed = tsl_factors_fix_noise(rank, n_sources);

    for (size_t i = 0; i < m; i++)
        scales[i] = 1;
    find_axes(space, scales, rank);
    for (size_t i = 0; i < m; i++) {
        double precision = 0;
        for (size_t d = 0; d < rank; d++)
            precision += pow(space->projection[d * m + i], 2);
        space->ceiling[i] = 1 / fmax(precision, 1e-6);
    }
    if (rank <= n_sources)
        return space;

    double spare_power = 0;
    for (size_t d = n_sources; d < rank; d++)
        spare_power += channels->powers[d] / (double)(rank - n_sources);
    for (size_t i = 0; i < m; i++)
        space->noise[i] = fmin(spare_power, space->ceiling[i]);
    /* Dependent channels share their noise, which factor analysis would take for a source. */
    if (rank == m) {
        tsl_factors_fit(m, n_sources, channels->covariance, space->ceiling, space->noise);
        for (size_t i = 0; i < m; i++)
            scales[i] = sqrt(space->noise[i]);
    }
    find_axes(space, scales, space->noise_is_fixed ? n_sources : rank);
    return space;
}

void tsl_space_free(TslSpace *space)
{
    g_free(space->projection);
    g_free(space->lifting);
    g_free(space->noise);
    g_free(space->ceiling);
    g_free(space);
}

TslPlanes *tsl_space_project(const TslSpace *space, GCancellable *cancellable)
{
    const TslChannels *channels = space->channels;
    TslPlanes *planes =
        tsl_channels_project(channels, space->n_dims, space->projection, cancellable);

    for (size_t d = 0; d < space->n_dims && space->is_uncentred; d++) {
        double centre = 0;
        for (size_t i = 0; i < space->n_channels; i++) {
            const TslChannel *channel = channels->dataset->data[channels->used[i]];
            centre += space->projection[d * space->n_channels + i] *
                      (channel->mean / channel->deviation + channels->mean[i]);
        }
        for (size_t site = 0; site < tsl_grid_sites(planes->grid); site++)
            tsl_plane(planes, d)[site] += tsl_planes_observes(planes, site) ? (float)centre : 0;
    }
    return planes;
}
