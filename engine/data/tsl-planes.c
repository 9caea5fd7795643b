#include "data/tsl-planes.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

#define IMAGE_TILE_SIDE ((size_t)48)
#define SIGNAL_TILE_LENGTH ((size_t)4096)

/* Steps of these shares along two axes fall evenly over a rectangle. */
#define DOWN_STEP 0.7548776662
#define ACROSS_STEP 0.5698402910

TslPlanes *tsl_planes_new(TslGrid grid, size_t n_planes)
{
    TslPlanes *planes = g_atomic_rc_box_new0(TslPlanes);

    planes->grid = grid;
    planes->tile = tsl_grid_slice(grid);
    planes->n_planes = n_planes;
    planes->n_observed = tsl_grid_sites(grid);
    /* An odd multiple, so that the planes do not compete for the same cache sets. */
    planes->stride = (tsl_divide_up(planes->n_observed, TSL_PADDING) | 1) * TSL_PADDING;
    planes->values = tsl_buffer_new(n_planes * planes->stride, sizeof(float));
    return planes;
}

void tsl_planes_read(const TslPlanes *planes, size_t index, float *values)
{
    for (size_t site = 0; site < tsl_grid_sites(planes->grid); site++)
        values[site] = tsl_planes_observes(planes, site) ? tsl_plane(planes, index)[site] : NAN;
}

TslPlanes *tsl_planes_ref(TslPlanes *planes)
{
    return g_atomic_rc_box_acquire(planes);
}

static void planes_clear(gpointer data)
{
    TslPlanes *planes = data;

    tsl_buffer_free(planes->values);
    g_free(planes->missing);
}

void tsl_planes_unref(TslPlanes *planes)
{
    g_atomic_rc_box_release_full(planes, planes_clear);
}

size_t tsl_count_spans(TslGrid grid)
{
    return tsl_divide_up(tsl_grid_sites(grid), TSL_SPAN_LENGTH);
}

size_t tsl_span_length(TslGrid grid, size_t span)
{
    const size_t padded = tsl_round_up(tsl_grid_sites(grid), TSL_PADDING);

    return MIN(TSL_SPAN_LENGTH, padded - span * TSL_SPAN_LENGTH);
}

TslPlaneView tsl_planes_view(const TslPlanes *planes, size_t n_planes, size_t span)
{
    return (TslPlaneView){planes->values + span * TSL_SPAN_LENGTH, n_planes, planes->stride};
}

void tsl_planes_take_missing(TslPlanes *planes, uint8_t *missing)
{
    const size_t n_sites = tsl_grid_sites(planes->grid);

    planes->missing = missing;
    for (size_t site = 0; missing && site < n_sites; site++) {
        if (!missing[site])
            continue;
        planes->n_observed--;
        for (size_t p = 0; p < planes->n_planes; p++)
            tsl_plane(planes, p)[site] = 0;
    }
}

TslPlanes *tsl_planes_new_like(const TslPlanes *like, size_t n_planes)
{
    TslPlanes *planes = tsl_planes_new(like->grid, n_planes);

    planes->missing = g_memdup2(like->missing, tsl_grid_sites(like->grid));
    planes->n_observed = like->n_observed;
    return planes;
}

typedef struct {
    const TslPlanes *input;
    size_t n_inputs;
    const float *matrix;
    TslPlanes *output;
} Product;

static void moments_task(const void *data, size_t span, G_GNUC_UNUSED void *scratch, double *totals)
{
    const Product *product = data;
    const TslPlaneView view = tsl_planes_view(product->input, product->n_inputs, span);

    tsl_kernels()->correlate(view, view, tsl_span_length(product->input->grid, span), totals);
}

void tsl_planes_moments(const TslPlanes *planes, size_t n, double *moments)
{
    const Product product = {.input = planes, .n_inputs = n};

    memset(moments, 0, n * n * sizeof *moments);
    tsl_parallel_run(
        &(TslTasks){moments_task, &product, tsl_count_spans(planes->grid), .n_totals = n * n},
        moments);
    for (size_t i = 0; i < n * n; i++)
        moments[i] /= (double)MAX(planes->n_observed, 1);
}

void tsl_planes_transform_into(const TslPlanes *planes, size_t n_columns, const double *matrix,
                               TslPlanes *output, GCancellable *cancellable)
{
    g_autofree float *floats = tsl_matrix_to_floats(output->n_planes * n_columns, matrix);
    const size_t n_spans = tsl_count_spans(planes->grid);

#pragma omp parallel for schedule(dynamic, 2) if (n_spans * n_columns > 32)
    for (size_t span = 0; span < n_spans; span++)
        if (!tsl_must_stop(cancellable))
            tsl_kernels()->transform(floats, output->n_planes,
                                     tsl_planes_view(planes, n_columns, span),
                                     tsl_span_length(planes->grid, span),
                                     output->values + span * TSL_SPAN_LENGTH, output->stride);
}

TslPlanes *tsl_planes_transform(const TslPlanes *planes, size_t n_rows, size_t n_columns,
                                const double *matrix)
{
    TslPlanes *output = tsl_planes_new_like(planes, n_rows);

    tsl_planes_transform_into(planes, n_columns, matrix, output, NULL);
    return output;
}

/* Where position `at` of a sample lies on an axis of `length`, when the sample's `size` positions
 * are evenly spread tiles. Each lies in the middle of its room, moved round by `shift` rooms. */
static size_t sampled_position(size_t at, size_t size, size_t length, size_t tile, double shift)
{
    const size_t n_tiles = tsl_divide_up(size, tile);
    const size_t n_before = at / tile;

    return at + (size_t)((double)(length - size) * ((double)n_before + fmod(0.5 + shift, 1)) /
                         (double)n_tiles);
}

/* A stack gives a piece of each of several slices, which are no neighbours. */
static TslGrid choose_sample_grid(TslGrid whole, size_t max_sites)
{
    const TslGrid slice = tsl_grid_slice(whole);
    const size_t n_fitting =
        max_sites / MIN(tsl_grid_sites(slice), IMAGE_TILE_SIDE * IMAGE_TILE_SIDE);
    const size_t n_slices = CLAMP(n_fitting, 1, tsl_grid_count_slices(whole));
    const size_t n_pixels = max_sites / n_slices;
    const size_t height =
        MIN(slice.height, MAX((size_t)sqrt((double)n_pixels), n_pixels / slice.width));

    return tsl_grid_stack((TslGrid){whole.kind, height, MIN(slice.width, n_pixels / height)}, 1,
                          n_slices);
}

TslPlanes *tsl_planes_sample(TslPlanes *planes, size_t max_sites)
{
    if (tsl_grid_sites(planes->grid) <= max_sites)
        return tsl_planes_ref(planes);

    const TslGrid whole = tsl_grid_slice(planes->grid);
    const TslGrid grid = choose_sample_grid(planes->grid, max_sites);
    const TslGrid slice = tsl_grid_slice(grid);
    const size_t tile = whole.height > 1 ? IMAGE_TILE_SIDE : SIGNAL_TILE_LENGTH;
    TslPlanes *sample = tsl_planes_new(grid, planes->n_planes);
    uint8_t *missing = planes->missing ? g_new0(uint8_t, tsl_grid_sites(grid)) : NULL;

    sample->tile.height = slice.height < whole.height ? tile : slice.height;
    sample->tile.width = slice.width < whole.width ? tile : slice.width;
    for (size_t row = 0; row < grid.height; row++) {
        const size_t piece = row / slice.height;
        const size_t start = sampled_position(piece, tsl_grid_count_slices(grid),
                                              tsl_grid_count_slices(planes->grid), 1, 0) *
                                 tsl_grid_sites(whole) +
                             sampled_position(row % slice.height, slice.height, whole.height, tile,
                                              (double)piece * DOWN_STEP) *
                                 whole.width;

        for (size_t column = 0; column < grid.width; column += tile) {
            const size_t to = row * grid.width + column;
            const size_t from = start + sampled_position(column, grid.width, whole.width, tile,
                                                         (double)piece * ACROSS_STEP);
            const size_t count = MIN(tile, grid.width - column);

            for (size_t p = 0; p < planes->n_planes; p++)
                memcpy(tsl_plane(sample, p) + to, tsl_plane(planes, p) + from,
                       count * sizeof(float));
            if (missing)
                memcpy(missing + to, planes->missing + from, count);
        }
    }
    tsl_planes_take_missing(sample, missing);
    return sample;
}

TslPlanes *tsl_planes_halve(const TslPlanes *planes, GCancellable *cancellable)
{
    const TslGrid whole = tsl_grid_slice(planes->grid);
    const size_t height = whole.height / 2;
    const TslGrid grid = tsl_grid_resize(planes->grid, height, whole.width / 2);
    TslPlanes *half = tsl_planes_new(grid, planes->n_planes);
    uint8_t *missing = planes->missing ? g_new0(uint8_t, tsl_grid_sites(grid)) : NULL;

#pragma omp parallel for
    for (size_t row = 0; row < grid.height; row++) {
        const size_t first = (row / height * whole.height + row % height * 2) * whole.width;

        for (size_t i = 0; i < grid.width && tsl_goes_on(i, cancellable); i++) {
            const size_t upper = first + 2 * i;
            const size_t lower = upper + whole.width;
            const int count =
                tsl_planes_observes(planes, upper) + tsl_planes_observes(planes, upper + 1) +
                tsl_planes_observes(planes, lower) + tsl_planes_observes(planes, lower + 1);

            for (size_t p = 0; p < planes->n_planes; p++) {
                const float *from = tsl_plane(planes, p);

                tsl_plane(half, p)[row * grid.width + i] =
                    (from[upper] + from[upper + 1] + from[lower] + from[lower + 1]) /
                    (float)MAX(count, 1);
            }
            if (missing)
                missing[row * grid.width + i] = count == 0;
        }
    }
    tsl_planes_take_missing(half, missing);
    return half;
}

/* Averages each of `length` runs of `run` values with the runs up to `radius` before and after, in
 * each block of so many runs on the grid. */
static void average_runs(TslGrid grid, const float *from, size_t length, size_t run, size_t radius,
                         float *to)
{
    for (const float *end_of_all = from + tsl_grid_sites(grid); from < end_of_all;
         from += length * run, to += length * run) {
        for (size_t at = 0; at < length; at++) {
            const size_t first = at - MIN(at, radius);
            const size_t end = MIN(at + radius + 1, length);
            const float weight = 1 / (float)(end - first);

            for (size_t i = 0; i < run; i++) {
                float sum = 0;
                for (size_t other = first; other < end; other++)
                    sum += from[other * run + i];
                to[at * run + i] = weight * sum;
            }
        }
    }
}

TslPlanes *tsl_planes_smooth(const TslPlanes *planes, size_t radius)
{
    const TslGrid grid = planes->grid;
    const TslGrid slice = tsl_grid_slice(grid);
    TslPlanes *smooth = tsl_planes_new(grid, planes->n_planes);

#pragma omp parallel for schedule(dynamic)
    for (size_t p = 0; p < planes->n_planes; p++) {
        g_autofree float *along_rows = g_new0(float, tsl_grid_sites(grid));

        average_runs(grid, tsl_plane(planes, p), grid.width, 1, radius, along_rows);
        average_runs(grid, along_rows, slice.height, grid.width, radius, tsl_plane(smooth, p));
    }
    tsl_planes_take_missing(smooth, g_memdup2(planes->missing, tsl_grid_sites(grid)));
    return smooth;
}
