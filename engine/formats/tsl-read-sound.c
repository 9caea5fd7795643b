/* Whatever libsndfile decodes, with full scale 1. */
#include <glib/gi18n-lib.h>
#include <sndfile.h>

#include "core/tsl-buffer.h"
#include "formats/tsl-foreign.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-samples.h"
#include "formats/tsl-sound-check.h"

#define FRAMES_PER_READ 65536

/* An MP3 file need not state its length, and the estimate may be a frame or two too long. */
#define MPEG_SLACK 2304

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SNDFILE, sf_close)

static bool is_mpeg(const SF_INFO *info)
{
    return (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
}

/* The byte-order mark of UTF-16 would pass for the start of an MPEG frame. */
bool tsl_is_sound(const TslInput *input)
{
    if (!tsl_is_foreign(input))
        return false;

    g_autoptr(SNDFILE) file = sf_open(input->path, SFM_READ, &(SF_INFO){0});

    return file || tsl_sound_is_cut_short(input);
}

static const char *name_format(const SF_INFO *info, const char *fallback)
{
    switch (info->format & SF_FORMAT_TYPEMASK) {
    case SF_FORMAT_FLAC:
        return "FLAC";
    case SF_FORMAT_OGG:
        return "Ogg";
    case SF_FORMAT_MPEG:
        return "MP3";
    case SF_FORMAT_AIFF:
        return "AIFF";
    default:
        return fallback;
    }
}

/* Corrects an estimated number of frames. */
static bool read_frames(SNDFILE *file, SF_INFO *info, size_t sample_size, void *frames,
                        GCancellable *cancellable, GError **error)
{
    for (sf_count_t done = 0; done < info->frames; done += FRAMES_PER_READ) {
        const sf_count_t wanted = MIN(FRAMES_PER_READ, info->frames - done);
        const sf_count_t first = done * info->channels;

        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return false;
        const sf_count_t got = sample_size == sizeof(double)
                                   ? sf_readf_double(file, (double *)frames + first, wanted)
                                   : sf_readf_float(file, (float *)frames + first, wanted);
        if (is_mpeg(info) && got < wanted && info->frames - done - got <= MPEG_SLACK)
            info->frames = done + got;
        else if (got != wanted || sf_error(file) != SF_ERR_NO_ERROR)
            return tsl_refuse_damaged(error, NULL);
    }
    return true;
}

static bool check_header(SNDFILE *file, const SF_INFO *info, GError **error)
{
    if (!file)
        return tsl_refuse_damaged(error, sf_strerror(NULL));

    if (info->frames == SF_COUNT_MAX)
        return tsl_refuse(error, _("Its header gives no length; save it again from an editor."));
    return true;
}

TslDataset *tsl_read_sound(const TslInput *input, GError **error)
{
    if (tsl_sound_is_cut_short(input)) {
        tsl_refuse_damaged(error, NULL);
        return NULL;
    }

    SF_INFO info = {0};
    g_autoptr(SNDFILE) file = sf_open(input->path, SFM_READ, &info);
    TslGrid grid = {TSL_KIND_SIGNAL, 1, (size_t)info.frames};
    const size_t n_channels = (size_t)info.channels;

    if (!check_header(file, &info, error) || !tsl_grid_check(grid, n_channels, error))
        return NULL;

    const int encoding = info.format & SF_FORMAT_SUBMASK;
    const bool is_wide = encoding == SF_FORMAT_DOUBLE || encoding == SF_FORMAT_PCM_32;
    const TslSampleType type = {.class = TSL_SAMPLE_FLOAT,
                                .size = is_wide ? sizeof(double) : sizeof(float)};
    if (!tsl_grid_check_room(grid, n_channels, grid.width * n_channels * type.size, error))
        return NULL;

    g_autofree void *frames = tsl_buffer_try_new(grid.width * n_channels, type.size, error);
    if (!frames || !read_frames(file, &info, type.size, frames, input->cancellable, error))
        return NULL;

    grid.width = (size_t)info.frames;
    input->provenance->format = name_format(&info, input->provenance->format);

    const TslSamples samples = tsl_samples_interleaved(frames, type, grid, n_channels);
    TslDataset *dataset =
        tsl_samples_to_dataset(&samples, input->name, grid, input->cancellable, error);
    if (dataset) {
        dataset->rate = info.samplerate;
        dataset->is_sound = true;
    }
    return dataset;
}
