#include "observation/tsl-spline.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

/* The penalty on a squared difference of coefficients, against a mean coefficient's sites. */
#define STIFFNESS 1e-6

#define ORDER ((size_t)4)

typedef struct {
    size_t length;      /* in sites */
    size_t n_intervals; /* 0 for a constant */
    size_t n_coefficients, n_active;
} Axis;

/* The basis functions that are not zero at one place. */
typedef struct {
    size_t first;
    double weights[ORDER];
} Basis;

typedef struct {
    Axis down, across;
    double *coefficients; /* row by row */
} Spline;

static void sum_run(const float *values, size_t length, double *sum, double *count)
{
    double total = 0;

#pragma omp simd reduction(+ : total) simdlen(8)
    for (size_t i = 0; i < length; i++)
        total += (double)values[i];
    if (!isnan(total)) {
        *sum += total;
        *count += (double)length;
        return;
    }
    for (size_t i = 0; i < length; i++) {
        *sum += isnan(values[i]) ? 0 : (double)values[i];
        *count += !isnan(values[i]);
    }
}

TslBlocks tsl_blocks_of(const float *values, TslGrid grid, size_t side)
{
    const size_t n_rows = tsl_divide_up(grid.height, side);
    const size_t n_columns = tsl_divide_up(grid.width, side);
    const TslBlocks blocks = {grid,
                              side,
                              n_rows,
                              n_columns,
                              tsl_matrix_new(n_rows, n_columns),
                              tsl_matrix_new(n_rows, n_columns)};

    for (size_t row = 0; row < grid.height; row++)
        for (size_t left = 0, block = row / side * n_columns; left < grid.width;
             left += side, block++)
            sum_run(values + row * grid.width + left, MIN(side, grid.width - left),
                    &blocks.means[block], &blocks.counts[block]);
    for (size_t block = 0; block < n_rows * n_columns; block++)
        blocks.means[block] /= fmax(blocks.counts[block], 1);
    return blocks;
}

void tsl_blocks_clear(TslBlocks *blocks)
{
    g_clear_pointer(&blocks->means, g_free);
    g_clear_pointer(&blocks->counts, g_free);
}

/* Too few blocks would leave a cubic loose between them. */
static Axis make_axis(size_t length, size_t n_blocks, size_t span)
{
    if (span == 0 || n_blocks < 2 * ORDER)
        return (Axis){length, 0, 1, 1};

    const size_t n_intervals = tsl_divide_up(length, span);
    return (Axis){length, n_intervals, n_intervals + ORDER - 1, ORDER};
}

/* Site i covers the positions from i to i + 1. */
static inline Basis basis_at(Axis axis, double position)
{
    if (axis.n_intervals == 0)
        return (Basis){0, {1}};

    const double place = position * (double)axis.n_intervals / (double)axis.length;
    const size_t first = MIN((size_t)place, axis.n_intervals - 1);
    const double t = place - (double)first;
    const double s = 1 - t;
    const double sixth = 1.0 / 6;

    return (Basis){first,
                   {s * s * s * sixth, (4 - 3 * t * t * (1 + s)) * sixth,
                    (4 - 3 * s * s * (1 + t)) * sixth, t * t * t * sixth}};
}

static Basis basis_of_block(Axis axis, size_t side, size_t index)
{
    return basis_at(axis, (double)(index * side + MIN((index + 1) * side, axis.length)) / 2);
}

/* The coefficients that count at a block, rising, with their weights. Returns how many. */
static size_t list_terms(const Spline *spline, const TslBlocks *blocks, size_t block,
                         size_t *indexes, double *weights)
{
    const Basis down = basis_of_block(spline->down, blocks->side, block / blocks->n_columns);
    const Basis across = basis_of_block(spline->across, blocks->side, block % blocks->n_columns);
    size_t count = 0;

    for (size_t a = 0; a < spline->down.n_active; a++) {
        for (size_t b = 0; b < spline->across.n_active; b++) {
            indexes[count] = (down.first + a) * spline->across.n_coefficients + across.first + b;
            weights[count++] = down.weights[a] * across.weights[b];
        }
    }
    return count;
}

static void tie(double *band, size_t width, size_t index, size_t step, double stiffness)
{
    band[index * width] += stiffness;
    band[(index + step) * width] += stiffness;
    band[index * width + step] -= stiffness;
}

/* Row i of `band` holds the normal matrix from its diagonal on. */
static void solve(Spline *spline, const TslBlocks *blocks)
{
    const size_t n_across = spline->across.n_coefficients;
    const size_t n = spline->down.n_coefficients * n_across;
    const size_t width = (spline->down.n_active - 1) * n_across + spline->across.n_active;
    const double stiffness = STIFFNESS * (double)tsl_grid_sites(blocks->grid) / (double)n;
    g_autofree double *band = tsl_matrix_new(n, width);
    gsl_matrix_view matrix = gsl_matrix_view_array(band, n, width);
    gsl_vector_view vector = gsl_vector_view_array(spline->coefficients, n);

    for (size_t block = 0; block < blocks->n_rows * blocks->n_columns; block++) {
        size_t indexes[ORDER * ORDER];
        double weights[ORDER * ORDER];
        const size_t n_terms = list_terms(spline, blocks, block, indexes, weights);

        for (size_t a = 0; a < n_terms; a++) {
            const double weight = blocks->counts[block] * weights[a];

            spline->coefficients[indexes[a]] += weight * blocks->means[block];
            for (size_t b = a; b < n_terms; b++)
                band[indexes[a] * (width - 1) + indexes[b]] += weight * weights[b];
        }
    }
    for (size_t i = 0; i < n; i++) {
        /* With no value at all, the spline is zero. */
        band[i * width] += stiffness * 1e-9;
        if ((i + 1) % n_across > 0)
            tie(band, width, i, 1, stiffness);
        if (i + n_across < n)
            tie(band, width, i, n_across, stiffness);
    }
    if (gsl_linalg_cholesky_band_decomp(&matrix.matrix) != GSL_SUCCESS ||
        gsl_linalg_cholesky_band_svx(&matrix.matrix, &vector.vector) != GSL_SUCCESS)
        gsl_vector_set_zero(&vector.vector);
}

static double measure_misfit(const Spline *spline, const TslBlocks *blocks)
{
    double misfit = 0;

    for (size_t block = 0; block < blocks->n_rows * blocks->n_columns; block++) {
        size_t indexes[ORDER * ORDER];
        double weights[ORDER * ORDER];
        const size_t n_terms = list_terms(spline, blocks, block, indexes, weights);
        double error = blocks->means[block];

        for (size_t a = 0; a < n_terms; a++)
            error -= weights[a] * spline->coefficients[indexes[a]];
        misfit += blocks->counts[block] * error * error;
    }
    return misfit;
}

static void draw(const Spline *spline, float *plane)
{
    const Axis across = spline->across;
    g_autofree double *line = tsl_matrix_new(across.n_coefficients + ORDER, 1);

    for (size_t row = 0; row < spline->down.length; row++) {
        const Basis down = basis_at(spline->down, (double)row + 0.5);

        tsl_matrix_multiply(TSL_AB, 1, spline->down.n_active, across.n_coefficients, down.weights,
                            spline->coefficients + down.first * across.n_coefficients, line);
        for (size_t column = 0; column < across.length; column++) {
            const Basis basis = basis_at(across, (double)column + 0.5);
            double value = 0;

            for (size_t b = 0; b < ORDER; b++)
                value += basis.weights[b] * line[basis.first + b];
            *plane++ = (float)value;
        }
    }
}

double tsl_spline_fit(const TslBlocks *blocks, size_t span, float *plane)
{
    const Axis down = make_axis(blocks->grid.height, blocks->n_rows, span);
    const Axis across = make_axis(blocks->grid.width, blocks->n_columns, span);
    g_autofree double *coefficients = tsl_matrix_new(down.n_coefficients, across.n_coefficients);
    Spline spline = {down, across, coefficients};

    solve(&spline, blocks);
    if (plane)
        draw(&spline, plane);
    return measure_misfit(&spline, blocks);
}
