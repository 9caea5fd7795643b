#include "domains/tsl-prediction.h"

#include <gsl/gsl_cblas.h>
#include <string.h>

#include "core/tsl-matrix.h"

#define N_TAPS ((size_t)4)

/* A plane is white if its best predictor explains less than this share of its power. */
#define WHITE_SHARE 0.01

/* Sums of products of a site's value and its earlier neighbours'. */
typedef struct {
    double earlier[N_TAPS * N_TAPS];
    double crossed[N_TAPS];
    double power;
} Moments;

static bool lacks_past(const TslPlanes *planes, const size_t *lags, size_t site)
{
    /* A signal may drift far, so a value after a seam would pass for a huge jump. */
    bool lacks = !tsl_planes_observes(planes, site) ||
                 (planes->grid.height == 1 && site % planes->tile.width < N_TAPS);

    for (size_t tap = 0; planes->missing && tap < N_TAPS; tap++)
        lacks |= site >= lags[tap] && planes->missing[site - lags[tap]];
    return lacks;
}

static Moments measure(const float *values, size_t n_sites, const size_t *lags,
                       const uint8_t *missing)
{
    Moments moments = {0};

    for (size_t site = lags[N_TAPS - 1]; site < n_sites; site += 3) {
        if (missing[site])
            continue;
        moments.power += (double)(values[site] * values[site]);
        for (size_t a = 0; a < N_TAPS; a++) {
            const double earlier = (double)values[site - lags[a]];
            moments.crossed[a] += earlier * (double)values[site];
            for (size_t b = 0; b <= a; b++)
                moments.earlier[a * N_TAPS + b] +=
                    earlier * (double)values[site - lags[b]] * (a == b ? 1 + 1e-9 : 1);
        }
    }
    return moments;
}

/* Fills `weights` by least squares, and returns the power that they explain. */
static double fit(Moments moments, double *weights)
{
    memset(weights, 0, N_TAPS * sizeof *weights);
    if (!tsl_matrix_cholesky(N_TAPS, moments.earlier, NULL))
        return 0;
    memcpy(weights, moments.crossed, sizeof moments.crossed);
    tsl_matrix_cholesky_solve(N_TAPS, moments.earlier, weights);
    return cblas_ddot(N_TAPS, weights, 1, moments.crossed, 1);
}

TslPlanes *tsl_prediction_residuals(const TslPlanes *planes)
{
    const TslGrid grid = planes->grid;
    const size_t n_sites = tsl_grid_sites(grid);
    const size_t back = grid.height > 1 ? MAX(grid.width, 3) : 3;
    const size_t lags[N_TAPS] = {1, back - 1, back, back + 1};
    g_autofree bool *is_white = g_new(bool, planes->n_planes);
    TslPlanes *residuals = tsl_planes_new(grid, planes->n_planes);
    uint8_t *missing = g_malloc(n_sites);
    Moments shared = {0};
    double weights[N_TAPS];

    for (size_t site = 0; site < n_sites; site++)
        missing[site] = lacks_past(planes, lags, site);
    /* Channels beyond the sources add directions of pure noise, which would spoil the predictor. */
    for (size_t p = 0; p < planes->n_planes; p++) {
        const Moments own = measure(tsl_plane(planes, p), n_sites, lags, missing);
        is_white[p] = fit(own, weights) <= WHITE_SHARE * own.power;
        if (is_white[p])
            continue;
        cblas_daxpy(N_TAPS * N_TAPS, 1, own.earlier, 1, shared.earlier, 1);
        cblas_daxpy(N_TAPS, 1, own.crossed, 1, shared.crossed, 1);
    }
    fit(shared, weights);

    memcpy(residuals->values, planes->values, planes->n_planes * planes->stride * sizeof(float));
    for (size_t p = 0; p < planes->n_planes; p++)
        for (size_t tap = 0; tap < N_TAPS && !is_white[p]; tap++)
            for (size_t site = lags[tap]; site < n_sites; site++)
                tsl_plane(residuals, p)[site] -=
                    (float)weights[tap] * tsl_plane(planes, p)[site - lags[tap]];
    tsl_planes_take_missing(residuals, missing);
    return residuals;
}
