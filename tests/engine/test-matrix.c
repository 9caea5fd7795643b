/* Small matrices go to GSL and large ones to LAPACK, and both must keep the same promises. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "tsl-problems.h"

static const size_t sizes[] = {7, 101};

static double *draw_matrix(size_t rows, size_t columns)
{
    g_autoptr(gsl_rng) random = tsl_test_random((unsigned)columns);
    double *matrix = tsl_matrix_new(rows, columns);

    for (size_t i = 0; i < rows * columns; i++)
        matrix[i] = gsl_ran_gaussian(random, 1);
    return matrix;
}

static double *draw_covariance(size_t n)
{
    g_autofree double *points = draw_matrix(2 * n, n);
    double *covariance = tsl_matrix_new(n, n);

    tsl_matrix_multiply(TSL_ATB, n, 2 * n, n, points, points, covariance);
    return covariance;
}

static void check_product(TslProduct form, size_t rows, size_t inner, size_t columns)
{
    g_autofree double *a = draw_matrix(rows, inner);
    g_autofree double *b = draw_matrix(inner, columns);
    g_autofree double *product = tsl_matrix_new(rows, columns);

    tsl_matrix_multiply(form, rows, inner, columns, a, b, product);
    for (size_t entry = 0; entry < rows * columns; entry++) {
        const size_t i = entry / columns;
        const size_t j = entry % columns;
        double sum = 0;

        for (size_t k = 0; k < inner; k++)
            sum += a[form == TSL_ATB ? k * rows + i : i * inner + k] *
                   b[form == TSL_ABT ? j * inner + k : k * columns + j];
        g_assert_cmpfloat_with_epsilon(product[entry], sum, 1e-10);
    }
}

static void test_products(void)
{
    for (const size_t *n = sizes; n < sizes + G_N_ELEMENTS(sizes); n++)
        for (TslProduct form = TSL_AB; form <= TSL_ABT; form++)
            check_product(form, *n, *n + 1, *n + 2);
}

static void check_inverse(size_t n)
{
    g_autofree double *matrix = draw_covariance(n);
    g_autofree double *inverse = tsl_matrix_copy(n, n, matrix);
    g_autofree double *product = tsl_matrix_new(n, n);
    g_autofree double *values = tsl_matrix_new(n, 1);
    double log_determinant = 0;

    g_assert_true(tsl_matrix_invert_symmetric(n, inverse, &log_determinant));
    tsl_matrix_multiply(TSL_AB, n, n, n, matrix, inverse, product);
    for (size_t i = 0; i < n * n; i++)
        g_assert_cmpfloat_with_epsilon(product[i], i / n == i % n, 1e-10);
    tsl_matrix_eigen(n, matrix, values, NULL);
    for (size_t i = 0; i < n; i++)
        log_determinant -= log(values[i]);
    g_assert_cmpfloat_with_epsilon(log_determinant, 0, 1e-9);
    matrix[n + 1] = -1;
    g_assert_false(tsl_matrix_invert_symmetric(n, matrix, NULL));
}

static void check_axes(size_t n, size_t count)
{
    g_autofree double *matrix = draw_covariance(n);
    g_autofree double *all = tsl_matrix_new(n, 1);
    g_autofree double *values = tsl_matrix_new(count, 1);
    g_autofree double *axes = tsl_matrix_new(n, count);
    g_autofree double *stretched = tsl_matrix_new(n, count);

    tsl_matrix_eigen(n, matrix, all, NULL);
    tsl_matrix_principal_axes(n, count, matrix, values, axes);
    tsl_matrix_multiply(TSL_AB, n, n, count, matrix, axes, stretched);
    for (size_t j = 0; j < count; j++) {
        g_assert_cmpfloat_with_epsilon(values[j], all[j], 1e-9);
        g_assert_true(j == 0 || values[j] < values[j - 1]);
        g_assert_cmpfloat_with_epsilon(tsl_matrix_column_length(n, count, axes, j), 1, 1e-10);
    }
    for (size_t i = 0; i < n * count; i++)
        g_assert_cmpfloat_with_epsilon(stretched[i], values[i % count] * axes[i], 1e-9);
}

static void test_symmetric(void)
{
    for (const size_t *n = sizes; n < sizes + G_N_ELEMENTS(sizes); n++) {
        check_inverse(*n);
        check_axes(*n, 3);
        check_axes(*n, *n);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/matrix/products", test_products);
    g_test_add_func("/matrix/symmetric", test_symmetric);
    return g_test_run();
}
