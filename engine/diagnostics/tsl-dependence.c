#include "diagnostics/tsl-dependence.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "domains/tsl-domain.h"
#include "inference/tsl-trial.h"

#define N_STRETCHES ((size_t)16)
#define STANDARD_ERRORS 3.0
#define DELAY_HOP 128
#define DELAY_PARTNERS ((size_t)4) /* delays touch all sources, so a few are enough */

/* Of the mean power. A frequency with less may hold only what leaks from a tone. */
#define LEAKAGE 1e-3

#define LEAST_VARIANCE 0.05

/* What averaging over 3 x 3 leaves of the power of the steps. */
#define EDGE_KEPT (1.0 / 3)
#define NOISE_KEPT (1.0 / 27)

/* The noise's share of that power, past which photographs separate better by their values. */
#define DROWNING 0.7

/* A step's square counts up to about this, so that edges stand above the noise but no few decide.
 */
#define EDGE_SQUARE 8.0F
/* A correlation. Unrelated photographs reach 0.03, and mosaics on one grid have 0.2 or more. */
#define COINCIDING 0.1

/* Of a signal's power. With less in its steps, it takes hundreds of samples to forget a value. */
#define WANDERING 0.002

/* Lags grow threefold along a signal, and along each axis of an image in turn. */
#define N_LAGS ((size_t)4)

/* So few are not worth a second thread. */
#define FEW_SOURCES ((size_t)6)

typedef enum {
    FEATURE_VALUE,
    FEATURE_ODD,
    FEATURE_EVEN,
    FEATURE_SUM,        /* of the values a lag before and after */
    FEATURE_DIFFERENCE, /* of those */
} Feature;

static double sum_squares(const TslPlanes *planes)
{
    return tsl_dot(planes->n_planes * planes->stride, planes->values, planes->values);
}

static TslPlanes *take_slopes(const TslPlanes *sample)
{
    g_autoptr(TslPlanes) smooth = tsl_planes_smooth(sample, 1);

    return tsl_domain_differences.enter(smooth, NULL, NULL);
}

bool tsl_noise_drowns_edges(const TslPlanes *sample)
{
    g_autoptr(TslPlanes) steps = tsl_domain_differences.enter(sample, NULL, NULL);

    /* A signal has no second axis to tell noise from a white source, which would be smoothed away.
     */
    if (sample->grid.height == 1)
        return tsl_differences_look_noisy(steps, DROWNING);

    g_autoptr(TslPlanes) slopes = take_slopes(sample);
    return sum_squares(slopes) <
           (DROWNING * NOISE_KEPT + (1 - DROWNING) * EDGE_KEPT) * sum_squares(steps);
}

bool tsl_wanders(const TslPlanes *sample)
{
    g_autoptr(TslPlanes) steps = tsl_domain_differences.enter(sample, NULL, NULL);

    return sum_squares(steps) < WANDERING * sum_squares(sample) && !tsl_noise_drowns_edges(sample);
}

TslPlanes *tsl_dependence_sample(TslPlanes *values)
{
    g_autoptr(TslPlanes) sample = tsl_planes_sample(values, TSL_TRIAL_SITES);
    const bool is_image = sample->grid.height > 1;

    if (is_image && tsl_noise_drowns_edges(sample))
        return take_slopes(sample);
    return is_image || tsl_wanders(sample) ? tsl_domain_differences.enter(sample, NULL, NULL)
                                           : g_steal_pointer(&sample);
}

/* An image's differences have two rows for each row of pixels. */
static size_t lag_of(TslGrid grid, size_t index)
{
    const bool is_image = grid.height > 1;

    return (size_t)pow(3, (double)(is_image ? index / 2 : index)) *
           (is_image && index % 2 == 1 ? 2 * grid.width : 1);
}

static void fill_feature(const float *values, size_t n_sites, Feature feature, size_t lag,
                         float *restrict made)
{
    const float sign = feature == FEATURE_SUM ? 1 : -1;

    if (feature == FEATURE_VALUE)
        memcpy(made, values, n_sites * sizeof *made);
    /* Bounded, so that a few large values do not decide. */
    for (size_t site = 0; feature == FEATURE_ODD && site < n_sites; site++)
        made[site] = values[site] / (1 + values[site] * values[site]);
    for (size_t site = 0; feature == FEATURE_EVEN && site < n_sites; site++)
        made[site] = 1 / (1 + values[site] * values[site]);
    for (size_t site = lag; feature >= FEATURE_SUM && site + lag < n_sites; site++)
        made[site] = values[site + lag] + sign * values[site - lag];
    for (size_t site = 0; feature == FEATURE_SUM && site < MIN(lag, n_sites); site++) {
        made[site] = 2 * values[site];
        made[n_sites - 1 - site] = 2 * values[n_sites - 1 - site];
    }
}

/* Standardised, and then less what the values themselves explain, since sources may be correlated
 * by chance. */
static TslPlanes *make_features(const TslPlanes *sources, Feature feature, size_t lag)
{
    const size_t n_sites = tsl_grid_sites(sources->grid);
    const double count = (double)MAX(sources->n_observed, 1);
    TslPlanes *features = tsl_planes_new_like(sources, sources->n_planes);
    g_autofree float *seen = g_new(float, n_sites);

    for (size_t site = 0; site < n_sites; site++)
        seen[site] = tsl_planes_observes(sources, site);
#pragma omp parallel for if (sources->n_planes > FEW_SOURCES)
    for (size_t j = 0; j < sources->n_planes; j++) {
        const float *values = tsl_plane(sources, j);
        float *made = tsl_plane(features, j);

        fill_feature(values, n_sites, feature, lag, made);

        const float mean = (float)(tsl_dot(n_sites, made, seen) / count);
        for (size_t site = 0; site < n_sites; site++)
            made[site] = (made[site] - mean) * seen[site];

        /* A feature that hardly varies holds only noise, which must not be blown up. */
        const float scale =
            (float)(1 / sqrt(fmax(tsl_dot(n_sites, made, made) / count, LEAST_VARIANCE)));
        const float explained =
            feature == FEATURE_VALUE ? 0 : (float)(tsl_dot(n_sites, made, values) / count);
        for (size_t site = 0; site < n_sites; site++)
            made[site] = scale * (made[site] - explained * values[site]);
    }
    return features;
}

/* Raises each entry of `largest` to the shrunk correlation of that pair, either way round. */
static void correlate(const TslPlanes *left, const TslPlanes *right, double *largest)
{
    const size_t n = left->n_planes;
    const size_t padded = tsl_round_up(tsl_grid_sites(left->grid), TSL_PADDING);
    const size_t length = tsl_round_up(tsl_divide_up(padded, N_STRETCHES), TSL_PADDING);
    const size_t n_stretches = tsl_divide_up(padded, length);
    const double n_sites = (double)MAX(left->n_observed, 1);
    g_autofree double *sums = tsl_matrix_new(n_stretches * n, n);

#pragma omp parallel for if (n > FEW_SOURCES)
    for (size_t first = 0; first < padded; first += length)
        tsl_kernels()->correlate((TslPlaneView){left->values + first, n, left->stride},
                                 (TslPlaneView){right->values + first, n, right->stride},
                                 MIN(length, padded - first), sums + first / length * n * n);
    for (size_t i = 0; i < n * n; i++) {
        const double count = (double)n_stretches;
        double total = 0, squares = 0;

        for (size_t k = 0; k < n_stretches; k++) {
            total += sums[k * n * n + i] / n_sites;
            squares += pow(sums[k * n * n + i] / n_sites, 2);
        }

        const double variance = count > 1 ? (count * squares - total * total) / (count - 1) : 1;
        const double shrunk = fabs(total) - STANDARD_ERRORS * sqrt(fmax(variance, 0));

        if (i / n != i % n)
            largest[i] = largest[i % n * n + i / n] = fmax(largest[i], fmin(shrunk, 1));
    }
}

/* Of the cross-spectrum of two sources at one frequency, over half of the frames. */
typedef struct {
    double quadrature; /* the mean of its imaginary part, as a coherence */
    double real_power, imaginary_power;
} Cross;

static Cross measure_cross(const TslPlanes *parts, const size_t pair[2], size_t row, size_t half)
{
    const size_t width = parts->grid.width;
    const float *a = tsl_plane(parts, pair[0]) + row * width + half * (width / 2);
    const float *b = tsl_plane(parts, pair[1]) + row * width + half * (width / 2);
    double powers[2] = {LEAKAGE * (double)width, LEAKAGE * (double)width};
    Cross cross = {0, LEAKAGE * LEAKAGE * (double)width, 0};

    for (size_t i = 0; i < width / 2; i++) {
        const double imaginary = (double)(a[i] * b[i + width] - a[i + width] * b[i]);

        cross.quadrature += imaginary;
        cross.imaginary_power += imaginary * imaginary;
        cross.real_power += pow((double)(a[i] * b[i] + a[i + width] * b[i + width]), 2);
        powers[0] += (double)(a[i] * a[i] + a[i + width] * a[i + width]);
        powers[1] += (double)(b[i] * b[i] + b[i + width] * b[i + width]);
    }
    cross.quadrature /= sqrt(powers[0] * powers[1]);
    return cross;
}

/* `scatter` is that of one value by chance. Neighbouring frequencies overlap. */
static double shrunk_mean(const double *values, size_t count, double scatter)
{
    return fmax(gsl_stats_mean(values, 1, count) -
                    STANDARD_ERRORS * fmax(gsl_stats_sd(values, 1, count), scatter) *
                        sqrt(2 / (double)count),
                0);
}

/* Mixing at one instant adds only to the real part of a cross-spectrum. A delay adds to the
 * imaginary part: with one sign all along the record, or with either as the sources take turns. It
 * does so at all frequencies, and related tones only at a few. */
static void measure_delays(TslPlanes *sources, double *leads)
{
    const size_t n = sources->n_planes;
    g_autoptr(TslPlanes) parts =
        tsl_domain_enter(&(TslPriorParts){.domain = TSL_DOMAIN_TIME_FREQUENCY,
                                          .hop = tsl_limit_hop(DELAY_HOP, sources->grid.width / 4)},
                         sources, NULL);
    const size_t count = parts->grid.height / 2 - 2;
    const double n_frames = (double)parts->grid.width;

#pragma omp parallel for schedule(dynamic, 8)
    for (size_t entry = 0; entry < n * n; entry++) {
        const size_t pair[] = {entry / n, entry % n};
        double steady[DELAY_HOP];
        double turning[DELAY_HOP];

        if (pair[0] >= pair[1] || pair[1] - pair[0] > DELAY_PARTNERS)
            continue;
        for (size_t i = 0; i < count; i++) {
            const Cross early = measure_cross(parts, pair, 2 * i + 2, 0);
            const Cross late = measure_cross(parts, pair, 2 * i + 2, 1);
            const double real = early.real_power + late.real_power;
            const double imaginary = early.imaginary_power + late.imaginary_power;

            steady[i] = early.quadrature * late.quadrature;
            turning[i] = (imaginary - real) / (imaginary + real);
        }
        leads[entry] = leads[pair[1] * n + pair[0]] =
            fmax(sqrt(shrunk_mean(steady, count, 2 / n_frames)),
                 sqrt(shrunk_mean(turning, count, 1 / sqrt(n_frames)) / 2));
    }
}

/* Sources may well be loud in the same stretches, so only what is peculiar to a site counts. */
static void measure_sizes(const TslPlanes *sizes, size_t lag, double *largest)
{
    const size_t n_sites = tsl_grid_sites(sizes->grid);

    g_autoptr(TslPlanes) excess = tsl_planes_new_like(sizes, sizes->n_planes);

    for (size_t j = 0; j < sizes->n_planes; j++) {
        const float *size = tsl_plane(sizes, j);

        for (size_t site = lag; site + lag < n_sites; site++)
            tsl_plane(excess, j)[site] = size[site] - (size[site - lag] + size[site + lag]) / 2;
    }
    correlate(excess, sizes, largest);
}

double *tsl_measure_dependence(const TslPlanes *sample, size_t n, const double *unmixing)
{
    double *dependence = tsl_matrix_new(TSL_N_DEPENDENCES * n, n);
    double *leads = dependence + TSL_DEPENDENCE_LEAD * n * n;
    double *shifts = dependence + TSL_DEPENDENCE_SHIFT * n * n;
    double *correlations = dependence + TSL_DEPENDENCE_CORRELATION * n * n;
    double *leaks = dependence + TSL_DEPENDENCE_LEAK * n * n;
    double *sizes = dependence + TSL_DEPENDENCE_SIZE * n * n;
    g_autofree double *moments = tsl_matrix_new(n, n);
    g_autoptr(TslPlanes) unmixed = tsl_planes_transform(sample, n, n, unmixing);
    g_autoptr(TslPlanes) sources = make_features(unmixed, FEATURE_VALUE, 0);

    for (Feature feature = FEATURE_ODD; feature <= FEATURE_DIFFERENCE; feature++) {
        for (size_t i = 0; i < (feature >= FEATURE_SUM ? N_LAGS : 1); i++) {
            g_autoptr(TslPlanes) features =
                make_features(sources, feature, lag_of(sample->grid, i));

            correlate(features, sources, feature == FEATURE_DIFFERENCE ? leads : leaks);
            if (feature == FEATURE_EVEN)
                measure_sizes(features, lag_of(sample->grid, N_LAGS - 1), sizes);
        }
    }
    /* Noise that the sources share makes them large together, by the square of that share. */
    tsl_planes_moments(sources, n, moments);
    for (size_t i = 0; i < n * n; i++)
        sizes[i] = fmax(sizes[i] - moments[i] * moments[i], 0);
    /* An image's steps hold all frequencies. */
    if (sample->grid.kind != TSL_KIND_SIGNAL) {
        memcpy(shifts, leads, n * n * sizeof *leads);
        return dependence;
    }
    measure_delays(sources, shifts);
    correlate(sources, sources, correlations);
    for (size_t i = 0; i < n * n; i++)
        correlations[i] = correlations[i] > 0 ? fabs(moments[i]) : 0;
    return dependence;
}

bool tsl_edges_coincide(const TslPlanes *sample, size_t n, const double *unmixing)
{
    g_autoptr(TslPlanes) sources = tsl_planes_transform(sample, n, n, unmixing);
    g_autoptr(TslPlanes) steps = tsl_domain_differences.enter(sources, NULL, NULL);
    g_autoptr(TslPlanes) squares = make_features(steps, FEATURE_VALUE, 0);
    g_autofree double *correlations = tsl_matrix_new(n, n);

    for (float *value = squares->values; value < squares->values + n * squares->stride; value++)
        *value = *value * *value / (1 + *value * *value / EDGE_SQUARE);

    /* An edge that runs along either axis misses the diagonal neighbours. */
    g_autoptr(TslPlanes) sizes = make_features(squares, FEATURE_VALUE, 0);
    measure_sizes(sizes, 2 * sizes->grid.width + 1, correlations);
    return gsl_stats_mean(correlations, 1, n * n) * (double)n > COINCIDING * (double)(n - 1);
}
