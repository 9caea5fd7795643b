#include "rebuild/tsl-strokes.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "data/tsl-line-filter.h"
#include "data/tsl-otsu.h"

/* A stroke ends at this share of the depth of its contour, which lies on its steepest part. */
#define EDGE_DEPTH 0.8F

/* Far from any contour the page's mean one stands in, with this weight against a near one's. */
#define FAR_WEIGHT 0.002F

/* The rim of a blot of ink is steeper than the least of the contours by this factor. */
#define LEAST_STEEPNESS 1.1

/* The least of the contours is at most this share of their mean slope. */
#define MOST_PARTING 0.65

/* Ink is this many of the paper's deviations deep somewhere, and this many on average, so that a
 * blank page stays blank. */
#define LEAST_DEPTH 6.0F
#define LEAST_MEAN_DEPTH 2.0
#define N_SAMPLED ((size_t)4093)

/* Strokes of this width and more are looked at one octave coarser. */
#define BROAD_STROKE ((size_t)13)

/* The states of a pixel in `is_ink` while the blots are sorted. */
enum {
    BLANK,
    INK,
    UNSORTED,
    REJECTED
};

typedef struct {
    const TslPage *page;
    float *smooth, *slopes;
    float *weights;    /* the slope on the ridges of the slopes, and later its square on contours */
    float least_slope; /* of a contour */
    float grain;       /* the paper's deviation */
    size_t octaves;    /* of the blur that slopes are measured through */
} Tracer;

/* From the lighter side of the paper's shades, which no ink reaches. */
static float measure_grain(const TslPage *page)
{
    const size_t n_sites = tsl_grid_sites(page->grid);
    const size_t count = MIN(N_SAMPLED, n_sites);
    float sample[N_SAMPLED];

    for (size_t i = 0; i < count; i++)
        sample[i] = page->depths[i * n_sites / count];

    /* These quantiles of a Gaussian are 1.2 deviations apart. */
    const float lightest = gsl_stats_float_select(sample, 1, count, count / 14);
    return (gsl_stats_float_select(sample, 1, count, count * 2 / 5) - lightest) / 1.2F;
}

static void find_slopes(const Tracer *tracer)
{
    const TslGrid grid = tracer->page->grid;
    const size_t width = grid.width;
    const float *smooth = tracer->smooth;

#pragma omp parallel for
    for (size_t row = 1; row < grid.height - 1; row++) {
        for (size_t site = row * width + 1; site < (row + 1) * width - 1; site++) {
            const float across = smooth[site + 1] - smooth[site - 1];
            const float down = smooth[site + width] - smooth[site - width];

            tracer->slopes[site] = sqrtf(across * across + down * down);
        }
    }
}

static bool is_on_ridge(const Tracer *tracer, size_t site)
{
    const size_t width = tracer->page->grid.width;
    const float *smooth = tracer->smooth;
    const size_t step = fabsf(smooth[site + 1] - smooth[site - 1]) >
                                fabsf(smooth[site + width] - smooth[site - width])
                            ? 1
                            : width;

    return tracer->slopes[site] >= tracer->slopes[site - step] &&
           tracer->slopes[site] > tracer->slopes[site + step];
}

static bool touches_mark(const TslPage *page, size_t site)
{
    const size_t width = page->grid.width;
    bool touches = false;

    for (const uint8_t *line = page->labels + site - width; line <= page->labels + site + width;
         line += width)
        touches |= line[-1] != page->paper_label || line[0] != page->paper_label ||
                   line[1] != page->paper_label;
    return touches;
}

/* Ridges of the slope that touch anything but paper; Otsu's threshold picks the contours. */
static void find_ridges(Tracer *tracer)
{
    const TslGrid grid = tracer->page->grid;
    g_autoptr(GArray) heights = g_array_new(FALSE, FALSE, sizeof(float));

#pragma omp parallel for
    for (size_t row = 1; row < grid.height - 1; row++)
        for (size_t site = row * grid.width + 1; site < (row + 1) * grid.width - 1; site++)
            if (touches_mark(tracer->page, site) && is_on_ridge(tracer, site))
                tracer->weights[site] = tracer->slopes[site];
    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        if (tracer->weights[site] > 0)
            g_array_append_val(heights, tracer->weights[site]);

    const float *values = (const float *)(void *)heights->data;
    tracer->least_slope = tsl_otsu_threshold(values, heights->len);

    /* On a page without grain or ghost every ridge is the ink's, and they are not to be parted. */
    double sums[2] = {0}, counts[2] = {0};
    for (size_t i = 0; i < heights->len; i++) {
        sums[values[i] >= tracer->least_slope] += (double)values[i];
        counts[values[i] >= tracer->least_slope]++;
    }
    tracer->least_slope =
        fminf(tracer->least_slope, (float)(MOST_PARTING * sums[true] / counts[true]));
}

/* Marks the pixels that are deeper than the contours around them. It uses up `smooth`. */
static void mark_strokes(const Tracer *tracer, uint8_t *is_ink)
{
    const TslPage *page = tracer->page;
    const size_t n_sites = tsl_grid_sites(page->grid);
    const TslLineFilter blur = tsl_line_filter_blur(tracer->octaves + 1);
    double depth = 0;
    double count = 0;
    double steepness = 0;

    for (size_t site = 0; site < n_sites; site++) {
        const float slope = tracer->weights[site] / tracer->least_slope;
        const bool is_contour = slope >= 1;

        if (is_contour) {
            depth += (double)tracer->smooth[site];
            steepness += (double)slope;
            count++;
        }
        tracer->weights[site] = is_contour ? slope * slope : 0;
        tracer->smooth[site] *= tracer->weights[site];
    }
    tsl_line_filter_run(&blur, page->grid, tracer->weights);
    tsl_line_filter_run(&blur, page->grid, tracer->smooth);

    const float far_weight = FAR_WEIGHT * (float)pow(steepness / count, 2);
    const float far_depth = far_weight * (float)(depth / count);
#pragma omp parallel for
    for (size_t site = 0; site < n_sites; site++)
        is_ink[site] = page->labels[site] != page->paper_label &&
                               page->depths[site] * (tracer->weights[site] + far_weight) >
                                   EDGE_DEPTH * tracer->smooth[site] + far_depth
                           ? UNSORTED
                           : BLANK;
}

/* Takes the blot at `start`, with its diagonal neighbours, for ink if it holds some of the ink's
 * class and has a steep rim. */
static void sort_blot(const Tracer *tracer, size_t start, uint8_t *is_ink, GArray *sites)
{
    const TslPage *page = tracer->page;
    const size_t width = page->grid.width;
    double depths = 0;
    double slopes = 0;
    double n_rim = 0;
    bool has_core = false;

    g_array_set_size(sites, 0);
    g_array_append_val(sites, start);
    is_ink[start] = REJECTED;
    for (size_t i = 0; i < sites->len; i++) {
        const size_t site = g_array_index(sites, size_t, i);
        const size_t row = site / width;
        const size_t column = site % width;
        float steepest = 0;
        bool is_rim = false;

        for (size_t r = MAX(row, 1) - 1; r < MIN(row + 2, page->grid.height); r++) {
            for (size_t c = MAX(column, 1) - 1; c < MIN(column + 2, width); c++) {
                const size_t next = r * width + c;

                steepest = MAX(steepest, tracer->slopes[next]);
                is_rim |= is_ink[next] == BLANK && (r == row || c == column);
                if (is_ink[next] == UNSORTED) {
                    is_ink[next] = REJECTED;
                    g_array_append_val(sites, next);
                }
            }
        }
        has_core |= page->labels[site] == page->ink_label &&
                    page->depths[site] > LEAST_DEPTH * tracer->grain;
        depths += (double)page->depths[site];
        slopes += is_rim ? (double)steepest : 0;
        n_rim += is_rim;
    }
    if (has_core && depths > LEAST_MEAN_DEPTH * (double)tracer->grain * sites->len &&
        slopes > LEAST_STEEPNESS * (double)tracer->least_slope * n_rim)
        for (size_t i = 0; i < sites->len; i++)
            is_ink[g_array_index(sites, size_t, i)] = INK;
}

bool tsl_trace_strokes(const TslPage *page, uint8_t *is_ink, GCancellable *cancellable,
                       GError **error)
{
    const size_t n_sites = tsl_grid_sites(page->grid);
    const size_t octaves = page->stroke < BROAD_STROKE ? 1 : 2;
    const TslLineFilter blur = tsl_line_filter_blur(octaves);
    g_autofree float *planes = tsl_buffer_try_new(3 * n_sites, sizeof *planes, error);
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(size_t));

    if (!planes || g_cancellable_set_error_if_cancelled(cancellable, error))
        return false;

    Tracer tracer = {page,
                     planes,
                     planes + n_sites,
                     .weights = planes + 2 * n_sites,
                     .grain = measure_grain(page),
                     .octaves = octaves};
    tsl_line_filter_run(&blur, page->grid, memcpy(planes, page->depths, n_sites * sizeof *planes));
    find_slopes(&tracer);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return false;
    find_ridges(&tracer);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return false;
    mark_strokes(&tracer, is_ink);
    for (size_t site = 0; site < n_sites; site++) {
        if (is_ink[site] != UNSORTED)
            continue;
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return false;
        sort_blot(&tracer, site, is_ink, sites);
    }
    for (size_t site = 0; site < n_sites; site++)
        is_ink[site] = is_ink[site] == INK;
    return true;
}
