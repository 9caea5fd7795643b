#include "data/tsl-factors.h"

#include <glib.h>
#include <math.h>

#include "core/tsl-matrix.h"

#define MAX_STEPS 200
#define TOLERANCE 1e-3

/* Left alone, the fit often declares one channel free of noise and trusts it without bound. */
#define LEAST_NOISE 0.02

bool tsl_factors_fix_noise(size_t n_channels, size_t n_factors)
{
    const size_t spare = n_channels - MIN(n_channels, n_factors);

    return spare * spare > n_channels + n_factors;
}

static void start_loadings(size_t m, size_t n, const double *covariance, double *loadings)
{
    g_autofree double *values = tsl_matrix_new(n + 1, 1);
    g_autofree double *vectors = tsl_matrix_new(m, n + 1);

    tsl_matrix_principal_axes(m, n + 1, covariance, values, vectors);
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < n; j++)
            loadings[i * n + j] = vectors[i * (n + 1) + j] * sqrt(values[j] - 0.99 * values[n]);
}

void tsl_factors_fit(size_t n_channels, size_t n_factors, const double *covariance,
                     const double *uniqueness_bound, double *noise)
{
    const size_t m = n_channels;
    const size_t n = n_factors;
    g_autofree double *loadings = tsl_matrix_new(m, n);
    g_autofree double *weighted = tsl_matrix_new(m, n);
    g_autofree double *gain = tsl_matrix_new(m, n);
    g_autofree double *cross = tsl_matrix_new(m, n);
    g_autofree double *spread = tsl_matrix_new(n, n);
    g_autofree double *moments = tsl_matrix_new(n, n);
    double change = HUGE_VAL;

    start_loadings(m, n, covariance, loadings);
    for (int step = 0; step < MAX_STEPS && change > TOLERANCE; step++) {
        /* Given the channels g, the factors have mean gain' g and covariance `spread`. */
        for (size_t i = 0; i < m; i++)
            for (size_t j = 0; j < n; j++)
                weighted[i * n + j] = loadings[i * n + j] / noise[i];
        tsl_matrix_multiply(TSL_ATB, n, m, n, loadings, weighted, spread);
        for (size_t j = 0; j < n; j++)
            spread[j * n + j] += 1;
        if (!tsl_matrix_invert_symmetric(n, spread, NULL))
            return;
        tsl_matrix_multiply(TSL_AB, m, n, n, weighted, spread, gain);
        tsl_matrix_multiply(TSL_AB, m, m, n, covariance, gain, cross);
        tsl_matrix_multiply(TSL_ATB, n, m, n, gain, cross, moments);
        for (size_t i = 0; i < n * n; i++)
            moments[i] += spread[i];

        /* Rescaling the factors to unit covariance on the way speeds EM up when noise is low. */
        tsl_matrix_power(n, moments, -0.5, spread);
        tsl_matrix_multiply(TSL_AB, m, n, n, cross, spread, loadings);
        change = 0;
        for (size_t i = 0; i < m; i++) {
            double rest = covariance[i * m + i];
            for (size_t j = 0; j < n; j++)
                rest -= loadings[i * n + j] * loadings[i * n + j];
            rest = fmax(rest, LEAST_NOISE * uniqueness_bound[i]);
            change = fmax(change, fabs(log(rest / noise[i])));
            noise[i] = rest;
        }
    }
}
