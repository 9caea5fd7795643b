/* A truncated singular value decomposition of each stretch, by subspace iteration. */
#include "priors/tsl-low-rank-spectrogram.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

/* Some six seconds. With more patterns, each would begin to describe single frames. */
#define MOST_COLUMNS ((size_t)192)
#define COLUMNS_FOR_PATTERN ((size_t)15)
#define MOST_PATTERNS (MOST_COLUMNS / COLUMNS_FOR_PATTERN + 1)
#define ROUNDS 3

/* When each pattern is active. */
typedef struct {
    size_t n_patterns, n_columns;
    float courses[MOST_PATTERNS][MOST_COLUMNS];
} Basis;

static void add_scaled(size_t length, float scale, const float *restrict from, float *restrict to)
{
    for (size_t i = 0; i < length; i++)
        to[i] += scale * from[i];
}

static void orthonormalise(Basis *basis)
{
    const size_t n = basis->n_columns;

    for (size_t k = 0; k < basis->n_patterns; k++) {
        float *course = basis->courses[k];
        /* Twice, since what the first pass leaves may be mere rounding. */
        for (int pass = 0; pass < 2; pass++) {
            for (size_t l = 0; l < k; l++)
                add_scaled(n, -(float)tsl_dot(n, course, basis->courses[l]), basis->courses[l],
                           course);
            const float length = sqrtf((float)tsl_dot(n, course, course));
            const float scale = length > (pass ? 0.5F : 0) ? 1 / length : 0;
            for (size_t i = 0; i < n; i++)
                course[i] *= scale;
        }
    }
}

static void fit_stretch(TslGrid grid, size_t row_step, size_t n, const float *values, float *fitted)
{
    Basis basis = {tsl_divide_up(n, COLUMNS_FOR_PATTERN), n, {{0}}};

    for (size_t k = 0; k < basis.n_patterns; k++)
        for (size_t i = 0; i < n; i++)
            basis.courses[k][i] = (float)cos(G_PI * (double)k * ((double)i + 0.5) / (double)n);
    for (int round = 0; round < ROUNDS; round++) {
        Basis next = {basis.n_patterns, n, {{0}}};
        for (size_t at = 0; at < tsl_grid_sites(grid); at += row_step * grid.width)
            for (size_t k = 0; k < basis.n_patterns; k++)
                add_scaled(n, (float)tsl_dot(n, values + at, basis.courses[k]), values + at,
                           next.courses[k]);
        orthonormalise(&next);
        basis = next;
    }
    for (size_t row = 0; row < grid.height; row++) {
        float *line = fitted + row * grid.width;
        if (row % row_step > 0) {
            memcpy(line, line - grid.width, n * sizeof *line);
            continue;
        }
        for (size_t k = 0; k < basis.n_patterns; k++)
            add_scaled(n, (float)tsl_dot(n, values + row * grid.width, basis.courses[k]),
                       basis.courses[k], line);
        for (size_t i = 0; i < n; i++)
            line[i] = MAX(line[i], 0);
    }
}

float *tsl_low_rank_spectrogram(TslGrid grid, size_t row_step, const float *values,
                                GCancellable *cancellable)
{
    const size_t n_stretches = tsl_divide_up(grid.width, MOST_COLUMNS);
    float *fitted = g_new0(float, tsl_grid_sites(grid));

    for (size_t stretch = 0; stretch < n_stretches && !tsl_must_stop(cancellable); stretch++) {
        const size_t first = stretch * grid.width / n_stretches;
        const size_t end = (stretch + 1) * grid.width / n_stretches;
        fit_stretch(grid, row_step, end - first, values + first, fitted + first);
    }
    return fitted;
}
