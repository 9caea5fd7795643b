#include "core/tsl-assignment.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>

#include "core/tsl-matrix.h"

/* The Hungarian method. Column `n` is a spare one, from which each new row's search sets out. */
typedef struct {
    double price;
    double slack;
    size_t row;      /* SIZE_MAX while free */
    size_t previous; /* on the search's path */
    bool is_reached;
} Column;

/* Reaches the cheapest column from those reached so far, of which `from` is the newest. */
static size_t extend_search(size_t n, const double *gains, double *row_prices, Column *columns,
                            size_t from)
{
    const size_t row = columns[from].row;
    size_t next = n;

    columns[from].is_reached = true;
    for (size_t c = 0; c < n; c++) {
        if (columns[c].is_reached)
            continue;
        const double gain = isfinite(gains[row * n + c]) ? fabs(gains[row * n + c]) : 0;
        const double slack = -gain - row_prices[row] - columns[c].price;
        if (slack < columns[c].slack) {
            columns[c].slack = slack;
            columns[c].previous = from;
        }
        if (next == n || columns[c].slack < columns[next].slack)
            next = c;
    }
    const double step = columns[next].slack;
    for (size_t c = 0; c <= n; c++) {
        if (columns[c].is_reached) {
            row_prices[columns[c].row] += step;
            columns[c].price -= step;
        } else {
            columns[c].slack -= step;
        }
    }
    return next;
}

void tsl_assign(size_t n, const double *gains, size_t *columns)
{
    g_autofree double *row_prices = tsl_matrix_new(n, 1);
    g_autofree Column *search = g_new0(Column, n + 1);

    for (size_t c = 0; c < n; c++)
        search[c].row = SIZE_MAX;
    for (size_t row = 0; row < n; row++) {
        size_t at = n;
        search[n].row = row;
        for (size_t c = 0; c <= n; c++) {
            search[c].slack = HUGE_VAL;
            search[c].is_reached = false;
        }
        while (search[at].row != SIZE_MAX)
            at = extend_search(n, gains, row_prices, search, at);
        for (; at != n; at = search[at].previous)
            search[at].row = search[search[at].previous].row;
    }
    for (size_t c = 0; c < n; c++)
        columns[search[c].row] = c;
}

void tsl_match_columns(size_t n_rows, size_t n, const double *a, const double *b, double *cosines,
                       size_t *matches)
{
    g_autofree double *squares = tsl_matrix_new(2, n);

    for (size_t i = 0; i < n_rows * n; i++) {
        squares[i % n] += a[i] * a[i];
        squares[n + i % n] += b[i] * b[i];
    }
    tsl_matrix_multiply(TSL_ATB, n, n_rows, n, a, b, cosines);
    for (size_t i = 0; i < n * n; i++)
        cosines[i] /= fmax(sqrt(squares[i / n] * squares[n + i % n]), 1e-300);
    tsl_assign(n, cosines, matches);
}
