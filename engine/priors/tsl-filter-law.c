/* Stationary Gaussian sources, fitted by Whittle's likelihood: cosine coefficients are taken as
 * independent, with the spectrum as their variance. An image has one filter along each axis. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "priors/tsl-site-law.h"

#define MAX_BANDS ((size_t)1024)
#define BLOCK ((size_t)64)
#define MA_STEPS 8
#define MAX_HALVINGS 6

/* Mean power in bands of frequency along one axis. */
typedef struct {
    size_t n_bands;
    double powers[MAX_BANDS];
    double shares[MAX_BANDS];  /* of the frequencies */
    double cosines[MAX_BANDS]; /* of each band's frequency */
    double n_sites;
} Bands;

/* The terms of |1 + c_1 e^-iw + ...|^2 as a cosine series. */
static void square_filter(size_t order, const double *filter, double *terms)
{
    for (size_t lag = 0; lag <= order; lag++) {
        terms[lag] = lag == 0 ? 1 : filter[lag - 1];
        for (size_t k = 0; k + lag < order; k++)
            terms[lag] += filter[k] * filter[k + lag];
        terms[lag] *= lag == 0 ? 1 : 2;
    }
}

/* From the sum of terms_k cos(k w), by Clenshaw's recurrence on each cos w. */
static void find_spectrum(TslLaw law, size_t order, const double *terms, size_t count,
                          const double *cosines, double *spectrum)
{
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t length = MIN(BLOCK, count - first);
        const double *cosine = cosines + first;
        double next[BLOCK] = {0};
        double after[BLOCK] = {0};

        for (size_t k = order; k > 0; k--) {
            for (size_t i = 0; i < length; i++) {
                const double value = terms[k] + 2 * cosine[i] * next[i] - after[i];

                after[i] = next[i];
                next[i] = value;
            }
        }
        for (size_t i = 0; i < length; i++) {
            const double response = MAX(terms[0] + cosine[i] * next[i] - after[i], 1e-10);

            spectrum[first + i] = law == TSL_LAW_MA ? response : 1 / response;
        }
    }
}

/* Half a step up from zero, so that a unit root stays finite. */
static double frequency(double index, size_t length)
{
    return G_PI * (index + 0.5) / (double)length;
}

void tsl_filter_spectrum(TslLaw law, size_t order, const double *filter, size_t length,
                         double *spectrum)
{
    const double turn = 2 * cos(G_PI / (double)length);
    double terms[TSL_MAX_ORDER + 1];

    square_filter(order, filter, terms);
    for (size_t first = 0; first < length; first += BLOCK) {
        double cosines[BLOCK] = {cos(frequency((double)first, length)),
                                 cos(frequency((double)first + 1, length))};

        for (size_t i = 2; i < BLOCK; i++)
            cosines[i] = turn * cosines[i - 1] - cosines[i - 2];
        find_spectrum(law, order, terms, MIN(BLOCK, length - first), cosines, spectrum + first);
    }
}

/* The negative log-likelihood at the best scale, but for a constant. */
static double whittle_cost(TslLaw law, size_t order, const double *filter, const Bands *bands)
{
    double terms[TSL_MAX_ORDER + 1];
    double spectrum[MAX_BANDS];
    double ratio = 1e-300;
    double logarithm = 0;

    square_filter(order, filter, terms);
    find_spectrum(law, order, terms, bands->n_bands, bands->cosines, spectrum);
    for (size_t b = 0; b < bands->n_bands; b++) {
        ratio += bands->shares[b] * bands->powers[b] / spectrum[b];
        logarithm += bands->shares[b] * log(spectrum[b]);
    }
    return bands->n_sites / 2 * (log(ratio) + logarithm);
}

/* Yule and Walker's filter, which best whitens the bands' powers divided by `divisors`^2. */
static void whiten(size_t order, const Bands *bands, const double *divisors, double *filter)
{
    double covariances[TSL_MAX_ORDER + 1] = {0};
    double matrix[TSL_MAX_ORDER * TSL_MAX_ORDER];
    double spectrum[MAX_BANDS];

    if (divisors)
        find_spectrum(TSL_LAW_MA, order, divisors, bands->n_bands, bands->cosines, spectrum);
    for (size_t b = 0; b < bands->n_bands; b++) {
        const double cosine = bands->cosines[b];
        const double power =
            bands->shares[b] * bands->powers[b] / (divisors ? pow(spectrum[b], 2) : 1);
        double wave = 1;
        double before = cosine;
        for (size_t lag = 0; lag <= order; lag++) {
            const double next = 2 * cosine * wave - before;
            covariances[lag] += power * wave;
            before = wave;
            wave = next;
        }
    }
    for (size_t a = 0; a < order; a++) {
        filter[a] = -covariances[a + 1];
        for (size_t b = 0; b < order; b++)
            matrix[a * order + b] = covariances[MAX(a, b) - MIN(a, b)] * (a == b ? 1 + 1e-9 : 1);
    }
    if (tsl_matrix_cholesky(order, matrix, NULL))
        tsl_matrix_cholesky_solve(order, matrix, filter);
    else
        memset(filter, 0, order * sizeof *filter);
}

/* Gauss-Newton. Its step is the filter less the whitening filter of power / spectrum^2. */
static void fit_moving_average(size_t order, const Bands *bands, double *filter)
{
    double cost = whittle_cost(TSL_LAW_MA, order, filter, bands);

    for (int step = 0; step < MA_STEPS; step++) {
        double terms[TSL_MAX_ORDER + 1];
        double whitening[TSL_MAX_ORDER];
        double trial[TSL_MAX_ORDER];
        double trial_cost = HUGE_VAL;
        square_filter(order, filter, terms);
        whiten(order, bands, terms, whitening);
        for (int halving = 0; halving < MAX_HALVINGS && !(trial_cost < cost); halving++) {
            for (size_t k = 0; k < order; k++)
                trial[k] = filter[k] + ldexp(filter[k] - whitening[k], -halving);
            trial_cost = whittle_cost(TSL_LAW_MA, order, trial, bands);
        }
        if (!(trial_cost < cost - 1e-3))
            return;
        memcpy(filter, trial, order * sizeof *filter);
        cost = trial_cost;
    }
}

/* Refits `filter`, padded with zeros or cut to `order`. Returns its cost. */
static double fit_filter(TslLaw law, size_t order, const Bands *bands, double *filter)
{
    memset(filter + order, 0, (TSL_MAX_ORDER - order) * sizeof *filter);
    if (law == TSL_LAW_AR)
        whiten(order, bands, NULL, filter);
    else
        fit_moving_average(order, bands, filter);
    return whittle_cost(law, order, filter, bands);
}

static double square_at(const TslSourceMoments *moments, size_t site)
{
    return (double)(moments->means[site] * moments->means[site] +
                    (moments->spreads ? moments->spreads[site] : 0));
}

/* Along `axis` (0 for the rows' direction), with the other axis's `spectrum` divided out. */
static void gather_bands(const TslSourceMoments *moments, size_t axis, const double *spectrum,
                         Bands *bands)
{
    const TslGrid grid = moments->planes->grid;
    const size_t height = tsl_grid_slice(grid).height;
    const size_t length = axis == 0 ? grid.width : height;
    const size_t other_length = tsl_grid_sites(grid) / length;
    g_autofree double *powers = tsl_matrix_new(length, 1);

    for (size_t row = 0, site = 0; row < grid.height; row++)
        for (size_t column = 0; column < grid.width; column++, site++)
            powers[axis == 0 ? column : row % height] +=
                square_at(moments, site) / spectrum[axis == 0 ? row % height : column];
    bands->n_bands = MIN(length, MAX_BANDS);
    bands->n_sites = (double)tsl_grid_sites(grid);
    for (size_t b = 0; b < bands->n_bands; b++) {
        const size_t first = b * length / bands->n_bands;
        const size_t count = (b + 1) * length / bands->n_bands - first;
        bands->powers[b] = 0;
        for (size_t i = first; i < first + count; i++)
            bands->powers[b] += powers[i] / (double)(count * other_length);
        bands->shares[b] = (double)count / (double)length;
        bands->cosines[b] = cos(frequency((double)first + (double)(count - 1) / 2, length));
    }
}

/* The order with the best Bayesian information criterion, searched until two in a row are worse. */
static size_t choose_order(TslLaw law, const Bands *bands)
{
    double filter[TSL_MAX_ORDER] = {0};
    double best = HUGE_VAL;
    size_t chosen = 1;

    for (size_t order = 1; order <= MIN(chosen + 2, TSL_MAX_ORDER) && 2 * order < bands->n_bands;
         order++) {
        const double cost =
            fit_filter(law, order, bands, filter) + (double)order * log(bands->n_sites) / 2;
        if (cost < best) {
            best = cost;
            chosen = order;
        }
    }
    return chosen;
}

static double learn(const TslLawStep *step, const TslSourceMoments *moments, double *spectra[2],
                    TslSourceModel *source)
{
    const TslGrid grid = tsl_grid_slice(moments->planes->grid);
    const TslLaw law = step->prior->law;
    g_autofree Bands *bands = g_new(Bands, 1);
    double gain = 0;

    for (size_t axis = 0; axis < (grid.height > 1 ? 2 : 1); axis++) {
        gather_bands(moments, axis, spectra[1 - axis], bands);
        gain += whittle_cost(law, TSL_MAX_ORDER, source->filter[axis], bands);
        if (axis == 0 && step->learns_order)
            source->order = choose_order(law, bands);
        gain -= fit_filter(law, source->order, bands, source->filter[axis]);
        tsl_filter_spectrum(law, source->order, source->filter[axis],
                            axis == 0 ? grid.width : grid.height, spectra[axis]);
    }
    return fabs(gain);
}

TslLawFindings tsl_filter_law_update(const TslLawStep *step, const TslSourceMoments *moments,
                                     TslSourceModel *source, float *variances)
{
    const TslGrid grid = moments->planes->grid;
    const double n_sites = (double)tsl_grid_sites(grid);
    const bool learns = step->learns || source->power == 0;
    const size_t height = tsl_grid_slice(grid).height;
    g_autofree double *across = tsl_matrix_new(grid.width, 1);
    g_autofree double *down = tsl_matrix_new(grid.height, 1);
    TslLawFindings findings = {0, 0};
    double power = 1e-30;
    double ratio = 1e-30;

    tsl_filter_spectrum(step->prior->law, source->order, source->filter[1], height, down);
    if (learns)
        findings.gain = learn(step, moments, (double *[]){across, down}, source);
    else
        tsl_filter_spectrum(step->prior->law, source->order, source->filter[0], grid.width, across);
    for (size_t row = height; row < grid.height; row++)
        down[row] = down[row - height];
    for (size_t row = 0, site = 0; row < grid.height; row++) {
        for (size_t column = 0; column < grid.width; column++, site++) {
            power += square_at(moments, site);
            ratio += square_at(moments, site) / (across[column] * down[row]);
        }
    }
    power /= n_sites;
    ratio /= n_sites;
    if (learns) {
        source->power = power;
        source->gain = ratio / power;
    }

    const double scale = source->gain * source->power;
    for (size_t row = 0, site = 0; row < grid.height; row++)
        for (size_t column = 0; column < grid.width; column++, site++)
            variances[site] = MAX((float)(scale * across[column] * down[row]), FLT_MIN);
    findings.log_density = -(n_sites * (log(2 * G_PI) + ratio / scale) +
                             tsl_sum_logarithms(variances, tsl_grid_sites(grid))) /
                           2;
    return findings;
}
