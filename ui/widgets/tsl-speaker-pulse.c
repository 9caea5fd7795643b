#include "widgets/tsl-speaker.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <pulse/error.h>
#include <pulse/simple.h>

#define PEAK 0.6

/* Seconds. Writing a block waits for room in the buffer, so a block bounds the time to stop. */
#define BLOCK_TIME 0.02
#define BUFFER_TIME 0.08

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pa_simple, pa_simple_free)

typedef struct {
    double mean, gain;
} Level;

static Level measure(const TslClip *clip)
{
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    double sum = 0;
    double n_present = 0;

    for (size_t i = 0; i < clip->length; i++) {
        const double value = (double)clip->values[i];

        if (!isfinite(value))
            continue;
        least = fmin(least, value);
        most = fmax(most, value);
        sum += value;
        n_present++;
    }
    if (!(most > least))
        return (Level){0, 0};

    const double mean = sum / n_present;
    return (Level){mean, PEAK / fmax(most - mean, mean - least)};
}

/* Returns one of PulseAudio's error codes. */
static int write_clip(pa_simple *stream, TslClip *clip, GCancellable *cancellable)
{
    const Level level = measure(clip);
    const size_t block_length = (size_t)ceil(BLOCK_TIME * clip->rate);
    const size_t n_buffered = (size_t)(BUFFER_TIME * clip->rate);
    g_autofree float *block = g_new(float, block_length);
    int code = PA_OK;

    for (size_t first = 0; first < clip->length; first += block_length) {
        const size_t count = MIN(block_length, clip->length - first);

        if (g_cancellable_is_cancelled(cancellable))
            return PA_OK;
        for (size_t i = 0; i < count; i++) {
            const double value = (double)clip->values[first + i];
            block[i] = isfinite(value) ? (float)(level.gain * (value - level.mean)) : 0;
        }
        if (pa_simple_write(stream, block, count * sizeof *block, &code) < 0)
            return code;
        clip->n_heard = MAX(first + count, n_buffered) - n_buffered;
    }
    return pa_simple_drain(stream, &code) < 0 ? code : PA_OK;
}

bool tsl_speaker_play(TslClip *clip, GCancellable *cancellable, GError **error)
{
    const pa_sample_spec format = {PA_SAMPLE_FLOAT32NE, (uint32_t)lround(clip->rate), 1};
    const uint32_t n_bytes = (uint32_t)(BUFFER_TIME * clip->rate) * (uint32_t)sizeof(float);
    const pa_buffer_attr buffer = {UINT32_MAX, n_bytes, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    int code = PA_OK;
    g_autoptr(pa_simple) stream = pa_simple_new(NULL, "Teasel", PA_STREAM_PLAYBACK, NULL,
                                                _("Signal"), &format, NULL, &buffer, &code);

    if (!stream) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED,
                    _("Cannot play sound: no sound server answers (%s). Start PipeWire or "
                      "PulseAudio, and try again."),
                    pa_strerror(code));
        return false;
    }
    code = write_clip(stream, clip, cancellable);
    if (code != PA_OK)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("The sound stopped: %s."),
                    pa_strerror(code));
    return code == PA_OK;
}
