#include "selection/tsl-source-count.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_sort_vector.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "data/tsl-factors.h"
#include "diagnostics/tsl-structure.h"
#include "methods/tsl-first-guess.h"

/* Of the mean power. Squares of random mixtures seldom have a Gaussian direction that is weaker,
 * and noise at 20 dB seldom one that is stronger. */
#define WEAK_SHARE 0.1
#define STRONG_SHARE 0.2

/* What lies in one channel alone is likely that channel's noise. */
#define OWN_DISCOUNT 0.5

/* A source that is as strong as the noise doubles the power. */
#define LEAST_GAP 2.0

/* The largest eigenvalue of noise scatters about its edge, and the noise is itself estimated. */
#define EDGE_MARGIN 1.1

/* Beyond the count, so many candidates are listed. */
#define N_RUNNERS_UP ((size_t)2)

size_t tsl_tally_margins(size_t count, const double *margins, GArray *trials)
{
    size_t found = 1;

    while (found < count && margins[found] > 1)
        found++;
    for (size_t n = 1; n <= MIN(count, found + N_RUNNERS_UP); n++) {
        const TslTrial trial = {TSL_SETTING_SOURCES,
                                TSL_ALL_SOURCES,
                                (double)n,
                                TSL_DOMAIN_VALUES,
                                10 * log10(fmax(margins[n - 1], 1e-10)),
                                n == found};
        g_array_append_val(trials, trial);
    }
    return found;
}

/* The eigenvalues of the covariance in units of `noise`, over `edge`. Returns how many exceed 1. */
static size_t count_above(const TslChannels *channels, const double *noise, double edge,
                          double *margins)
{
    const size_t m = channels->n_used;
    g_autofree double *scaled = tsl_matrix_copy(m, m, channels->covariance);
    size_t count = 1;

    for (size_t i = 0; i < m * m; i++)
        scaled[i] /= edge * sqrt(noise[i / m] * noise[i % m]);
    tsl_matrix_eigen(m, scaled, margins, NULL);
    while (count < m && margins[count] > 1)
        count++;
    return count;
}

/* Near Ledermann's bound, factors fit any covariance. */
static bool leaves_room(size_t n_channels, size_t n_factors)
{
    return n_factors <= TSL_MAX_SOURCES && tsl_factors_fix_noise(n_channels, n_factors) &&
           pow((double)(n_channels - n_factors), 2) > 2 * (double)(n_channels + n_factors);
}

size_t tsl_count_above_floor(const TslChannels *channels, GArray *trials)
{
    const size_t m = channels->n_used;
    /* Marchenko and Pastur's, for the eigenvalues of pure noise. */
    const double edge = pow(1 + sqrt((double)m / (double)channels->n_observed), 2);
    g_autofree double *bound = tsl_matrix_copy(m, 1, channels->unexplained);
    g_autofree double *noise = tsl_matrix_new(m, 1);
    g_autofree double *margins = tsl_matrix_new(m, 1);

    if (!bound || !leaves_room(m, 1))
        return 0;

    /* With few sites, the other channels explain some of a channel's noise by chance. */
    const double overfit = 1 - (double)m / (double)MAX(channels->n_observed, m + 1);
    for (size_t i = 0; i < m; i++)
        bound[i] /= overfit;

    /* Guttman's lower bound comes first. */
    for (size_t count = count_above(channels, bound, edge * edge, margins);
         leaves_room(m, count);) {
        for (size_t i = 0; i < m; i++)
            noise[i] = bound[i] * (1 - (double)count / (double)m);
        tsl_factors_fit(m, count, channels->covariance, bound, noise);

        const size_t found = count_above(channels, noise, EDGE_MARGIN * edge, margins);
        if (found <= count)
            return tsl_tally_margins(m, margins, trials);
        count = found;
    }
    return 0;
}

/* ICA leaves Gaussian components in any rotation, so their principal axes are judged. `rows` are
 * `count` rows of the unmixing matrix, and `columns` their columns on the standardised channels,
 * transposed. Returns how many are white. */
static size_t weigh_gaussian(const TslTrialData *data, const TslPlanes *sample, size_t n_dims,
                             size_t count, const double *rows, const double *columns,
                             double *margins)
{
    const size_t m = data->whitening->n_channels;
    g_autofree double *gram = tsl_matrix_new(count, count);
    g_autofree double *axes = tsl_matrix_new(count, count);
    g_autofree double *turned = tsl_matrix_new(count, n_dims);
    g_autofree double *lifted = tsl_matrix_new(count, m);
    size_t n_white = 0;

    tsl_matrix_multiply(TSL_ABT, count, m, count, columns, columns, gram);
    tsl_matrix_eigen(count, gram, margins, axes);
    tsl_matrix_multiply(TSL_ATB, count, count, n_dims, axes, rows, turned);
    tsl_matrix_multiply(TSL_ATB, count, count, m, axes, columns, lifted);

    g_autoptr(TslPlanes) components = tsl_planes_transform(sample, count, n_dims, turned);
    /* Each strong one leaves the axes of the rest more room to be short by chance. */
    for (size_t j = 0, n_strong = 0; j < count; j++) {
        const double *column = lifted + j * m;
        const double own = pow(column[cblas_idamax((int)m, column, 1)], 2);
        const double share = (margins[j] - OWN_DISCOUNT * own) * (double)n_dims / (double)m;
        const double colour = tsl_measure_colour(components, j);

        margins[j] = fmax(share / WEAK_SHARE * (double)MAX(n_strong, 1), colour);
        n_strong += share > STRONG_SHARE;
        n_white += colour < 1;
    }
    return n_white;
}

/* Noise lies on a floor. Where the powers fall smoothly past the last source, or past the one
 * before if that is faint, there is none. */
static void keep_gapless(const double *powers, size_t n_dims, double *margins)
{
    size_t count = 1;

    while (count < n_dims && margins[count] > 1)
        count++;
    for (size_t j = count; j < n_dims; j++)
        margins[j] = fmax(margins[j], LEAST_GAP * powers[count] / powers[count - MIN(count, 2)]);
}

/* Channels that have one level of noise, in their own units, show it as equal last eigenvalues.
 * Returns how many there are, where that is two or more but not all; or else 0. */
static size_t count_level_floor(const TslChannels *channels)
{
    const size_t m = channels->n_used;
    g_autofree double *covariance = tsl_matrix_copy(m, m, channels->covariance);
    g_autofree double *powers = tsl_matrix_new(m, 1);
    size_t count = 0;

    for (size_t i = 0; i < m * m; i++)
        covariance[i] *= channels->dataset->data[channels->used[i / m]]->deviation *
                         channels->dataset->data[channels->used[i % m]]->deviation;
    tsl_matrix_eigen(m, covariance, powers, NULL);
    for (size_t k = 2; k <= m && channels->rank == m; k++) {
        const double scatter = sqrt((double)k / (double)channels->n_observed);

        if (powers[m - k] * pow(1 - scatter, 2) < EDGE_MARGIN * powers[m - 1] * pow(1 + scatter, 2))
            count = k;
    }
    return count < m ? count : 0;
}

size_t tsl_count_components(const TslTrialData *data, size_t n_dims, GArray *trials)
{
    const size_t n = n_dims;
    const size_t m = data->whitening->n_channels;
    g_autoptr(TslPlanes) sample = tsl_planes_sample(data->values, tsl_trial_sites(n));
    g_autoptr(TslModel) model = tsl_model_new(data->whitening, n);
    g_autofree double *unmixing = tsl_matrix_new(n, n);
    g_autofree double *columns = tsl_matrix_new(m, n);
    g_autofree double *gaussian_rows = tsl_matrix_new(n, n);
    g_autofree double *gaussian_columns = tsl_matrix_new(n, m);
    double margins[TSL_MAX_SOURCES];
    size_t n_gaussian = 0;

    tsl_trial_ica(sample, model, NULL, data->cancellable);
    tsl_matrix_pseudo_inverse(n, n, model->mixing, unmixing);
    tsl_matrix_multiply(TSL_AB, m, model->n_dims, n, data->whitening->lifting, model->mixing,
                        columns);

    g_autoptr(TslPlanes) components = tsl_planes_transform(sample, n, n, unmixing);
    for (size_t j = 0; j < n; j++) {
        const double margin = tsl_measure_non_gaussianity(components, j, n);

        margins[j - n_gaussian] = margin;
        if (margin > 1)
            continue;
        for (size_t i = 0; i < m; i++)
            gaussian_columns[n_gaussian * m + i] = columns[i * n + j];
        memcpy(gaussian_rows + n_gaussian++ * n, unmixing + j * n, n * sizeof(double));
    }

    const size_t n_white = n_gaussian > 0
                               ? weigh_gaussian(data, sample, n, n_gaussian, gaussian_rows,
                                                gaussian_columns, margins + n - n_gaussian)
                               : 0;

    gsl_vector_view sorted = gsl_vector_view_array(margins, n);
    gsl_sort_vector(&sorted.vector);
    gsl_vector_reverse(&sorted.vector);
    keep_gapless(data->whitening->channels->powers, n, margins);

    /* Such a floor is noise however high it lies, if its components look like noise. */
    const size_t n_floor = n == m ? count_level_floor(data->whitening->channels) : 0;
    for (size_t j = n - n_floor; j < n && n_floor <= n_white; j++)
        margins[j] = fmin(margins[j], 1 / EDGE_MARGIN);
    return tsl_tally_margins(n, margins, trials);
}
