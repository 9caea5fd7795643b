#include "prepare/tsl-filter.h"

#include <math.h>

#include "core/tsl-buffer.h"
#include "data/tsl-dataset.h"

#define NOTCH_QUALITY 30
#define MOST_HARMONICS ((size_t)10)

/* A filter's start has died away after this many of its time constants. */
#define SETTLING_TIME 8

#define SAMPLES_PER_LOOK ((size_t)1 << 20)

/* y[n] = b0 x[n] + b1 x[n-1] + b2 x[n-2] - a1 y[n-1] - a2 y[n-2] */
typedef struct {
    double b0, b1, b2, a1, a2;
} Biquad;

typedef struct {
    double at_zero, slope;
} Line;

/* Bilinear transforms of s^2 / D and (s^2 + 1) / D, where D = s^2 + s / quality + 1. */
static Biquad design(double frequency, double quality, bool is_notch)
{
    const double k = tan(G_PI * frequency);
    const double scale = 1 / (1 + k / quality + k * k);
    const double a1 = 2 * (k * k - 1) * scale;
    const double b0 = is_notch ? (1 + k * k) * scale : scale;

    return (Biquad){b0, is_notch ? a1 : -2 * scale, b0, a1, (1 - k / quality + k * k) * scale};
}

/* In samples. The poles' radius is the root of a2. */
static double find_settling_time(Biquad biquad)
{
    return SETTLING_TIME * 2 / -log(biquad.a2);
}

/* Starts as if the first value had always been there. */
static void run_biquad(Biquad biquad, double *first, size_t length, ptrdiff_t step,
                       GCancellable *cancellable)
{
    const double steady =
        *first * (biquad.b0 + biquad.b1 + biquad.b2) / (1 + biquad.a1 + biquad.a2);
    double next = steady - biquad.b0 * *first;
    double after_next = biquad.b2 * *first - biquad.a2 * steady;

    for (size_t i = 0; i < length; i++) {
        double *value = first + (ptrdiff_t)i * step;
        const double input = *value;

        if (i % SAMPLES_PER_LOOK == 0 && g_cancellable_is_cancelled(cancellable))
            return;
        *value = biquad.b0 * input + next;
        next = biquad.b1 * input - biquad.a1 * *value + after_next;
        after_next = biquad.b2 * input - biquad.a2 * *value;
    }
}

/* Copies the values, with straight lines across the gaps and level ones out to the ends. */
static void bridge_gaps(const float *values, size_t length, double *bridged)
{
    size_t gap_start = 0;

    for (size_t i = 0; i <= length; i++) {
        if (i < length && isnan(values[i]))
            continue;
        const double before = gap_start > 0 ? bridged[gap_start - 1]
                              : i < length  ? (double)values[i]
                                            : 0;
        const double after = i < length ? (double)values[i] : before;

        for (size_t j = gap_start; j < i; j++)
            bridged[j] = before + (after - before) * (double)(j + 1 - gap_start) /
                                      (double)(i + 1 - gap_start);
        if (i < length)
            bridged[i] = after;
        gap_start = i + 1;
    }
}

/* By least squares, for values at positions 0, `step`, 2 `step` and so on from `first`. */
static Line fit_line(const double *first, size_t length, ptrdiff_t step)
{
    const double count = (double)length;
    const double middle = (count - 1) / 2;
    double sum = 0;
    double moment = 0;

    for (size_t i = 0; i < length; i++) {
        sum += first[(ptrdiff_t)i * step];
        moment += first[(ptrdiff_t)i * step] * ((double)i - middle);
    }
    const double slope = length > 1 ? 12 * moment / (count * (count * count - 1)) : 0;
    return (Line){sum / count - slope * middle, slope};
}

/* Continues the signal past one end: the local drift goes straight on, and the rest is mirrored.
 * A plain mirror would bend the drift, and turning about the end value would make a step of its
 * noise. `inward` is 1 or -1. */
static void extend(double *end, ptrdiff_t inward, size_t margin)
{
    const double slope = fit_line(end, margin + 1, inward).slope;

    for (ptrdiff_t i = 1; i <= (ptrdiff_t)margin; i++)
        end[-i * inward] = end[i * inward] - 2 * slope * (double)i;
}

bool tsl_filter_run(TslFilter filter, const float *values, size_t length, float *filtered,
                    GCancellable *cancellable, GError **error)
{
    Biquad biquads[1 + MOST_HARMONICS];
    size_t n_biquads = 0;
    double settling_time = 0;

    if (filter.high_pass > 0)
        biquads[n_biquads++] = design(filter.high_pass, 1 / G_SQRT2, false);
    for (size_t k = 1; filter.notch > 0 && k <= (filter.has_harmonics ? MOST_HARMONICS : 1); k++) {
        const double frequency = (double)k * filter.notch;
        /* The bilinear transform narrows a notch by the sine of its angle. */
        const double quality =
            NOTCH_QUALITY * sin(2 * G_PI * frequency) / sin(2 * G_PI * filter.notch);

        if (k == 1 || frequency + filter.notch / NOTCH_QUALITY < 0.5)
            biquads[n_biquads++] = design(frequency, quality, true);
    }
    for (size_t i = 0; i < n_biquads; i++)
        settling_time = fmax(settling_time, find_settling_time(biquads[i]));

    const size_t margin = (size_t)fmin(settling_time, (double)(length - 1));
    const size_t total = length + 2 * margin;
    g_autofree double *padded = tsl_buffer_try_new(total, sizeof *padded, error);
    if (!padded)
        return false;

    double *signal = padded + margin;
    bridge_gaps(values, length, signal);
    /* A line passes a notch and not a high-pass; taking it out first spares both a long start. */
    const Line line = fit_line(signal, length, 1);
    for (size_t i = 0; i < length; i++)
        signal[i] -= line.at_zero + line.slope * (double)i;
    extend(signal, 1, margin);
    extend(signal + length - 1, -1, margin);
    for (size_t i = 0; i < n_biquads; i++) {
        run_biquad(biquads[i], padded, total, 1, cancellable);
        run_biquad(biquads[i], padded + total - 1, total, -1, cancellable);
    }
    for (size_t i = 0; i < length; i++) {
        const double trend = filter.high_pass > 0 ? 0 : line.at_zero + line.slope * (double)i;
        filtered[i] = isnan(values[i]) ? NAN : (float)(signal[i] + trend);
    }
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}
