#include "domains/tsl-cosine.h"

#include <fftw3.h>
#include <math.h>

#include "core/tsl-brake.h"

/* Lines between two looks at the cancellable. */
#define BATCH ((size_t)512)

/* Each run has its own thread, and FFTW's planner is shared among them. */
__attribute__((constructor)) static void lock_planner(void)
{
    fftwf_make_planner_thread_safe();
}

/* Along `count` lines of `length`. FFTW leaves a factor in, and another on the constant term. */
static void transform_lines(size_t length, size_t stride, size_t count, size_t distance,
                            TslDirection direction, float *values, GCancellable *cancellable)
{
    const int n = (int)length;
    const fftwf_r2r_kind kind = direction == TSL_FORWARD ? FFTW_REDFT10 : FFTW_REDFT01;
    const float scale = 1 / sqrtf(2 * (float)length);

    for (size_t line = 0; direction == TSL_BACKWARD && line < count; line++)
        values[line * distance] *= (float)G_SQRT2;
    for (size_t line = 0; line < count && !tsl_must_stop(cancellable); line += BATCH) {
        float *first = values + line * distance;
        fftwf_plan plan = fftwf_plan_many_r2r(1, &n, (int)MIN(BATCH, count - line), first, NULL,
                                              (int)stride, (int)distance, first, NULL, (int)stride,
                                              (int)distance, &kind, FFTW_ESTIMATE | FFTW_UNALIGNED);

        fftwf_execute(plan);
        fftwf_destroy_plan(plan);
    }
    for (size_t line = 0; direction == TSL_FORWARD && line < count; line++)
        values[line * distance] /= (float)G_SQRT2;
    for (size_t i = 0; i < length * count; i++)
        values[i] *= scale;
}

void tsl_cosine_transform(TslGrid grid, TslDirection direction, float *values,
                          GCancellable *cancellable)
{
    transform_lines(grid.width, 1, grid.height, grid.width, direction, values, cancellable);
    const TslGrid slice = tsl_grid_slice(grid);

    for (size_t row = 0; slice.height > 1 && row < grid.height; row += slice.height)
        transform_lines(slice.height, grid.width, grid.width, 1, direction,
                        values + row * grid.width, cancellable);
}

void tsl_cosine_transform_rows(TslGrid grid, float *values)
{
    transform_lines(grid.width, 1, grid.height, grid.width, TSL_FORWARD, values, NULL);
}
