#include "inference/tsl-ica.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

/* The mean of ln cosh over a standard Gaussian. */
#define GAUSSIAN_CONTRAST 0.374567207

/* Not a half: midway between a rotation and its mirror image lies a singular matrix. */
#define SHORTENING 0.45

#define SADDLE_SITES ((size_t)20736)

struct TslIca {
    TslPlanes *planes;
    GCancellable *cancellable;
    size_t n;
    double *whitening;
    double *rotation; /* the unmixing is rotation x whitening */
    double *last_turn;
    double step_length;
    double negentropy;
};

static void orthonormalise(size_t n, const double *matrix, double *rotation)
{
    g_autofree double *gram = tsl_matrix_new(n, n);
    g_autofree double *root = tsl_matrix_new(n, n);

    tsl_matrix_multiply(TSL_ABT, n, n, n, matrix, matrix, gram);
    tsl_matrix_power(n, gram, -0.5, root);
    tsl_matrix_multiply(TSL_AB, n, n, n, root, matrix, rotation);
}

TslIca *tsl_ica_new(TslPlanes *planes, const TslModel *model, GCancellable *cancellable)
{
    const size_t n = model->n_sources;
    g_autofree double *moments = tsl_matrix_new(n, n);
    g_autofree double *columns = tsl_matrix_new(n, n);
    TslIca *ica = g_new(TslIca, 1);

    *ica = (TslIca){tsl_planes_ref(planes), cancellable,          n, tsl_matrix_new(n, n),
                    tsl_matrix_new(n, n),   tsl_matrix_new(n, n), 1, 0};
    tsl_planes_moments(planes, n, moments);
    tsl_matrix_power(n, moments, -0.5, ica->whitening);
    tsl_matrix_multiply(TSL_ATB, n, n, n, model->mixing, ica->whitening, columns);
    orthonormalise(n, columns, ica->rotation);
    return ica;
}

void tsl_ica_free(TslIca *ica)
{
    tsl_planes_unref(ica->planes);
    g_free(ica->whitening);
    g_free(ica->rotation);
    g_free(ica->last_turn);
    g_free(ica);
}

typedef struct {
    const TslIca *ica;
    const float *unmixing;
} Pass;

/* Totals: tanh(y) x', then each source's slope, then each one's contrast. */
static void score_task(const void *data, size_t span, void *scratch, double *totals)
{
    const Pass *pass = data;
    const size_t n = pass->ica->n;
    const size_t length = tsl_span_length(pass->ica->planes->grid, span);
    const TslPlaneView x = tsl_planes_view(pass->ica->planes, n, span);
    const TslKernels *kernels = tsl_kernels();
    float *y = scratch;

    kernels->transform(pass->unmixing, n, x, length, y, TSL_SCRATCH_STRIDE);
    for (size_t j = 0; j < n; j++)
        kernels->squash(y + j * TSL_SCRATCH_STRIDE, length, &totals[n * n + j],
                        &totals[n * n + n + j]);
    kernels->correlate((TslPlaneView){y, n, TSL_SCRATCH_STRIDE}, x, length, totals);
}

static void find_target(TslIca *ica, double *target)
{
    const size_t n = ica->n;
    const TslGrid grid = ica->planes->grid;
    const double count = (double)MAX(ica->planes->n_observed, 1);
    const double n_zeros = (double)tsl_round_up(tsl_grid_sites(grid), TSL_PADDING) - count;
    g_autofree double *matrix = tsl_matrix_new(n, n);
    g_autofree double *totals = tsl_matrix_new(n + 2, n);

    tsl_matrix_multiply(TSL_AB, n, n, n, ica->rotation, ica->whitening, matrix);
    g_autofree float *unmixing = tsl_matrix_to_floats(n * n, matrix);
    tsl_parallel_run(&(TslTasks){score_task, &(Pass){ica, unmixing}, tsl_count_spans(grid),
                                 n * TSL_SCRATCH_STRIDE * sizeof(float), (n + 2) * n,
                                 ica->cancellable},
                     totals);

    tsl_matrix_multiply(TSL_AB, n, n, n, totals, ica->whitening, matrix);
    ica->negentropy = 0;
    for (size_t j = 0; j < n; j++) {
        double *row = matrix + j * n;
        const double *now = ica->rotation + j * n;
        cblas_daxpy((int)n, n_zeros - totals[n * n + j], now, 1, row, 1);
        if (cblas_ddot((int)n, row, 1, now, 1) < 0)
            cblas_dscal((int)n, -1, row, 1);
        /* Keeps the rows independent where a source gives no pull at all. */
        cblas_daxpy((int)n, 1e-5 * count, now, 1, row, 1);
        ica->negentropy += pow(totals[n * n + n + j] / count - GAUSSIAN_CONTRAST, 2);
    }
    orthonormalise(n, matrix, target);
}

double tsl_ica_step(TslIca *ica)
{
    const size_t n = ica->n;
    g_autofree double *turn = tsl_matrix_new(n, n);
    double largest = 0;

    find_target(ica, turn);
    cblas_daxpy((int)(n * n), -1, ica->rotation, 1, turn, 1);
    for (size_t j = 0; j < n; j++)
        largest = fmax(largest, cblas_dnrm2((int)n, turn + j * n, 1));

    /* On data that the model fits badly, full steps swing back and forth for ever. */
    const bool swings_back = cblas_ddot((int)(n * n), turn, 1, ica->last_turn, 1) <
                             -0.6 * pow(cblas_dnrm2((int)(n * n), ica->last_turn, 1), 2);
    ica->step_length =
        swings_back ? SHORTENING * ica->step_length : fmin(1.2 * ica->step_length, 1);
    for (size_t i = 0; i < n * n; i++) {
        ica->last_turn[i] = turn[i];
        turn[i] = ica->rotation[i] + ica->step_length * turn[i];
    }
    orthonormalise(n, turn, ica->rotation);
    return largest;
}

/* The squared contrast of a mixture of two sources. `scratch` takes a plane. */
static double measure_blend(const TslPlanes *sources, size_t i, size_t j, float weight,
                            float *scratch)
{
    const size_t length = tsl_round_up(tsl_grid_sites(sources->grid), TSL_PADDING);
    const float *first = tsl_plane(sources, i);
    const float *second = tsl_plane(sources, j);
    double slope = 0;
    double contrast = 0;

    for (size_t site = 0; site < length; site++)
        scratch[site] = fabsf(weight) * first[site] + weight * second[site];
    tsl_kernels()->squash(scratch, length, &slope, &contrast);
    return pow(contrast / (double)MAX(sources->n_observed, 1) - GAUSSIAN_CONTRAST, 2);
}

/* Totals: on the diagonal each source's contrast, and below it each pair's after an eighth of a
 * turn. */
static void saddle_task(const void *data, size_t i, void *scratch, double *totals)
{
    const TslPlanes *sources = data;
    double *row = totals + i * sources->n_planes;

    row[i] = measure_blend(sources, i, i, 0.5F, scratch);
    for (size_t j = 0; j < i; j++)
        row[j] = measure_blend(sources, i, j, (float)M_SQRT1_2, scratch) +
                 measure_blend(sources, i, j, (float)-M_SQRT1_2, scratch);
}

bool tsl_ica_leave_saddles(TslIca *ica)
{
    const size_t n = ica->n;

    g_autofree double *unmixing = tsl_matrix_new(n, n);
    g_autofree double *contrasts = tsl_matrix_new(n, n);
    bool has_turned = false;

    tsl_matrix_multiply(TSL_AB, n, n, n, ica->rotation, ica->whitening, unmixing);

    g_autoptr(TslPlanes) sample = tsl_planes_sample(ica->planes, SADDLE_SITES);
    g_autoptr(TslPlanes) sources = tsl_planes_transform(sample, n, n, unmixing);
    tsl_parallel_run(&(TslTasks){saddle_task, sources, n, sources->stride * sizeof(float), n * n,
                                 ica->cancellable},
                     contrasts);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            if (contrasts[i * n + j] > contrasts[i * n + i] + contrasts[j * n + j]) {
                cblas_drot((int)n, ica->rotation + i * n, 1, ica->rotation + j * n, 1, M_SQRT1_2,
                           M_SQRT1_2);
                contrasts[i * n + i] = contrasts[j * n + j] = HUGE_VAL;
                has_turned = true;
            }
        }
    }
    memset(ica->last_turn, 0, n * n * sizeof *ica->last_turn);
    ica->step_length = 1;
    return has_turned;
}

const TslPlanes *tsl_ica_planes(const TslIca *ica)
{
    return ica->planes;
}

double tsl_ica_negentropy(const TslIca *ica)
{
    return ica->negentropy;
}

void tsl_ica_get_mixing(const TslIca *ica, TslModel *model)
{
    const size_t n = ica->n;
    g_autofree double *unmixing = tsl_matrix_new(n, n);

    tsl_matrix_multiply(TSL_AB, n, n, n, ica->rotation, ica->whitening, unmixing);
    /* x is white over the whole grid, so unit rows give sources of unit variance. */
    tsl_matrix_normalise_rows(n, n, unmixing);
    tsl_model_set_unmixing(model, unmixing);
}
