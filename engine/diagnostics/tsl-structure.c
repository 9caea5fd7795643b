#include "diagnostics/tsl-structure.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "domains/tsl-domain.h"

/* The nearest along a signal, or along each axis of an image. */
#define N_LAGS ((size_t)8)

/* In nats a site. Rounding to integers, or a trace of a source, lends noise less than this. */
#define NEGLIGIBLE 0.02

/* Of Hyvärinen's approximation to the negentropy, by an odd and an even function. */
#define ODD_WEIGHT (36 / (8 * 1.7320508075688772 - 9))
#define EVEN_WEIGHT (24 / (16 * 1.7320508075688772 - 27))

/* A ratio of kurtoses. It is about 1 for noises, waves, resonances and bursts. */
#define FAR_SPARSER 1.7

/* A Gaussian has 3, and a uniform law 1.8. */
#define LIGHT_KURTOSIS 2.5

/* Half-cycles in the record. */
#define N_SLOWEST ((size_t)6)

/* What the Bayesian information criterion charges, for each site. */
static double charge(const TslPlanes *planes, size_t n_parameters)
{
    const double n_sites = (double)MAX(planes->n_observed, 2);

    return (double)n_parameters * log(n_sites) / 2 / n_sites;
}

static double measure_negentropy(const TslPlanes *planes, size_t index)
{
    const size_t n_sites = tsl_grid_sites(planes->grid);
    const double count = (double)MAX(planes->n_observed, 1);
    const float *values = tsl_plane(planes, index);
    double mean = 0;

#pragma omp simd reduction(+ : mean)
    for (size_t site = 0; site < n_sites; site++)
        mean += (double)values[site];
    mean /= count;

    const double power = tsl_dot(n_sites, values, values) / count;
    const double deviation = sqrt(fmax(power - mean * mean, 1e-30));
    double odd = 0;
    double even = -M_SQRT1_2;
    double kurtosis = -3;

    for (size_t site = 0; site < n_sites; site++) {
        const double value = ((double)values[site] - mean) / deviation;
        const double weight = tsl_planes_observes(planes, site) / count;
        const double bell = weight * (double)expf((float)(-value * value / 2));

        odd += bell * value;
        even += bell;
        kurtosis += weight * value * value * value * value;
    }
    /* Only the kurtosis sees a source that is seldom on. */
    return fmax(ODD_WEIGHT * odd * odd + EVEN_WEIGHT * even * even, kurtosis * kurtosis / 48);
}

double tsl_measure_non_gaussianity(const TslPlanes *planes, size_t index, size_t n_searched)
{
    return measure_negentropy(planes, index) /
           (NEGLIGIBLE + charge(planes, n_searched + 2 * N_LAGS));
}

/* About the nats a site that predicting the values from their neighbours would save. */
static double sum_correlations(TslGrid grid, const float *values)
{
    const size_t n_sites = tsl_grid_sites(grid);
    const double power = tsl_dot(n_sites, values, values) + 1e-30;
    double sum = 0;

    for (size_t i = 0; i < N_LAGS; i++) {
        const size_t lag =
            MIN(grid.height == 1 ? i + 1 : (i / 2 + 1) * (i % 2 == 0 ? 1 : grid.width), n_sites);

        sum += pow(tsl_dot(n_sites - lag, values, values + lag) / power, 2);
    }
    return sum / 2;
}

double tsl_measure_colour(const TslPlanes *planes, size_t index)
{
    return sum_correlations(planes->grid, tsl_plane(planes, index)) /
           (NEGLIGIBLE + charge(planes, N_LAGS));
}

/* In its values, or in their sizes. */
static bool has_order(const TslPlanes *planes, size_t index)
{
    const size_t n_sites = tsl_grid_sites(planes->grid);
    const float *values = tsl_plane(planes, index);
    const float mean = cblas_sasum((int)n_sites, values, 1) / (float)MAX(planes->n_observed, 1);
    g_autofree float *sizes = g_new(float, n_sites);

    for (size_t site = 0; site < n_sites; site++)
        sizes[site] = tsl_planes_observes(planes, site) ? fabsf(values[site]) - mean : 0;
    return fmax(sum_correlations(planes->grid, values), sum_correlations(planes->grid, sizes)) >
           charge(planes, N_LAGS);
}

bool tsl_looks_like_noise(const TslPlanes *planes, size_t index)
{
    return measure_negentropy(planes, index) < charge(planes, 2) && !has_order(planes, index);
}

bool tsl_order_matters(const TslPlanes *planes)
{
    for (size_t p = 0; p < planes->n_planes; p++)
        if (has_order(planes, p))
            return true;
    return false;
}

double tsl_measure_roughness(const TslPlanes *planes, size_t index)
{
    const size_t n_sites = tsl_grid_sites(planes->grid);
    const float *values = tsl_plane(planes, index);

    return 1 -
           tsl_dot(n_sites - 1, values, values + 1) / (tsl_dot(n_sites, values, values) + 1e-30);
}

bool tsl_has_two_slow_sources(const TslPlanes *planes, size_t n)
{
    const size_t n_sites = tsl_grid_sites(planes->grid);
    const double count = (double)MAX(planes->n_observed, 1);
    g_autofree float *wave = g_new(float, n_sites);
    g_autofree double *parts = tsl_matrix_new(N_SLOWEST, n);
    double overlaps[N_SLOWEST * N_SLOWEST];
    double shares[N_SLOWEST];

    for (size_t k = 0; k < N_SLOWEST; k++) {
        for (size_t site = 0; site < n_sites; site++)
            wave[site] = cosf((float)(G_PI * (double)((k + 1) * site) / (double)n_sites));
        for (size_t j = 0; j < n; j++)
            parts[k * n + j] = M_SQRT2 * tsl_dot(n_sites, wave, tsl_plane(planes, j)) / count;
    }
    tsl_matrix_multiply(TSL_ABT, N_SLOWEST, n, N_SLOWEST, parts, parts, overlaps);
    tsl_matrix_eigen(N_SLOWEST, overlaps, shares, NULL);
    return shares[1] > 0.5;
}

typedef struct {
    double whole;
    double by_rows; /* what it would be if each row were Gaussian */
} Kurtosis;

/* All but the share `observed` of each row is 0. */
static Kurtosis measure_kurtosis(const TslPlanes *planes, size_t index, double observed)
{
    const TslGrid grid = planes->grid;
    Kurtosis sums = {0};
    double power = 1e-30;

    for (size_t row = 0; row < grid.height; row++) {
        const float *values = tsl_plane(planes, index) + row * grid.width;
        double squares = 0;

        for (size_t column = 0; column < grid.width; column++) {
            const double square = (double)(values[column] * values[column]);

            squares += square;
            sums.whole += square * square;
        }
        power += squares;
        sums.by_rows += 3 * squares * squares / (double)grid.width;
    }

    const double scale = (double)tsl_grid_sites(grid) / (power * power);
    return (Kurtosis){observed * scale * sums.whole, scale * sums.by_rows};
}

bool tsl_has_light_tails(const TslPlanes *planes)
{
    const double observed = (double)planes->n_observed / (double)tsl_grid_sites(planes->grid);

    for (size_t p = 0; p < planes->n_planes; p++)
        if (measure_kurtosis(planes, p, observed).whole < LIGHT_KURTOSIS)
            return true;
    return false;
}

double tsl_measure_sound(TslPlanes *planes, size_t n, size_t hop)
{
    g_autoptr(TslPlanes) parts = tsl_domain_enter(
        &(TslPriorParts){.domain = TSL_DOMAIN_TIME_FREQUENCY, .hop = hop}, planes, NULL);
    const double observed = (double)planes->n_observed / (double)tsl_grid_sites(planes->grid);
    double least = NAN;

    for (size_t p = 0; p < n && !(least < 1); p++) {
        const Kurtosis framed = measure_kurtosis(parts, p, observed);

        if (!tsl_looks_like_noise(planes, p))
            least =
                fmin(least, framed.whole / FAR_SPARSER /
                                fmax(framed.by_rows, measure_kurtosis(planes, p, observed).whole));
    }
    return 10 * log10(least);
}
