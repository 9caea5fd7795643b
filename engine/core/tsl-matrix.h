/* Linear algebra on plain row-major arrays of doubles. Outputs never alias inputs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Which factors of a product are stored transposed. */
typedef enum {
    TSL_AB,
    TSL_ATB,
    TSL_ABT,
} TslProduct;

/* Zeros; free with g_free(). */
double *tsl_matrix_new(size_t rows, size_t columns);
/* NULL for NULL. */
double *tsl_matrix_copy(size_t rows, size_t columns, const double *matrix);

/* `product` is rows x columns, and `inner` is the length that is summed over. */
void tsl_matrix_multiply(TslProduct form, size_t rows, size_t inner, size_t columns,
                         const double *a, const double *b, double *product);

double tsl_matrix_column_length(size_t rows, size_t columns, const double *matrix, size_t column);

/* Ones on the diagonal, zeros elsewhere. */
void tsl_matrix_identity(size_t rows, size_t columns, double *matrix);

/* Replaces a symmetric matrix by its lower Cholesky factor; false unless positive definite. */
bool tsl_matrix_cholesky(size_t n, double *matrix, double *log_determinant);

/* Replaces `vector` by M^-1 vector, given M's Cholesky factor. */
void tsl_matrix_cholesky_solve(size_t n, const double *factor, double *vector);

/* Inverts a symmetric matrix in place; false unless positive definite. */
bool tsl_matrix_invert_symmetric(size_t n, double *matrix, double *log_determinant);

/* Of a symmetric matrix: eigenvalues from the largest down, eigenvectors in columns. `vectors` may
 * be NULL. */
void tsl_matrix_eigen(size_t n, const double *matrix, double *values, double *vectors);

/* Only the first `count` of them; `vectors` is n x count. */
void tsl_matrix_principal_axes(size_t n, size_t count, const double *matrix, double *values,
                               double *vectors);

/* A symmetric matrix to a power. Vanishing eigenvalues are raised to 1e-14 of the largest. */
void tsl_matrix_power(size_t n, const double *matrix, double exponent, double *power);

/* The Moore-Penrose inverse, columns x rows. */
void tsl_matrix_pseudo_inverse(size_t rows, size_t columns, const double *matrix, double *inverse);

/* A newly allocated copy in single precision. */
float *tsl_matrix_to_floats(size_t n_entries, const double *matrix);

/* To unit length. */
void tsl_matrix_normalise_rows(size_t n_rows, size_t n_columns, double *matrix);

/* Of vectors in single precision. */
double tsl_dot(size_t count, const float *a, const float *b);
