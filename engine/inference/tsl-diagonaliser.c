#include "inference/tsl-diagonaliser.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

#define MOST_LAGS ((size_t)14)
#define N_ANGLES 12
#define N_REFINEMENTS 2

/* A lag must fit so many times into a signal, or its covariance is mostly chance. */
#define LAGS_IN_RECORD ((size_t)16)

#define LEAST_ANGLE 1e-4
#define SETTLED_ANGLE 0.02
#define MOST_SWEEPS 8

struct TslDiagonaliser {
    size_t n, n_lags;
    TslPlanes *sources; /* white */
    double *unmixing;
    double *lagged; /* n x n x lags, and symmetric */
};

/* Close lags tell resonances apart, and long ones slow waves. Returns how many there are. */
static size_t list_lags(TslGrid grid, size_t *lags)
{
    static const size_t along[MOST_LAGS] = {1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128, 256, 512, 1024};
    const size_t width = grid.width;
    const size_t across[] = {1, 2, width, 2 * width, 2 * width + 1, 4 * width};
    size_t count = 2;

    if (grid.height > 1) {
        memcpy(lags, across, sizeof across);
        return G_N_ELEMENTS(across);
    }
    while (count < MOST_LAGS && LAGS_IN_RECORD * along[count] <= width)
        count++;
    memcpy(lags, along, count * sizeof *lags);
    return count;
}

static void measure_lags(TslDiagonaliser *self, const size_t *lags)
{
    const TslPlanes *sources = self->sources;
    const size_t n = self->n;
    const size_t n_sites = tsl_grid_sites(sources->grid);

#pragma omp parallel for schedule(dynamic)
    for (size_t k = 0; k < self->n_lags; k++) {
        const size_t lag = MIN(lags[k], n_sites);
        g_autoptr(TslPlanes) shifted = tsl_planes_new(sources->grid, n);
        g_autofree double *sums = tsl_matrix_new(n, n);

        for (size_t j = 0; j < n; j++)
            memcpy(tsl_plane(shifted, j) + lag, tsl_plane(sources, j),
                   (n_sites - lag) * sizeof(float));
        for (size_t span = 0; span < tsl_count_spans(sources->grid); span++)
            tsl_kernels()->correlate(tsl_planes_view(sources, n, span),
                                     tsl_planes_view(shifted, n, span),
                                     tsl_span_length(sources->grid, span), sums);
        for (size_t i = 0; i < n * n; i++)
            self->lagged[i * self->n_lags + k] =
                (sums[i] + sums[i % n * n + i / n]) / 2 / (double)MAX(sources->n_observed, 1);
    }
}

static void centre(TslPlanes *planes)
{
    const size_t n_sites = tsl_grid_sites(planes->grid);

    for (size_t j = 0; j < planes->n_planes; j++) {
        float *values = tsl_plane(planes, j);
        float sum = 0;

#pragma omp simd reduction(+ : sum)
        for (size_t site = 0; site < n_sites; site++)
            sum += values[site];

        const float mean = sum / (float)MAX(planes->n_observed, 1);
        for (size_t site = 0; site < n_sites; site++)
            values[site] -= tsl_planes_observes(planes, site) ? mean : 0;
    }
}

TslDiagonaliser *tsl_diagonaliser_new(const TslPlanes *planes, size_t n, const double *unmixing)
{
    TslDiagonaliser *self = g_new(TslDiagonaliser, 1);
    g_autoptr(TslPlanes) rough = tsl_planes_transform(planes, n, n, unmixing);
    g_autofree double *moments = tsl_matrix_new(n, n);
    g_autofree double *whitening = tsl_matrix_new(n, n);
    size_t lags[MOST_LAGS];
    const size_t n_lags = list_lags(planes->grid, lags);

    centre(rough);
    tsl_planes_moments(rough, n, moments);
    tsl_matrix_power(n, moments, -0.5, whitening);
    *self = (TslDiagonaliser){n, n_lags, tsl_planes_transform(rough, n, n, whitening),
                              tsl_matrix_new(n, n), tsl_matrix_new(n * n, n_lags)};
    tsl_matrix_multiply(TSL_AB, n, n, n, whitening, unmixing, self->unmixing);
    measure_lags(self, lags);
    return self;
}

void tsl_diagonaliser_free(TslDiagonaliser *diagonaliser)
{
    tsl_planes_unref(diagonaliser->sources);
    g_free(diagonaliser->unmixing);
    g_free(diagonaliser->lagged);
    g_free(diagonaliser);
}

/* All that the contrast of a blend c a + s b depends on. */
typedef struct {
    double third[4], fourth[5]; /* cumulants, from that of a alone to that of b alone */
    double lagged[5];           /* the sum of the squared covariances, as a quartic like `fourth` */
} Pair;

static Pair measure_pair(const TslDiagonaliser *self, size_t a, size_t b)
{
    static const double gaussian[] = {3, 0, 1, 0, 3};
    const TslPlanes *sources = self->sources;
    const double count = (double)MAX(sources->n_observed, 1);
    Pair pair = {0};

    tsl_kernels()->sum_powers(tsl_plane(sources, a), tsl_plane(sources, b),
                              tsl_round_up(tsl_grid_sites(sources->grid), TSL_PADDING), pair.third,
                              pair.fourth);
    for (size_t i = 0; i < 4; i++)
        pair.third[i] /= count;
    for (size_t i = 0; i < 5; i++)
        pair.fourth[i] = pair.fourth[i] / count - gaussian[i];
    for (size_t k = 0; k < self->n_lags; k++) {
        const double aa = self->lagged[(a * self->n + a) * self->n_lags + k];
        const double ab = self->lagged[(a * self->n + b) * self->n_lags + k];
        const double bb = self->lagged[(b * self->n + b) * self->n_lags + k];

        pair.lagged[0] += aa * aa;
        pair.lagged[1] += aa * ab;
        pair.lagged[2] += (aa * bb + 2 * ab * ab) / 3;
        pair.lagged[3] += ab * bb;
        pair.lagged[4] += bb * bb;
    }
    return pair;
}

static double quartic(const double *terms, double c, double s)
{
    return c * c * (c * (c * terms[0] + 4 * s * terms[1]) + 6 * s * s * terms[2]) +
           s * s * s * (4 * c * terms[3] + s * terms[4]);
}

/* The root keeps a few large values from outweighing the lags. */
static double measure_blend(const Pair *pair, double c, double s)
{
    const double *third = pair->third;
    const double skewness =
        c * c * (c * third[0] + 3 * s * third[1]) + s * s * (3 * c * third[2] + s * third[3]);
    const double kurtosis = quartic(pair->fourth, c, s);

    return quartic(pair->lagged, c, s) / 2 +
           3 * (sqrt(1 + skewness * skewness / 3 + kurtosis * kurtosis / 12) - 1);
}

static double measure_turn(const Pair *pair, double angle)
{
    const double c = cos(angle);
    const double s = sin(angle);

    return measure_blend(pair, c, s) + measure_blend(pair, -s, c);
}

/* The best on a grid, and then the tops of ever narrower parabolas. */
static double find_angle(const Pair *pair)
{
    double step = G_PI_2 / N_ANGLES;
    double angle = 0;
    double best = measure_turn(pair, 0);

    for (int i = 1; i < N_ANGLES; i++) {
        const double trial = remainder(i * step, G_PI_2);
        const double contrast = measure_turn(pair, trial);

        angle = contrast > best ? trial : angle;
        best = fmax(best, contrast);
    }
    for (int i = 0; i < N_REFINEMENTS; i++) {
        const double below = measure_turn(pair, angle - step);
        const double above = measure_turn(pair, angle + step);
        const double bend = 2 * measure_turn(pair, angle) - below - above;

        angle += bend > 1e-12 ? step * CLAMP((above - below) / (2 * bend), -1, 1) : 0;
        step /= 8;
    }
    return angle;
}

/* Finds the pair's angle, and turns its sources by that. Returns 0 where it is too small to matter.
 */
static double turn_sources(const TslDiagonaliser *self, size_t a, size_t b)
{
    const Pair pair = measure_pair(self, a, b);
    const double angle = find_angle(&pair);

    if (!(fabs(angle) > LEAST_ANGLE))
        return 0;
    tsl_kernels()->turn(tsl_plane(self->sources, a), tsl_plane(self->sources, b),
                        tsl_round_up(tsl_grid_sites(self->sources->grid), TSL_PADDING),
                        (float)cos(angle), (float)sin(angle));
    return angle;
}

static void turn_matrices(TslDiagonaliser *self, size_t a, size_t b, double angle)
{
    const size_t n = self->n;
    const size_t row = n * self->n_lags;
    const double c = cos(angle);
    const double s = sin(angle);

    cblas_drot((int)n, self->unmixing + a * n, 1, self->unmixing + b * n, 1, c, s);
    cblas_drot((int)row, self->lagged + a * row, 1, self->lagged + b * row, 1, c, s);
    for (double *entries = self->lagged; entries < self->lagged + n * row; entries += row)
        cblas_drot((int)self->n_lags, entries + a * self->n_lags, 1, entries + b * self->n_lags, 1,
                   c, s);
}

/* Pairs whose indexes have one sum share no source, so they are turned side by side. */
double tsl_diagonaliser_sweep(TslDiagonaliser *diagonaliser, GCancellable *cancellable)
{
    const size_t n = diagonaliser->n;
    g_autofree double *angles = tsl_matrix_new(n, 1);
    double largest = 0;

    for (size_t sum = 1; sum + 2 < 2 * n && !tsl_must_stop(cancellable); sum++) {
        const size_t first = sum / 2 + 1;
        const size_t end = MIN(sum + 1, n);

#pragma omp parallel for if (end - first > 1)
        for (size_t a = first; a < end; a++)
            angles[a] = turn_sources(diagonaliser, a, sum - a);
        for (size_t a = first; a < end; a++) {
            if (angles[a] != 0)
                turn_matrices(diagonaliser, a, sum - a, angles[a]);
            largest = fmax(largest, fabs(angles[a]));
        }
    }
    return largest;
}

double tsl_diagonaliser_contrast(const TslDiagonaliser *diagonaliser)
{
    double contrast = 0;

    for (size_t j = 0; j < diagonaliser->n; j++) {
        const Pair pair = measure_pair(diagonaliser, j, j);

        contrast += measure_blend(&pair, 1, 0);
    }
    return contrast;
}

void tsl_diagonaliser_get_unmixing(const TslDiagonaliser *diagonaliser, double *unmixing)
{
    memcpy(unmixing, diagonaliser->unmixing, diagonaliser->n * diagonaliser->n * sizeof(double));
    tsl_matrix_normalise_rows(diagonaliser->n, diagonaliser->n, unmixing);
}

void tsl_diagonalise(const TslPlanes *planes, size_t n, double *unmixing, GCancellable *cancellable)
{
    if (tsl_must_stop(cancellable))
        return;

    g_autoptr(TslDiagonaliser) diagonaliser = tsl_diagonaliser_new(planes, n, unmixing);

    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++)
        if (tsl_diagonaliser_sweep(diagonaliser, cancellable) < SETTLED_ANGLE)
            break;
    tsl_diagonaliser_get_unmixing(diagonaliser, unmixing);
}
