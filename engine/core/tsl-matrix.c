#include "core/tsl-matrix.h"

#include <glib.h>
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>
#include <lapack.h>
#include <math.h>
#include <string.h>

#define WORST_CONDITION 1e12
#define DOT_BLOCK ((size_t)1024)

/* From this size on, LAPACK is many times as quick as GSL. Smaller matrices stay with GSL, since
 * threads work on them side by side, and a serial OpenBLAS takes one caller at a time. */
#define LARGE ((size_t)96)
G_LOCK_DEFINE_STATIC(lapack);

/* By its Fortran name, since cblas_dgemm() is GSL's. */
/* NOLINTNEXTLINE(readability-identifier-naming) */
void dgemm_(const char *turn_a, const char *turn_b, const int *rows, const int *columns,
            const int *inner, const double *factor, const double *a, const int *a_stride,
            const double *b, const int *b_stride, const double *kept, double *product,
            const int *product_stride, size_t turn_a_length, size_t turn_b_length);

/* GSL aborts on any failure unless told otherwise; here each status is checked instead. */
__attribute__((constructor)) static void keep_gsl_from_aborting(void)
{
    gsl_set_error_handler_off();
}

double *tsl_matrix_new(size_t rows, size_t columns)
{
    return g_malloc0_n(rows * columns, sizeof(double));
}

double *tsl_matrix_copy(size_t rows, size_t columns, const double *matrix)
{
    return g_memdup2(matrix, rows * columns * sizeof(double));
}

void tsl_matrix_multiply(TslProduct form, size_t rows, size_t inner, size_t columns,
                         const double *a, const double *b, double *product)
{
    const int m = (int)rows;
    const int n = (int)columns;
    const int k = (int)inner;
    const int a_stride = form == TSL_ATB ? m : k;
    const int b_stride = form == TSL_ABT ? k : n;

    if (MIN(rows, MIN(inner, columns)) < LARGE) {
        cblas_dgemm(CblasRowMajor, form == TSL_ATB ? CblasTrans : CblasNoTrans,
                    form == TSL_ABT ? CblasTrans : CblasNoTrans, m, n, k, 1, a, a_stride, b,
                    b_stride, 0, product, n);
        return;
    }
    /* Fortran sees every matrix transposed. */
    G_LOCK(lapack);
    dgemm_(form == TSL_ABT ? "T" : "N", form == TSL_ATB ? "T" : "N", &n, &m, &k, &(double){1}, b,
           &b_stride, a, &a_stride, &(double){0}, product, &n, 1, 1);
    G_UNLOCK(lapack);
}

double tsl_matrix_column_length(size_t rows, size_t columns, const double *matrix, size_t column)
{
    return cblas_dnrm2((int)rows, matrix + column, (int)columns);
}

void tsl_matrix_identity(size_t rows, size_t columns, double *matrix)
{
    gsl_matrix_view view = gsl_matrix_view_array(matrix, rows, columns);

    gsl_matrix_set_identity(&view.matrix);
}

bool tsl_matrix_cholesky(size_t n, double *matrix, double *log_determinant)
{
    gsl_matrix_view view = gsl_matrix_view_array(matrix, n, n);
    double sum = 0;

    if (gsl_linalg_cholesky_decomp1(&view.matrix) != GSL_SUCCESS)
        return false;
    for (size_t i = 0; i < n; i++)
        sum += 2 * log(matrix[i * n + i]);
    if (log_determinant)
        *log_determinant = sum;
    return isfinite(sum);
}

void tsl_matrix_cholesky_solve(size_t n, const double *factor, double *vector)
{
    const gsl_matrix_const_view matrix = gsl_matrix_const_view_array(factor, n, n);
    gsl_vector_view view = gsl_vector_view_array(vector, n);

    gsl_linalg_cholesky_svx(&matrix.matrix, &view.vector);
}

static bool invert_large(size_t n, double *matrix, double *log_determinant)
{
    const lapack_int size = (lapack_int)n;
    lapack_int status = 0;
    double sum = 0;

    G_LOCK(lapack);
    LAPACK_dpotrf("U", &size, matrix, &size, &status);
    for (size_t i = 0; status == 0 && i < n; i++)
        sum += 2 * log(matrix[i * n + i]);
    if (status == 0)
        LAPACK_dpotri("U", &size, matrix, &size, &status);
    G_UNLOCK(lapack);
    for (size_t row = 0; row < n; row++)
        for (size_t column = 0; column < row; column++)
            matrix[column * n + row] = matrix[row * n + column];
    if (log_determinant)
        *log_determinant = sum;
    return status == 0 && isfinite(sum);
}

bool tsl_matrix_invert_symmetric(size_t n, double *matrix, double *log_determinant)
{
    gsl_matrix_view view = gsl_matrix_view_array(matrix, n, n);

    if (n >= LARGE)
        return invert_large(n, matrix, log_determinant);
    return tsl_matrix_cholesky(n, matrix, log_determinant) &&
           gsl_linalg_cholesky_invert(&view.matrix) == GSL_SUCCESS;
}

static void find_small_axes(size_t n, size_t count, double *matrix, double *values, double *vectors)
{
    g_autofree double *all = tsl_matrix_new(n + 1, n);
    gsl_matrix_view input = gsl_matrix_view_array(matrix, n, n);
    gsl_vector_view value_view = gsl_vector_view_array(all + n * n, n);
    gsl_matrix_view vector_view = gsl_matrix_view_array(all, n, n);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(n);

    gsl_eigen_symmv(&input.matrix, &value_view.vector, &vector_view.matrix, workspace);
    gsl_eigen_symmv_sort(&value_view.vector, &vector_view.matrix, GSL_EIGEN_SORT_VAL_DESC);
    gsl_eigen_symmv_free(workspace);
    memcpy(values, all + n * n, count * sizeof *values);
    for (size_t row = 0; vectors && row < n; row++)
        memcpy(vectors + row * count, all + row * n, count * sizeof *vectors);
}

static void find_large_axes(size_t n, size_t count, double *matrix, double *values, double *vectors)
{
    const lapack_int size = (lapack_int)n;
    const lapack_int first = size - (lapack_int)count + 1;
    /* Ample for any block size. */
    const lapack_int room = 128 * size;
    g_autofree double *work = tsl_matrix_new((size_t)room, 1);
    g_autofree lapack_int *indices = g_new(lapack_int, (size_t)room + 2 * n);
    g_autofree double *rising = tsl_matrix_new(n, 1);
    g_autofree double *rows = tsl_matrix_new(count, n);
    const double unused = 0;
    lapack_int n_found = 0;
    lapack_int status = 0;

    G_LOCK(lapack);
    LAPACK_dsyevr(vectors ? "V" : "N", "I", "L", &size, matrix, &size, &unused, &unused, &first,
                  &size, &unused, &n_found, rising, rows, &size, indices + room, work, &room,
                  indices, &room, &status);
    G_UNLOCK(lapack);
    for (size_t j = 0; j < count; j++) {
        const double *row = rows + (count - 1 - j) * n;
        /* LAPACK's sign depends on the processor. */
        const double sign = copysign(1, row[cblas_idamax((int)n, row, 1)]);

        values[j] = rising[count - 1 - j];
        for (size_t i = 0; vectors && i < n; i++)
            vectors[i * count + j] = sign * row[i];
    }
}

void tsl_matrix_principal_axes(size_t n, size_t count, const double *matrix, double *values,
                               double *vectors)
{
    g_autofree double *copy = tsl_matrix_copy(n, n, matrix);

    /* The iteration never ends on a NaN. */
    for (size_t i = 0; i < n * n; i++)
        copy[i] = isfinite(copy[i]) ? copy[i] : 0;
    (n >= LARGE ? find_large_axes : find_small_axes)(n, count, copy, values, vectors);
}

void tsl_matrix_eigen(size_t n, const double *matrix, double *values, double *vectors)
{
    tsl_matrix_principal_axes(n, n, matrix, values, vectors);
}

void tsl_matrix_power(size_t n, const double *matrix, double exponent, double *power)
{
    g_autofree double *values = tsl_matrix_new(n, 1);
    g_autofree double *vectors = tsl_matrix_new(n, n);

    tsl_matrix_eigen(n, matrix, values, vectors);
    const double least = fmax(1e-14 * values[0], 1e-100);
    for (size_t column = 0; column < n; column++) {
        const double root = pow(fmax(values[column], least), exponent / 2);
        for (size_t row = 0; row < n; row++)
            vectors[row * n + column] *= root;
    }
    tsl_matrix_multiply(TSL_ABT, n, n, n, vectors, vectors, power);
}

static double trace(size_t n, const double *matrix)
{
    return cblas_dasum((int)n, matrix, (int)n + 1);
}

void tsl_matrix_pseudo_inverse(size_t rows, size_t columns, const double *matrix, double *inverse)
{
    const size_t n = MIN(rows, columns);
    const bool is_tall = rows >= columns;
    g_autofree double *gram = tsl_matrix_new(n, n);

    tsl_matrix_multiply(is_tall ? TSL_ATB : TSL_ABT, n, MAX(rows, columns), n, matrix, matrix,
                        gram);
    /* Cholesky's way is ten times as quick, but only the eigenvalues cope with a lack of rank. */
    g_autofree double *gram_inverse = tsl_matrix_copy(n, n, gram);
    if (!tsl_matrix_invert_symmetric(n, gram_inverse, NULL) ||
        !(trace(n, gram) * trace(n, gram_inverse) < WORST_CONDITION))
        tsl_matrix_power(n, gram, -1, gram_inverse);
    if (is_tall)
        tsl_matrix_multiply(TSL_ABT, columns, n, rows, gram_inverse, matrix, inverse);
    else
        tsl_matrix_multiply(TSL_ATB, columns, n, rows, matrix, gram_inverse, inverse);
}

float *tsl_matrix_to_floats(size_t n_entries, const double *matrix)
{
    float *floats = g_new(float, n_entries);

    for (size_t i = 0; i < n_entries; i++)
        floats[i] = (float)matrix[i];
    return floats;
}

void tsl_matrix_normalise_rows(size_t n_rows, size_t n_columns, double *matrix)
{
    for (double *row = matrix; row < matrix + n_rows * n_columns; row += n_columns)
        cblas_dscal((int)n_columns, 1 / (cblas_dnrm2((int)n_columns, row, 1) + 1e-300), row, 1);
}

/* GSL's adds one term at a time, and in single precision. */
double tsl_dot(size_t count, const float *a, const float *b)
{
    double total = 0;

    for (size_t first = 0; first < count; first += DOT_BLOCK) {
        const size_t end = MIN(first + DOT_BLOCK, count);
        float sum = 0;

#pragma omp simd reduction(+ : sum)
        for (size_t i = first; i < end; i++)
            sum += a[i] * b[i];
        total += (double)sum;
    }
    return total;
}
