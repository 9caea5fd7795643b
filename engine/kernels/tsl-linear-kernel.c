/* Thin matrix products over planes, and FastICA's nonlinearity. */
#include "kernels/tsl-kernel-table.h"
#include "kernels/tsl-vector.h"

/* Rows that are worked on together; ROWS x TILE sums must fit in the registers. A block that runs
 * past the last row repeats it. */
#define ROWS (LANES == 16 ? (size_t)4 : (size_t)2)

/* The same for sums of products, where the columns come from the second-level cache. */
#define BLOCK_ROWS ((size_t)4)
#define BLOCK_COLUMNS (LANES == 16 ? (size_t)4 : (size_t)3)

/* So many spans stay in that cache. */
#define CACHED_PLANES ((size_t)48)

void TSL_KERNEL(transform)(const float *matrix, size_t n_rows, TslPlaneView input, size_t length,
                           float *output, size_t output_stride)
{
    for (size_t at = 0; at < length; at += TILE * LANES) {
        for (size_t first = 0; first < n_rows; first += ROWS) {
            Floats sums[ROWS][TILE] = {{{0}}};
            size_t rows[ROWS];
            for (size_t r = 0; r < ROWS; r++)
                rows[r] = MIN(first + r, n_rows - 1);
            for (size_t p = 0; p < input.n_planes; p++)
                for (size_t r = 0; r < ROWS; r++)
                    for (size_t u = 0; u < TILE; u++)
                        sums[r][u] += matrix[rows[r] * input.n_planes + p] *
                                      load(input.values + p * input.stride + at + u * LANES);
            for (size_t r = 0; r < ROWS; r++)
                for (size_t u = 0; u < TILE; u++)
                    store(output + rows[r] * output_stride + at + u * LANES, sums[r][u]);
        }
    }
}

static inline const float *plane(TslPlaneView view, size_t index)
{
    return view.values + MIN(index, view.n_planes - 1) * view.stride;
}

/* Under `mirrors`, what lies above the diagonal is taken from below it. */
static inline void correlate_block(TslPlaneView left, TslPlaneView right, size_t row, size_t column,
                                   size_t length, bool mirrors, double *sums)
{
    Floats block[BLOCK_ROWS][BLOCK_COLUMNS] = {{{0}}};

    for (size_t at = 0; at < length; at += LANES)
        for (size_t r = 0; r < BLOCK_ROWS; r++)
            for (size_t u = 0; u < BLOCK_COLUMNS; u++)
                block[r][u] +=
                    load(plane(left, row + r) + at) * load(plane(right, column + u) + at);
    for (size_t r = 0; r < BLOCK_ROWS; r++) {
        for (size_t u = 0; u < BLOCK_COLUMNS; u++) {
            if (row + r >= left.n_planes || column + u >= (mirrors ? row + r + 1 : right.n_planes))
                continue;

            const double sum = sum_lanes(block[r][u]);
            sums[(row + r) * right.n_planes + column + u] += sum;
            if (mirrors && column + u < row + r)
                sums[(column + u) * right.n_planes + row + r] += sum;
        }
    }
}

void TSL_KERNEL(correlate)(TslPlaneView left, TslPlaneView right, size_t length, double *sums)
{
    const bool mirrors = left.values == right.values && left.n_planes == right.n_planes &&
                         left.stride == right.stride;

    for (size_t first = 0; first < right.n_planes; first += CACHED_PLANES)
        for (size_t row = mirrors ? first : 0; row < left.n_planes; row += BLOCK_ROWS)
            for (size_t column = first; column < MIN(first + CACHED_PLANES, right.n_planes) &&
                                        !(mirrors && column >= row + BLOCK_ROWS);
                 column += BLOCK_COLUMNS)
                correlate_block(left, right, row, column, length, mirrors, sums);
}

/* The product of two floats is exact in a double. */
static inline void square_block(TslPlaneView view, size_t row, size_t column, size_t length,
                                double *sums)
{
    Doubles block[BLOCK_ROWS][BLOCK_COLUMNS] = {{{0}}};

    for (size_t at = 0; at < length; at += DOUBLE_LANES)
        for (size_t r = 0; r < BLOCK_ROWS; r++)
            for (size_t u = 0; u < BLOCK_COLUMNS; u++)
                block[r][u] += load_doubles(plane(view, row + r) + at) *
                               load_doubles(plane(view, column + u) + at);
    for (size_t r = 0; r < BLOCK_ROWS && row + r < view.n_planes; r++)
        for (size_t u = 0; u < BLOCK_COLUMNS && column + u <= row + r; u++)
            sums[(row + r) * view.n_planes + column + u] += sum_doubles(block[r][u]);
}

void TSL_KERNEL(square_exactly)(TslPlaneView view, size_t length, double *sums)
{
    for (size_t first = 0; first < view.n_planes; first += CACHED_PLANES)
        for (size_t row = first; row < view.n_planes; row += BLOCK_ROWS)
            for (size_t column = first; column < MIN(first + CACHED_PLANES, row + BLOCK_ROWS);
                 column += BLOCK_COLUMNS)
                square_block(view, row, column, length, sums);
}

void TSL_KERNEL(squash)(float *values, size_t length, double *slope, double *contrast)
{
    Floats slopes = {0};
    Floats contrasts = {0};

    for (size_t at = 0; at < length; at += TILE * LANES) {
        Floats product = splat(1);
        for (size_t u = 0; u < TILE; u++) {
            const Floats value = load(values + at + u * LANES);
            const Floats decay = exponential(-2 * magnitude(value));
            const Floats size = (1 - decay) / (1 + decay);
            store(values + at + u * LANES, choose(value < 0, -size, size));
            slopes += 1 - size * size;
            contrasts += magnitude(value);
            product *= (1 + decay) / 2;
        }
        contrasts += logarithm(product);
    }
    *slope += sum_lanes(slopes);
    *contrast += sum_lanes(contrasts);
}

void TSL_KERNEL(sum_powers)(const float *a, const float *b, size_t length, double *third,
                            double *fourth)
{
    Floats cubes[4] = {{0}};
    Floats quartics[5] = {{0}};

    for (size_t at = 0; at < length; at += LANES) {
        const Floats x = load(a + at);
        const Floats y = load(b + at);
        const Floats xx = x * x;
        const Floats xy = x * y;
        const Floats yy = y * y;

        cubes[0] += xx * x;
        cubes[1] += xx * y;
        cubes[2] += yy * x;
        cubes[3] += yy * y;
        quartics[0] += xx * xx;
        quartics[1] += xx * xy;
        quartics[2] += xx * yy;
        quartics[3] += xy * yy;
        quartics[4] += yy * yy;
    }
    for (size_t k = 0; k < 4; k++)
        third[k] = sum_lanes(cubes[k]);
    for (size_t k = 0; k < 5; k++)
        fourth[k] = sum_lanes(quartics[k]);
}

void TSL_KERNEL(turn)(float *a, float *b, size_t length, float cosine, float sine)
{
    for (size_t at = 0; at < length; at += LANES) {
        const Floats x = load(a + at);
        const Floats y = load(b + at);

        store(a + at, cosine * x + sine * y);
        store(b + at, cosine * y - sine * x);
    }
}
