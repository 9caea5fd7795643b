/* One-to-one matching, since the order of sources and the names of labels mean nothing. */
#pragma once

#include <stddef.h>

/* Gives each row of an n x n matrix its own column, so that the entries' magnitudes sum to the
 * most. */
void tsl_assign(size_t n, const double *gains, size_t *columns);

/* For each column of `a`, the column of `b` that points most nearly along it. Both are `n_rows` x
 * n. `cosines` receives the cosine of every pair, with `a` down and `b` across. */
void tsl_match_columns(size_t n_rows, size_t n, const double *a, const double *b, double *cosines,
                       size_t *matches);
