#include "data/tsl-warp.h"

#include <math.h>
#include <stdlib.h>

#include "core/tsl-parallel.h"

#define TAPS 12
#define BEFORE 5 /* of them, left of the pixel that a place lies after */
#define PHASES 256

typedef struct {
    TslWarp warp;
    TslGrid grid;
    bool mirrors_edges;
    const float *input;
    float *output;
    float weights[PHASES][TAPS];
} Job;

TslWarp tsl_warp_invert(TslWarp warp)
{
    const double complex factor = 1 / (1 + warp.twist);

    return warp.is_mirrored ? (TslWarp){conj(factor * warp.shift), conj(factor) - 1, true}
                            : (TslWarp){-factor * warp.shift, factor - 1};
}

double tsl_warp_distance(TslWarp a, TslWarp b, TslGrid grid)
{
    const double complex corner = tsl_grid_centre(grid);
    const double complex corners[] = {corner, -corner, conj(corner), -conj(corner)};
    double distance = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
        distance =
            fmax(distance, cabs(tsl_warp_point(a, corners[i]) - tsl_warp_point(b, corners[i])));
    return distance;
}

static double complex find_place(TslWarp warp, TslGrid grid, size_t column, size_t row)
{
    const double complex centre = tsl_grid_centre(grid);

    return centre + tsl_warp_point(warp, tsl_point((double)column, (double)row) - centre);
}

size_t tsl_warp_nearest_site(TslWarp warp, TslGrid grid, size_t site)
{
    const double complex place = find_place(warp, grid, site % grid.width, site / grid.width);

    return (size_t)CLAMP(round(cimag(place)), 0, (double)grid.height - 1) * grid.width +
           (size_t)CLAMP(round(creal(place)), 0, (double)grid.width - 1);
}

static void tabulate_weights(Job *job, double band)
{
    for (int phase = 0; phase < PHASES; phase++) {
        double weights[TAPS];
        double sum = 0;

        for (int tap = 0; tap < TAPS; tap++) {
            const double angle = G_PI * (tap - BEFORE - (double)phase / PHASES);

            sum += weights[tap] =
                angle == 0 ? band / (BEFORE + 1.0)
                           : sin(band * angle) * sin(angle / (BEFORE + 1.0)) / (angle * angle);
        }
        for (int tap = 0; tap < TAPS; tap++)
            job->weights[phase][tap] = (float)(weights[tap] / sum);
    }
}

static size_t reflect(ptrdiff_t index, size_t length)
{
    const size_t period = MAX(2 * length - 2, 1);
    const size_t place = (size_t)labs(index) % period;

    return place < length ? place : period - place;
}

/* Near an edge or a gap. A missing tap counts as the nearest pixel. */
static float sum_with_care(const Job *job, ptrdiff_t left, ptrdiff_t top, size_t phase_x,
                           size_t phase_y)
{
    const TslGrid grid = job->grid;
    const ptrdiff_t x = left + BEFORE + (phase_x >= PHASES / 2);
    const ptrdiff_t y = top + BEFORE + (phase_y >= PHASES / 2);
    const float nearest = job->input[reflect(y, grid.height) * grid.width + reflect(x, grid.width)];
    size_t columns[TAPS];
    float sum = 0;

    if (isnan(nearest) ||
        (!job->mirrors_edges && ((size_t)x >= grid.width || (size_t)y >= grid.height)))
        return NAN;
    for (int i = 0; i < TAPS; i++)
        columns[i] = reflect(left + i, grid.width);
    for (int j = 0; j < TAPS; j++) {
        const float *line = job->input + reflect(top + j, grid.height) * grid.width;

        for (int i = 0; i < TAPS; i++)
            sum += job->weights[phase_y][j] * job->weights[phase_x][i] *
                   (isnan(line[columns[i]]) ? nearest : line[columns[i]]);
    }
    return sum;
}

static float sum_inside(const float *corner, size_t width, const float *across, const float *down)
{
    float sums[TAPS] = {0};
    float sum = 0;

    for (size_t j = 0; j < TAPS; j++) {
#pragma omp simd
        for (size_t i = 0; i < TAPS; i++)
            sums[i] += down[j] * corner[j * width + i];
    }
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < TAPS; i++)
        sum += across[i] * sums[i];
    return sum;
}

static void row_task(const void *data, size_t row, G_GNUC_UNUSED void *scratch,
                     G_GNUC_UNUSED double *totals)
{
    const Job *job = data;
    const TslGrid grid = job->grid;
    const double complex first = find_place(job->warp, grid, 0, row);
    const double complex step = find_place(job->warp, grid, 1, row) - first;

    for (size_t column = 0; column < grid.width; column++) {
        const double complex place = (first + (double)column * step) * PHASES;
        const ptrdiff_t x = lrint(creal(place));
        const ptrdiff_t y = lrint(cimag(place));
        const size_t phase_x = (size_t)x % PHASES;
        const size_t phase_y = (size_t)y % PHASES;
        const ptrdiff_t left = (x - (ptrdiff_t)phase_x) / PHASES - BEFORE;
        const ptrdiff_t top = (y - (ptrdiff_t)phase_y) / PHASES - BEFORE;
        float value = NAN;

        if (left >= 0 && top >= 0 && (size_t)left + TAPS <= grid.width &&
            (size_t)top + TAPS <= grid.height)
            value = sum_inside(job->input + (size_t)top * grid.width + (size_t)left, grid.width,
                               job->weights[phase_x], job->weights[phase_y]);
        job->output[row * grid.width + column] =
            isnan(value) ? sum_with_care(job, left, top, phase_x, phase_y) : value;
    }
}

void tsl_warp_resample(TslWarp warp, TslGrid grid, TslResampling how, const float *input,
                       float *output, GCancellable *cancellable)
{
    Job job = {warp, grid, how.mirrors_edges, input};

    job.output = output;
    tabulate_weights(&job, how.band);
    tsl_parallel_run(&(TslTasks){row_task, &job, grid.height, .cancellable = cancellable}, NULL);
}
