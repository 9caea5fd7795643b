#include "registration/tsl-blocks.h"

#include <float.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

#define SIDE 8
#define AREA ((size_t)SIDE * SIDE)

/* Derivatives are those of a Gaussian, which are as sharp between the pixels as on them. */
#define WIDTH 0.9
#define TAPS 8
#define BEFORE 3 /* of them, left of the pixel that a place lies after */
#define SPAN (SIDE + TAPS - 1)

/* No block fits better than to these shares of its own energy, and of the mean. */
#define OWN_FLOOR 0.01
#define MEAN_FLOOR 0.003

/* In a level's pixels. */
#define LONGEST_STEP 1.0
#define SETTLED 0.004

#define N_UNKNOWNS ((size_t)4)
#define LEAST_BLOCKS 12

/* Each has the part across and then the part down. */
typedef struct {
    float gradient[2 * AREA];
    float slopes[2][2 * AREA]; /* of that, across and down */
} Patch;

typedef struct {
    double complex point;           /* its middle, from the centre */
    Patch axes[TSL_MAX_REFERENCES]; /* the references' gradients, made orthonormal */
    bool is_whole;                  /* no reference lacks a value in it */
} Block;

struct TslBlocks {
    TslLevel level;
    size_t n_axes;
    size_t count;
    Block *blocks;
    Block **whole; /* `count` of them */
    double floor;  /* of a block's energy; 0 until the picture has been read */
};

typedef float Taps[3][TAPS];

/* For the value and its first two derivatives. */
static void make_taps(double fraction, Taps taps)
{
    float sums[3] = {0};

    for (int i = 0; i < TAPS; i++) {
        const float x = (float)((i - BEFORE - fraction) / WIDTH);

        sums[0] += taps[0][i] = expf(-x * x / 2);
        sums[1] += taps[1][i] = taps[0][i] * x / (float)WIDTH;
        sums[2] += taps[2][i] = taps[0][i] * (x * x - 1) / (float)(WIDTH * WIDTH);
    }
    for (int i = 0; i < TAPS; i++) {
        taps[0][i] /= sums[0];
        for (int order = 1; order < 3; order++)
            taps[order][i] = (taps[order][i] - sums[order] * taps[0][i]) / sums[0];
    }
}

static void filter_line(const float *taps, const float *from, size_t step, float *restrict to)
{
    float sums[SIDE] = {0};

    for (size_t tap = 0; tap < TAPS; tap++) {
#pragma omp simd
        for (size_t i = 0; i < SIDE; i++)
            sums[i] += taps[tap] * from[tap * step + i];
    }
    for (size_t i = 0; i < SIDE; i++)
        to[i] = sums[i];
}

static double dot(const float *a, const float *b)
{
    return tsl_dot(2 * AREA, a, b);
}

/* A block is small enough to be only shifted. False where it lacks a value. */
static bool read_patch(const TslLevel *level, TslWarp warp, double complex point, Patch *patch)
{
    const double complex middle = tsl_level_place(level, warp, point);
    const double last = (double)level->width - 1;
    const double x = (warp.is_mirrored ? last - creal(middle) : creal(middle)) - (SIDE - 1) / 2.0;
    const double y = cimag(middle) - (SIDE - 1) / 2.0;
    const double left = floor(x) - BEFORE;
    const double top = floor(y) - BEFORE;
    float rows[3][SPAN * SIDE];
    Taps across, down;

    if (!(left >= 0 && top >= 0 && left + SPAN <= last + 1 && top + SPAN <= (double)level->height))
        return false;
    make_taps(x - floor(x), across);
    make_taps(y - floor(y), down);
    for (size_t row = 0; row < SPAN; row++) {
        const float *line = level->values + ((size_t)top + row) * level->width;
        float mirrored[SPAN];

        for (size_t i = 0; warp.is_mirrored && i < SPAN; i++)
            mirrored[i] = line[level->width - 1 - (size_t)left - i];
        for (size_t order = 0; order < 3; order++)
            filter_line(across[order], warp.is_mirrored ? mirrored : line + (size_t)left, 1,
                        rows[order] + row * SIDE);
    }
    for (size_t at = 0; at < AREA; at += SIDE) {
        filter_line(down[0], rows[1] + at, SIDE, patch->gradient + at);
        filter_line(down[1], rows[0] + at, SIDE, patch->gradient + AREA + at);
        filter_line(down[0], rows[2] + at, SIDE, patch->slopes[0] + at);
        filter_line(down[1], rows[1] + at, SIDE, patch->slopes[0] + AREA + at);
        filter_line(down[2], rows[0] + at, SIDE, patch->slopes[1] + AREA + at);
    }
    for (size_t i = 0; i < AREA; i++)
        patch->slopes[1][i] = patch->slopes[0][AREA + i];
    return isfinite(dot(patch->gradient, patch->gradient));
}

static void blend(Patch *patch, float own, const Patch *other, float share)
{
    for (size_t i = 0; i < 2 * AREA; i++) {
        patch->gradient[i] = own * patch->gradient[i] + share * other->gradient[i];
        patch->slopes[0][i] = own * patch->slopes[0][i] + share * other->slopes[0][i];
        patch->slopes[1][i] = own * patch->slopes[1][i] + share * other->slopes[1][i];
    }
}

static bool read_references(const TslReferences *references, const TslLevel *levels, Block *block)
{
    for (size_t k = 0; k < references->count; k++) {
        Patch *axis = &block->axes[k];

        if (!read_patch(&levels[k], references->pictures[k]->warp, block->point, axis))
            return false;

        const double energy = dot(axis->gradient, axis->gradient);
        for (size_t l = 0; l < k; l++)
            blend(axis, 1, &block->axes[l], -(float)dot(axis->gradient, block->axes[l].gradient));

        const double rest = dot(axis->gradient, axis->gradient);
        blend(axis, rest > 1e-6 * energy + (double)FLT_MIN ? (float)(1 / sqrt(rest)) : 0, axis, 0);
    }
    return true;
}

TslBlocks *tsl_blocks_new(const TslReferences *references, TslPyramid *picture, size_t level,
                          double reach, size_t n_blocks)
{
    TslBlocks *blocks = g_new(TslBlocks, 1);
    TslLevel levels[TSL_MAX_REFERENCES];
    const TslLevel own = tsl_pyramid_level(picture, level);
    const double width = fmax(fmin((double)own.width - SPAN - 2, 2 * reach), 0);
    const double height = fmax(fmin((double)own.height - SPAN - 2, 2 * reach), 0);
    const double pitch = fmax(SIDE, fmax(sqrt(width * height / (double)n_blocks),
                                         fmax(width, height) / (double)n_blocks));
    const size_t n_columns = (size_t)(width / pitch) + 1;
    const size_t n_rows = (size_t)(height / pitch) + 1;

    *blocks = (TslBlocks){own, references->count,
                          .blocks = tsl_buffer_new(n_rows * n_columns, sizeof(Block)),
                          .whole = g_new(Block *, (n_rows * n_columns))};
    for (size_t k = 0; k < references->count; k++)
        levels[k] = tsl_pyramid_level(references->pictures[k], level);
#pragma omp parallel for schedule(dynamic)
    for (size_t row = 0; row < n_rows; row++) {
        for (size_t column = 0; column < n_columns; column++) {
            Block *block = &blocks->blocks[row * n_columns + column];

            block->point = pitch * tsl_point((double)column - (double)(n_columns - 1) / 2,
                                             (double)row - (double)(n_rows - 1) / 2);
            block->is_whole = read_references(references, levels, block);
        }
    }
    for (Block *block = blocks->blocks; block < blocks->blocks + n_rows * n_columns; block++)
        if (block->is_whole)
            blocks->whole[blocks->count++] = block;
    return blocks;
}

void tsl_blocks_free(TslBlocks *blocks)
{
    tsl_buffer_free(blocks->blocks);
    g_free(blocks->whole);
    g_free(blocks);
}

static void find_floor(TslBlocks *blocks, TslWarp warp)
{
    const size_t step = blocks->count / 64 + 1;
    double sum = 0;
    double count = 1;
    Patch patch;

    if (blocks->floor > 0)
        return;
    for (size_t i = 0; i < blocks->count; i += step) {
        if (read_patch(&blocks->level, warp, blocks->whole[i]->point, &patch)) {
            sum += dot(patch.gradient, patch.gradient);
            count++;
        }
    }
    blocks->floor = MEAN_FLOOR * sum / count + DBL_MIN;
}

typedef struct {
    Patch patch;
    double weights[TSL_MAX_REFERENCES];
    double energy, residual; /* with their floors */
} Regression;

static bool regress(const TslBlocks *blocks, const Block *block, TslWarp warp, Regression *fit)
{
    if (!read_patch(&blocks->level, warp, block->point, &fit->patch))
        return false;
    fit->energy = (1 + OWN_FLOOR) * dot(fit->patch.gradient, fit->patch.gradient) + blocks->floor;
    fit->residual = fit->energy;
    for (size_t k = 0; k < blocks->n_axes; k++) {
        fit->weights[k] = dot(fit->patch.gradient, block->axes[k].gradient);
        fit->residual -= fit->weights[k] * fit->weights[k];
    }
    return fit->residual > 0;
}

/* The residual is held against the slopes of the prediction, which do not share its noise. */
static void add_block(const TslBlocks *blocks, const Block *block, const Regression *fit,
                      bool is_mirrored, double *pull, double *curvature)
{
    const double sign = is_mirrored ? -1 : 1;
    const double x = sign * creal(block->point);
    const double y = cimag(block->point);
    /* How the patch moves, across and down, with the shift's two parts and the twist's. */
    const double moves[2][N_UNKNOWNS] = {{sign, 0, sign * x, -sign * y}, {0, 1, y, x}};
    Patch predicted = {{0}};

    for (size_t k = 0; k < blocks->n_axes; k++)
        blend(&predicted, 1, &block->axes[k], (float)fit->weights[k]);
    for (size_t a = 0; a < 2; a++) {
        const double error = dot(predicted.slopes[a], predicted.gradient) -
                             dot(predicted.slopes[a], fit->patch.gradient);

        for (size_t i = 0; i < N_UNKNOWNS; i++)
            pull[i] += moves[a][i] * error / fit->residual;
        for (size_t b = 0; b < 2; b++) {
            const double bend = dot(predicted.slopes[a], predicted.slopes[b]) / fit->residual;

            for (size_t i = 0; i < N_UNKNOWNS * N_UNKNOWNS; i++)
                curvature[i] += moves[a][i / N_UNKNOWNS] * moves[b][i % N_UNKNOWNS] * bend;
        }
    }
}

typedef struct {
    const TslBlocks *blocks;
    TslWarp warp, rival;
} Trial;

/* Totals: the pull, then the curvature. */
static void pull_task(const void *data, size_t index, G_GNUC_UNUSED void *scratch, double *totals)
{
    const Trial *trial = data;
    const Block *block = trial->blocks->whole[index];
    Regression fit;

    if (regress(trial->blocks, block, trial->warp, &fit))
        add_block(trial->blocks, block, &fit, trial->warp.is_mirrored, totals, totals + N_UNKNOWNS);
}

TslWarp tsl_blocks_refine(TslBlocks *blocks, TslWarp warp, size_t n_steps)
{
    const double radius = blocks->count > 0 ? cabs(blocks->whole[0]->point) : 0;

    find_floor(blocks, warp);
    for (size_t step = 0; step < n_steps && blocks->count >= LEAST_BLOCKS; step++) {
        double move[N_UNKNOWNS * (1 + N_UNKNOWNS)] = {0};
        double *curvature = move + N_UNKNOWNS;

        tsl_parallel_run(&(TslTasks){pull_task, &(Trial){blocks, warp}, blocks->count,
                                     .n_totals = G_N_ELEMENTS(move)},
                         move);
        if (!tsl_matrix_cholesky(N_UNKNOWNS, curvature, &(double){0}))
            break;
        tsl_matrix_cholesky_solve(N_UNKNOWNS, curvature, move);

        const double length = hypot(move[0], move[1]) + radius * hypot(move[2], move[3]);
        const double share = fmin(1, LONGEST_STEP / length);
        if (!isfinite(length))
            break;
        warp.shift += share * blocks->level.pitch * tsl_point(move[0], move[1]);
        warp.twist += share * tsl_point(move[2], move[3]);
        if (length < SETTLED)
            break;
    }
    return warp;
}

enum {
    COUNT,
    SUM,
    SQUARES,
    N_MOMENTS
};

static void gain_task(const void *data, size_t index, G_GNUC_UNUSED void *scratch, double *totals)
{
    const Trial *trial = data;
    const Block *block = trial->blocks->whole[index];
    Regression ours, theirs;

    if (!regress(trial->blocks, block, trial->warp, &ours) ||
        !regress(trial->blocks, block, trial->rival, &theirs))
        return;

    const double gain = log(ours.energy / ours.residual * theirs.residual / theirs.energy);
    totals[COUNT]++;
    totals[SUM] += gain;
    totals[SQUARES] += gain * gain;
}

double tsl_blocks_compare(TslBlocks *blocks, TslWarp warp, TslWarp rival)
{
    double gains[N_MOMENTS] = {0};

    find_floor(blocks, warp);
    tsl_parallel_run(
        &(TslTasks){gain_task, &(Trial){blocks, warp, rival}, blocks->count, .n_totals = N_MOMENTS},
        gains);
    return gains[COUNT] < LEAST_BLOCKS
               ? 0
               : gains[SUM] /
                     sqrt(fmax(gains[SQUARES] - gains[SUM] * gains[SUM] / gains[COUNT], DBL_MIN));
}
