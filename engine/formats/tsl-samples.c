#include "formats/tsl-samples.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-error.h"
#include "core/tsl-parallel.h"

/* Sites converted at a time: few enough that interleaved channels stay in the cache. */
#define RUN_LENGTH 512

/* Values that a thread takes on at a time. */
#define TASK_SIZE ((size_t)1 << 19)

/* Headers round marks such as the least float to a few digits, and no measurement lies near one. */
#define LEAST_ROUNDED_MARK 1e30
#define MARK_TOLERANCE 1e-2

/* Part of a row of one channel. */
typedef struct {
    size_t task;
    size_t channel;
    size_t site;
    size_t length;
    const uint8_t *first;
    size_t step; /* in bytes */
} Run;

typedef struct {
    double min, max;
} Range;

typedef struct Pass Pass;

/* One visit to every run. A task is a stretch of sites. */
struct Pass {
    const TslSamples *samples;
    TslGrid grid;
    size_t task_length;
    void (*visit)(const Pass *pass, const Run *run);
    TslChannel **channels;
    Range *ranges; /* tasks x channels */
};

bool tsl_sample_type_is_known(TslSampleType type)
{
    const size_t odd_size = type.class == TSL_SAMPLE_FLOAT ? sizeof(long double) : 1;

    return type.size == 2 || type.size == 4 || type.size == 8 || type.size == odd_size;
}

bool tsl_sample_type_set_no_data(TslSampleType *type, const char *text)
{
    char *end = NULL;

    type->has_no_data = true;
    type->no_data = g_ascii_strtod(text, &end);
    /* The header holds a decimal, and the file the float nearest to it. */
    if (type->class == TSL_SAMPLE_FLOAT && type->size == sizeof(float) &&
        fabs(type->no_data) < LEAST_ROUNDED_MARK)
        type->no_data = (double)(float)type->no_data;
    /* The least double, rounded, may lie past the end of the doubles. */
    type->no_data = CLAMP(type->no_data, -DBL_MAX, DBL_MAX);
    return end > text && end[strspn(end, " \t\r\n")] == '\0';
}

TslSamples tsl_samples_interleaved(const void *data, TslSampleType type, TslGrid grid,
                                   size_t n_channels)
{
    return (TslSamples){.data = data,
                        .type = type,
                        .n_channels = n_channels,
                        .channel_stride = 1,
                        .row_stride = grid.width * n_channels,
                        .column_stride = n_channels};
}

static double half_to_double(uint16_t bits)
{
    const int exponent = (bits >> 10) & 0x1f;
    const int fraction = bits & 0x3ff;
    const double size = exponent == 0x1f ? (double)NAN
                        : exponent == 0  ? ldexp(fraction, -24)
                                         : ldexp(fraction + 0x400, exponent - 25);

    return bits & 0x8000 ? -size : size;
}

/* A long double too large for a double must be refused later, not taken for a missing value. */
static double narrow(long double value)
{
    return isfinite(value) ? (double)CLAMP(value, -(long double)DBL_MAX, (long double)DBL_MAX)
                           : (double)NAN;
}

#define DECODE(Stored, expression)                                  \
    for (size_t i = 0; i < run->length; i++) {                      \
        Stored stored;                                              \
        memcpy(&stored, run->first + i * run->step, sizeof stored); \
        values[i] = (expression);                                   \
    }                                                               \
    return

/* 64-bit integers have more digits than a double, so the origin comes off before they narrow. */
static void decode_unsigned(const Run *run, size_t size, double origin, double *values)
{
    switch (size) {
    case 1:
        DECODE(uint8_t, stored - origin);
    case 2:
        DECODE(uint16_t, stored - origin);
    case 4:
        DECODE(uint32_t, stored - origin);
    default:
        DECODE(uint64_t, (double)((long double)stored - (long double)origin));
    }
}

static void decode_signed(const Run *run, size_t size, double origin, double *values)
{
    switch (size) {
    case 1:
        DECODE(int8_t, stored - origin);
    case 2:
        DECODE(int16_t, stored - origin);
    case 4:
        DECODE(int32_t, stored - origin);
    default:
        DECODE(int64_t, (double)((long double)stored - (long double)origin));
    }
}

static void decode_float(const Run *run, size_t size, double origin, double *values)
{
    switch (size) {
    case 2:
        DECODE(uint16_t, half_to_double(stored) - origin);
    case 4:
        DECODE(float, (double)stored - origin);
    case 8:
        DECODE(double, stored - origin);
    default:
        DECODE(long double, narrow(stored - (long double)origin));
    }
}

static inline void reverse_each(const Run *run, size_t size, uint8_t *restrict reversed)
{
    for (size_t i = 0; i < run->length; i++)
        for (size_t byte = 0; byte < size; byte++)
            reversed[(i + 1) * size - 1 - byte] = run->first[i * run->step + byte];
}

/* A constant size lets the compiler swap whole words. */
static void reverse(const Run *run, size_t size, uint8_t *reversed)
{
    if (size == sizeof(uint16_t))
        reverse_each(run, sizeof(uint16_t), reversed);
    else if (size == sizeof(uint32_t))
        reverse_each(run, sizeof(uint32_t), reversed);
    else
        reverse_each(run, size, reversed);
}

/* Fills `values` with the run's samples less `origin`. */
static void decode(const Run *run, TslSampleType type, double origin, double *values)
{
    uint8_t reversed[RUN_LENGTH * sizeof(long double)];
    Run native = {.first = run->first, .step = run->step, .length = run->length};

    if (type.swapped) {
        reverse(run, type.size, reversed);
        native.first = reversed;
        native.step = type.size;
    }
    const bool is_scaled = type.gain != 0;
    const double shift = is_scaled ? 0 : origin;
    const double slack =
        fabs(type.no_data) < LEAST_ROUNDED_MARK ? 0 : MARK_TOLERANCE * fabs(type.no_data);

    if (type.class == TSL_SAMPLE_UNSIGNED)
        decode_unsigned(&native, type.size, shift, values);
    else if (type.class == TSL_SAMPLE_SIGNED)
        decode_signed(&native, type.size, shift, values);
    else
        decode_float(&native, type.size, shift, values);
    for (size_t i = 0; type.has_no_data && i < run->length; i++)
        if (fabs(values[i] - (type.no_data - shift)) <= slack)
            values[i] = (double)NAN;
    for (size_t i = 0; is_scaled && i < run->length; i++)
        values[i] = values[i] * type.gain + type.offset - origin;
}

double tsl_sample_value(const void *stored, TslSampleType type)
{
    double value = 0;

    decode(&(Run){.length = 1, .first = stored}, type, 0, &value);
    return value;
}

static size_t locate_row(const TslSamples *samples, TslGrid grid, size_t row)
{
    const size_t height = grid.slices.height;
    const size_t stored = samples->is_bottom_up ? tsl_grid_flip_row(grid, row) : row;

    if (samples->slice_stride == 0 || height == 0)
        return stored * samples->row_stride;
    return stored / height * samples->slice_stride + stored % height * samples->row_stride;
}

static void visit_task(const void *data, size_t task, G_GNUC_UNUSED void *scratch,
                       G_GNUC_UNUSED double *totals)
{
    const Pass *pass = data;
    const TslSamples *samples = pass->samples;
    const size_t size = samples->type.size;
    const size_t end = MIN((task + 1) * pass->task_length, tsl_grid_sites(pass->grid));
    Run run = {task, .site = task * pass->task_length, .step = samples->column_stride * size};

    for (; run.site < end; run.site += run.length) {
        const size_t column = run.site % pass->grid.width;
        const size_t index = locate_row(samples, pass->grid, run.site / pass->grid.width) +
                             column * samples->column_stride;

        run.length = MIN(MIN(RUN_LENGTH, pass->grid.width - column), end - run.site);
        for (run.channel = 0; run.channel < samples->n_channels; run.channel++) {
            run.first = (const uint8_t *)samples->data +
                        (index + run.channel * samples->channel_stride) * size;
            pass->visit(pass, &run);
        }
    }
}

static size_t count_tasks(const Pass *pass)
{
    return tsl_divide_up(tsl_grid_sites(pass->grid), pass->task_length);
}

static bool run_pass(const Pass *pass, GCancellable *cancellable, GError **error)
{
    tsl_parallel_run(&(TslTasks){visit_task, pass, count_tasks(pass), .cancellable = cancellable},
                     NULL);
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

static void widen_range(const Pass *pass, const Run *run)
{
    Range *range = &pass->ranges[run->task * pass->samples->n_channels + run->channel];
    Range wider = *range;
    double values[RUN_LENGTH];

    decode(run, pass->samples->type, 0, values);
    for (size_t i = 0; i < run->length; i++)
        if (isfinite(values[i]))
            wider = (Range){MIN(wider.min, values[i]), MAX(wider.max, values[i])};
    *range = wider;
}

static void store_run(const Pass *pass, const Run *run)
{
    const TslSampleType type = pass->samples->type;
    const TslChannel *channel = pass->channels[run->channel];
    float *floats = channel->values + run->site;
    double values[RUN_LENGTH];

    if (type.class == TSL_SAMPLE_FLOAT && type.size == sizeof(float) && !type.swapped &&
        !type.has_no_data && type.gain == 0 && run->step == sizeof(float)) {
        memcpy(floats, run->first, run->length * sizeof(float));
        return;
    }
    decode(run, type, channel->origin, values);
    for (size_t i = 0; i < run->length; i++)
        floats[i] = (float)values[i];
}

static bool choose_origin(TslChannel *channel, Range range, GError **error)
{
    if (range.min > range.max)
        return true;

    /* An origin saves digits only where the values lie further from zero than from each other. */
    const double nearest = CLAMP(0.0, range.min, range.max);
    channel->origin = fabs(nearest) > range.max - range.min ? nearest : 0;

    const double largest = fmax(fabs(range.min), fabs(range.max));
    const double reach = largest - fabs(channel->origin);
    if (largest <= (double)FLT_MAX && (reach == 0 || reach >= (double)FLT_MIN))
        return true;
    g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                _("Channel %s runs from %g to %g, which 32-bit floats cannot hold; rescale it."),
                channel->name, range.min, range.max);
    return false;
}

static bool choose_origins(Pass pass, GCancellable *cancellable, GError **error)
{
    const size_t n_channels = pass.samples->n_channels;
    const size_t n_ranges = count_tasks(&pass) * n_channels;
    g_autofree Range *ranges = g_new(Range, n_ranges);

    for (size_t i = 0; i < n_ranges; i++)
        ranges[i] = (Range){HUGE_VAL, -HUGE_VAL};
    pass.visit = widen_range;
    pass.ranges = ranges;
    if (!run_pass(&pass, cancellable, error))
        return false;
    for (size_t channel = 0; channel < n_channels; channel++) {
        Range range = {HUGE_VAL, -HUGE_VAL};

        for (size_t i = channel; i < n_ranges; i += n_channels)
            range = (Range){MIN(range.min, ranges[i].min), MAX(range.max, ranges[i].max)};
        if (!choose_origin(pass.channels[channel], range, error))
            return false;
    }
    return true;
}

static double find_white(const TslSamples *samples)
{
    if (samples->type.class != TSL_SAMPLE_UNSIGNED || samples->type.size > sizeof(uint16_t) ||
        samples->type.gain != 0)
        return 0;
    return ldexp(1, samples->bits ? (int)samples->bits : 8 * (int)samples->type.size) - 1;
}

bool tsl_samples_append(const TslSamples *samples, TslDataset *dataset, GCancellable *cancellable,
                        GError **error)
{
    const size_t first = dataset->channels->len;
    const size_t widest_exact = samples->type.class == TSL_SAMPLE_FLOAT ? 4 : 2;

    if (!tsl_grid_check(dataset->grid, first + samples->n_channels, error) ||
        !tsl_dataset_add_channels(dataset, samples->n_channels, error))
        return false;

    const Pass pass = {samples, dataset->grid, TASK_SIZE / samples->n_channels, store_run,
                       .channels = (TslChannel **)dataset->channels->pdata + first};
    for (size_t i = 0; i < samples->n_channels; i++)
        pass.channels[i]->white = find_white(samples);
    dataset->is_bottom_up |= samples->is_bottom_up;
    return ((samples->type.size <= widest_exact && samples->type.gain == 0) ||
            choose_origins(pass, cancellable, error)) &&
           run_pass(&pass, cancellable, error);
}

TslDataset *tsl_samples_to_dataset(const TslSamples *samples, const char *name, TslGrid grid,
                                   GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) dataset = tsl_dataset_new(name, grid);

    return tsl_samples_append(samples, dataset, cancellable, error) ? g_steal_pointer(&dataset)
                                                                    : NULL;
}
