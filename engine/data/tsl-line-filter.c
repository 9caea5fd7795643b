#include "data/tsl-line-filter.h"

#include <string.h>

#include "core/tsl-parallel.h"

/* Columns are filtered so many at a time. */
#define STRIP ((size_t)32)

typedef struct {
    const TslLineFilter *filter;
    TslGrid grid;
    float *values;
    size_t reach; /* either way */
} Job;

static void add_step(TslLineFilter *filter, TslLineOperation operation, size_t shift)
{
    g_return_if_fail(filter->n_steps < TSL_MAX_LINE_STEPS);
    filter->operations[filter->n_steps] = operation;
    filter->shifts[filter->n_steps++] = shift;
}

TslLineFilter tsl_line_filter_extreme(TslLineOperation operation, size_t radius)
{
    TslLineFilter filter = {0};

    for (size_t covered = 1; covered <= 2 * radius; covered *= 2)
        add_step(&filter, operation, MIN(covered, 2 * radius + 1 - covered));
    return filter;
}

TslLineFilter tsl_line_filter_blur(size_t octaves)
{
    TslLineFilter filter = {0};

    for (size_t i = 0; i < 2 * octaves; i++)
        add_step(&filter, TSL_LINE_MEAN, (size_t)1 << i / 2);
    return filter;
}

static void combine(TslLineOperation operation, const float *first, const float *second,
                    size_t count, float *restrict output)
{
    if (operation == TSL_LINE_MEAN)
        for (size_t i = 0; i < count; i++)
            output[i] = (first[i] + second[i]) / 2;
    else if (operation == TSL_LINE_MAX)
        for (size_t i = 0; i < count; i++)
            output[i] = MAX(first[i], second[i]);
    else
        for (size_t i = 0; i < count; i++)
            output[i] = MIN(first[i], second[i]);
}

/* `line` has `length` items of `lanes` values after room for the margin, and as much again to work
 * in. Returns where the filtered items begin. */
static const float *filter_line(const Job *job, float *line, size_t length, size_t lanes)
{
    const size_t reach = job->reach;
    size_t count = (length + 2 * reach) * lanes;
    float *spare = line + count;

    for (size_t i = 0; i < reach * lanes; i++) {
        line[i] = line[reach * lanes + i % lanes];
        line[(reach + length) * lanes + i] = line[(reach + length - 1) * lanes + i % lanes];
    }
    for (size_t step = 0; step < job->filter->n_steps; step++) {
        const size_t shift = job->filter->shifts[step] * lanes;
        float *input = line;

        count -= shift;
        combine(job->filter->operations[step], input, input + shift, count, spare);
        line = spare;
        spare = input;
    }
    return line;
}

static void row_task(const void *data, size_t row, void *scratch, G_GNUC_UNUSED double *totals)
{
    const Job *job = data;
    const size_t width = job->grid.width;
    float *values = job->values + row * width;

    memcpy((float *)scratch + job->reach, values, width * sizeof *values);
    memcpy(values, filter_line(job, scratch, width, 1), width * sizeof *values);
}

static void strip_task(const void *data, size_t strip, void *scratch, G_GNUC_UNUSED double *totals)
{
    const Job *job = data;
    const size_t lanes = MIN(STRIP, job->grid.width - strip * STRIP);
    float *values = job->values + strip * STRIP;

    for (size_t row = 0; row < job->grid.height; row++)
        memcpy((float *)scratch + (job->reach + row) * lanes, values + row * job->grid.width,
               lanes * sizeof *values);

    const float *filtered = filter_line(job, scratch, job->grid.height, lanes);
    for (size_t row = 0; row < job->grid.height; row++)
        memcpy(values + row * job->grid.width, filtered + row * lanes, lanes * sizeof *values);
}

void tsl_line_filter_run(const TslLineFilter *filter, TslGrid grid, float *values)
{
    size_t margin = 0;

    for (size_t step = 0; step < filter->n_steps; step++)
        margin += filter->shifts[step];

    Job job = {filter, grid, .reach = margin / 2};
    job.values = values;
    tsl_parallel_run(&(TslTasks){row_task, &job, grid.height,
                                 .scratch_size = 2 * (grid.width + margin) * sizeof(float)},
                     NULL);
    if (grid.height > 1)
        tsl_parallel_run(
            &(TslTasks){strip_task, &job, tsl_divide_up(grid.width, STRIP),
                        .scratch_size = 2 * (grid.height + margin) * STRIP * sizeof(float)},
            NULL);
}
