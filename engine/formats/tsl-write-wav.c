#include <errno.h>
#include <math.h>
#include <sndfile.h>

#include "formats/tsl-output.h"
#include "formats/tsl-write.h"

#define PEAK 0.99
#define SAMPLES_PER_WRITE 8192

static double find_gain(const float *values, size_t n_samples)
{
    float peak = 0;

    for (size_t i = 0; i < n_samples; i++)
        if (isfinite(values[i]))
            peak = MAX(peak, fabsf(values[i]));
    return peak > 0 ? PEAK / (double)peak : 0;
}

static void write_samples(TslOutput *output, SNDFILE *file, const float *values, size_t n_samples)
{
    const double gain = find_gain(values, n_samples);
    float scaled[SAMPLES_PER_WRITE];

    for (size_t done = 0; done < n_samples && tsl_output_is_good(output);
         done += SAMPLES_PER_WRITE) {
        const size_t length = MIN(SAMPLES_PER_WRITE, n_samples - done);

        for (size_t i = 0; i < length; i++)
            scaled[i] = isfinite(values[done + i]) ? (float)(gain * (double)values[done + i]) : 0;
        if (sf_write_float(file, scaled, (sf_count_t)length) != (sf_count_t)length)
            tsl_output_fail(output, errno);
    }
}

bool tsl_write_wav(const char *path, const float *values, size_t n_samples, double rate,
                   GCancellable *cancellable, GError **error)
{
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);
    SF_INFO info = {.samplerate = (int)lround(CLAMP(rate, 1, G_MAXINT)),
                    .channels = 1,
                    .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};

    if (!output)
        return false;

    SNDFILE *file = sf_open_fd(tsl_output_descriptor(output), SFM_WRITE, &info, SF_FALSE);
    if (file) {
        /* The peak chunk holds the time of day, and the same run should give the same bytes. */
        sf_command(file, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
        write_samples(output, file, values, n_samples);
    }
    if (!file || sf_close(file) != SF_ERR_NO_ERROR)
        tsl_output_fail(output, errno);
    return tsl_output_commit(output, error);
}
