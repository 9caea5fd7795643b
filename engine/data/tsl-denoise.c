#include "data/tsl-denoise.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"

/* The plane, and its blurs by the binomial kernel with holes, each twice as wide as the last. */
#define N_SCALES ((size_t)5)

/* A site's own weight in each, along one axis: the kernels are triangles. */
#define OWN_WEIGHT(scale) (1 / (double)((size_t)1 << (scale)))

#define LEAST_ERROR 0.01

/* With less to gain than this share of the noise, the plane is left as it is. */
#define LEAST_GAIN 0.02

/* Along an axis of `length` runs, each of `run` values. Beyond an end lies its mirror image. */
static void blur(size_t n_sites, size_t length, size_t run, size_t step, const float *from,
                 float *to)
{
    for (size_t first = 0; first < n_sites; first += length * run) {
        for (size_t at = 0; at < length; at++) {
            const size_t before = at >= step ? at - step : MIN(step - at, length - 1);
            const size_t after = at + step < length
                                     ? at + step
                                     : (length - 1) - MIN(at + step + 1 - length, length - 1);

            for (size_t i = first; i < first + run; i++)
                to[i + at * run] =
                    (from[i + before * run] + 2 * from[i + at * run] + from[i + after * run]) / 4;
        }
    }
}

/* Plane s becomes what the blur of scale s + 1 takes away. Gaps hold the mean meanwhile. */
static TslPlanes *split_scales(const TslPlanes *planes, const float *values)
{
    const size_t n_sites = tsl_grid_sites(planes->grid);
    const TslGrid slice = tsl_grid_slice(planes->grid);
    TslPlanes *details = tsl_planes_new_like(planes, N_SCALES + 1);
    float *between = tsl_plane(details, N_SCALES);
    double mean = 0;

    for (size_t site = 0; site < n_sites; site++)
        mean += (double)values[site] / (double)planes->n_observed;
    for (size_t site = 0; site < n_sites; site++)
        details->values[site] = tsl_planes_observes(planes, site) ? values[site] - (float)mean : 0;
    for (size_t s = 0; s + 1 < N_SCALES; s++) {
        float *fine = tsl_plane(details, s);
        float *coarse = tsl_plane(details, s + 1);

        blur(n_sites, slice.width, 1, (size_t)1 << s, fine, between);
        blur(n_sites, slice.height, slice.width, (size_t)1 << s, between, coarse);
        for (size_t site = 0; site < n_sites; site++)
            fine[site] = tsl_planes_observes(planes, site) ? fine[site] - coarse[site] : 0;
    }
    return details;
}

double tsl_denoise(TslPlanes *planes, size_t index, double noise)
{
    const size_t n = N_SCALES - 1;
    const double n_axes = tsl_grid_slice(planes->grid).height > 1 ? 2 : 1;
    float *values = tsl_plane(planes, index);
    g_autoptr(TslPlanes) details = split_scales(planes, values);
    double moments[N_SCALES * N_SCALES];
    double own[N_SCALES];
    double shares[N_SCALES];
    double gain = 0;

    /* Taking away a share of each detail changes the risk by s' M s - 2 noise s' own. */
    tsl_planes_moments(details, n, moments);
    for (size_t s = 0; s < n; s++) {
        own[s] = pow(OWN_WEIGHT(s), n_axes) - pow(OWN_WEIGHT(s + 1), n_axes);
        shares[s] = noise * own[s];
    }
    if (!tsl_matrix_cholesky(n, moments, NULL))
        return 1;
    tsl_matrix_cholesky_solve(n, moments, shares);
    for (size_t s = 0; s < n; s++)
        gain += shares[s] * own[s];
    /* A gain above 1 says that the plane is smoother than white noise would leave it. */
    if (gain < LEAST_GAIN || gain > 1.5)
        return 1;
    for (size_t s = 0; s < n; s++) {
        const float share = (float)(shares[s] / fmax(gain, 1));

        for (size_t site = 0; site < tsl_grid_sites(planes->grid); site++)
            values[site] -= share * tsl_plane(details, s)[site];
    }
    return fmax(1 - gain, LEAST_ERROR);
}
