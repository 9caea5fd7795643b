#include <errno.h>
#include <math.h>
#include <sndfile.h>

#include "formats/tsl-output.h"
#include "formats/tsl-write.h"

#define PEAK 0.99
#define FRAMES_PER_WRITE 2048

/* A plain WAV file counts its bytes in 32 bits. */
#define MAX_PLAIN_SAMPLES (((size_t)1 << 30) - 4096)

typedef struct {
    const TslChannel *const *channels;
    size_t n_channels, n_frames;
    double rate, gain;
} Sound;

static double get_value(const TslChannel *channel, size_t frame)
{
    const double value = channel->origin + (double)channel->values[frame];

    return isfinite(value) ? value : 0;
}

static double find_gain(double peak)
{
    return peak > 0 ? PEAK / peak : 0;
}

static void write_frames(TslOutput *output, SNDFILE *file, const Sound *sound)
{
    g_autofree float *frames = g_new(float, (FRAMES_PER_WRITE * sound->n_channels));

    for (size_t done = 0; done < sound->n_frames && tsl_output_is_good(output);
         done += FRAMES_PER_WRITE) {
        const size_t length = MIN(FRAMES_PER_WRITE, sound->n_frames - done);

        for (size_t i = 0; i < sound->n_channels; i++)
            for (size_t frame = 0; frame < length; frame++)
                frames[frame * sound->n_channels + i] =
                    (float)(sound->gain * get_value(sound->channels[i], done + frame));
        if (sf_writef_float(file, frames, (sf_count_t)length) != (sf_count_t)length)
            tsl_output_fail(output, errno);
    }
}

static bool write_sound(const char *path, const Sound *sound, GCancellable *cancellable,
                        GError **error)
{
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);
    const bool is_huge = sound->n_channels * sound->n_frames > MAX_PLAIN_SAMPLES;
    SF_INFO info = {.samplerate = (int)lround(CLAMP(sound->rate, 1, G_MAXINT)),
                    .channels = (int)sound->n_channels,
                    .format = (is_huge ? SF_FORMAT_RF64 : SF_FORMAT_WAV) | SF_FORMAT_FLOAT};

    if (!output)
        return false;

    SNDFILE *file = sf_open_fd(tsl_output_descriptor(output), SFM_WRITE, &info, SF_FALSE);
    if (file) {
        /* The peak chunk holds the time of day, and the same run should give the same bytes. */
        sf_command(file, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
        write_frames(output, file, sound);
    }
    if (!file || sf_close(file) != SF_ERR_NO_ERROR)
        tsl_output_fail(output, errno);
    return tsl_output_commit(output, error);
}

bool tsl_write_wav(const char *path, const float *values, size_t n_samples, double rate,
                   GCancellable *cancellable, GError **error)
{
    const TslChannel *channel = &(TslChannel){.values = (float *)values};
    float peak = 0;

#pragma omp simd reduction(max : peak)
    for (size_t i = 0; i < n_samples; i++)
        peak = MAX(peak, isfinite(values[i]) ? fabsf(values[i]) : 0);
    return write_sound(path, &(Sound){&channel, 1, n_samples, rate, find_gain((double)peak)},
                       cancellable, error);
}

bool tsl_write_wav_dataset(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                           GError **error)
{
    g_autoptr(GPtrArray) channels = tsl_output_channels(dataset);
    Sound sound = {(const TslChannel **)channels->pdata, channels->len, dataset->grid.width,
                   .rate = dataset->rate};
    double peak = 0;

    for (size_t i = 0; i < sound.n_channels; i++)
        peak = fmax(peak, fmax(-sound.channels[i]->min, sound.channels[i]->max));
    sound.gain = dataset->is_sound ? 1 : find_gain(peak);
    return write_sound(path, &sound, cancellable, error);
}
