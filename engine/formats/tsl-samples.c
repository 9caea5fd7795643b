#include "formats/tsl-samples.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-error.h"

/* Sites converted at a time: few enough that interleaved channels stay in the cache. */
#define RUN_LENGTH 512

/* Part of a row of one channel. */
typedef struct {
    size_t channel;
    size_t site;
    size_t length;
    const uint8_t *first;
    size_t step; /* in bytes */
} Run;

typedef struct {
    double min, max;
} Range;

typedef void RunVisitor(const Run *run, TslSampleType type, void *data);

bool tsl_sample_type_is_known(TslSampleType type)
{
    const size_t odd_size = type.class == TSL_SAMPLE_FLOAT ? sizeof(long double) : 1;

    return type.size == 2 || type.size == 4 || type.size == 8 || type.size == odd_size;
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

/* Fills `values` with the run's samples less `origin`. */
static void decode(const Run *run, TslSampleType type, double origin, double *values)
{
    uint8_t reversed[RUN_LENGTH * sizeof(long double)];
    Run native = *run;

    if (type.swapped) {
        for (size_t i = 0; i < run->length; i++)
            for (size_t byte = 0; byte < type.size; byte++)
                reversed[(i + 1) * type.size - 1 - byte] = run->first[i * run->step + byte];
        native.first = reversed;
        native.step = type.size;
    }
    if (type.class == TSL_SAMPLE_UNSIGNED)
        decode_unsigned(&native, type.size, origin, values);
    else if (type.class == TSL_SAMPLE_SIGNED)
        decode_signed(&native, type.size, origin, values);
    else
        decode_float(&native, type.size, origin, values);
    for (size_t i = 0; type.has_no_data && i < run->length; i++)
        if (values[i] == type.no_data - origin)
            values[i] = (double)NAN;
}

static bool visit_runs(const TslSamples *samples, TslGrid grid, RunVisitor *visit, void *data,
                       GCancellable *cancellable, GError **error)
{
    const size_t size = samples->type.size;

    for (size_t row = 0; row < grid.height; row++) {
        for (size_t column = 0; column < grid.width; column += RUN_LENGTH) {
            const size_t index = row * samples->row_stride + column * samples->column_stride;
            Run run = {.site = row * grid.width + column,
                       .length = MIN(RUN_LENGTH, grid.width - column),
                       .step = samples->column_stride * size};

            if (g_cancellable_set_error_if_cancelled(cancellable, error))
                return false;
            for (; run.channel < samples->n_channels; run.channel++) {
                run.first = (const uint8_t *)samples->data +
                            (index + run.channel * samples->channel_stride) * size;
                visit(&run, samples->type, data);
            }
        }
    }
    return true;
}

static void widen_range(const Run *run, TslSampleType type, void *ranges)
{
    Range *range = (Range *)ranges + run->channel;
    double values[RUN_LENGTH];

    decode(run, type, 0, values);
    for (size_t i = 0; i < run->length; i++)
        if (isfinite(values[i]))
            *range = (Range){MIN(range->min, values[i]), MAX(range->max, values[i])};
}

static void store_run(const Run *run, TslSampleType type, void *channels)
{
    const TslChannel *channel = ((TslChannel **)channels)[run->channel];
    float *floats = channel->values + run->site;
    double values[RUN_LENGTH];

    if (type.class == TSL_SAMPLE_FLOAT && type.size == sizeof(float) && !type.swapped &&
        !type.has_no_data && run->step == sizeof(float)) {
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

static bool choose_origins(const TslSamples *samples, TslGrid grid, TslChannel **channels,
                           GCancellable *cancellable, GError **error)
{
    g_autofree Range *ranges = g_new(Range, samples->n_channels);

    for (size_t i = 0; i < samples->n_channels; i++)
        ranges[i] = (Range){HUGE_VAL, -HUGE_VAL};
    if (!visit_runs(samples, grid, widen_range, ranges, cancellable, error))
        return false;
    for (size_t i = 0; i < samples->n_channels; i++)
        if (!choose_origin(channels[i], ranges[i], error))
            return false;
    return true;
}

static double find_white(const TslSamples *samples)
{
    if (samples->type.class != TSL_SAMPLE_UNSIGNED || samples->type.size > sizeof(uint16_t))
        return 0;
    return ldexp(1, samples->bits ? (int)samples->bits : 8 * (int)samples->type.size) - 1;
}

bool tsl_samples_append(const TslSamples *samples, TslDataset *dataset, GCancellable *cancellable,
                        GError **error)
{
    const size_t first = dataset->channels->len;
    const size_t widest_exact = samples->type.class == TSL_SAMPLE_FLOAT ? 4 : 2;

    if (!tsl_grid_check(dataset->grid, first + samples->n_channels, error))
        return false;
    for (size_t i = 0; i < samples->n_channels; i++) {
        g_autofree char *name = g_strdup_printf("%zu", first + i + 1);
        TslChannel *channel = tsl_dataset_add_channel(dataset, name, NULL, TSL_ROLE_DATA, error);

        if (!channel)
            return false;
        channel->white = find_white(samples);
    }
    TslChannel **channels = (TslChannel **)dataset->channels->pdata + first;
    if (samples->type.size > widest_exact &&
        !choose_origins(samples, dataset->grid, channels, cancellable, error))
        return false;
    return visit_runs(samples, dataset->grid, store_run, channels, cancellable, error);
}

TslDataset *tsl_samples_to_dataset(const TslSamples *samples, const char *name, TslGrid grid,
                                   GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) dataset = tsl_dataset_new(name, grid);

    return tsl_samples_append(samples, dataset, cancellable, error) ? g_steal_pointer(&dataset)
                                                                    : NULL;
}
