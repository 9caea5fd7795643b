/* WAV and FLAC, with full scale 1. */
#include <glib/gi18n-lib.h>
#include <sndfile.h>

#include "core/tsl-buffer.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-samples.h"

#define FRAMES_PER_READ 65536

/* A recorder that cannot seek back leaves a length of about 2^31 or 2^32 in the header. */
#define LEAST_PLACEHOLDER_LENGTH 0x7fff0000U

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SNDFILE, sf_close)

/* libsndfile reads what there is of a short WAV file, and says so only in its log. */
static bool is_cut_short(SNDFILE *file)
{
    static const char pattern[] =
        "^data : (\\d+) \\(should be \\d+\\)|does not match value from 'ds64'";
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    char log[16384] = "";

    sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
    if (!g_regex_match(regex, log, 0, &match))
        return false;
    g_autofree char *claimed = g_match_info_fetch(match, 1);
    return !claimed || g_ascii_strtoull(claimed, NULL, 10) < LEAST_PLACEHOLDER_LENGTH;
}

static bool read_frames(SNDFILE *file, const SF_INFO *info, size_t sample_size, void *frames,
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
        if (got != wanted || sf_error(file) != SF_ERR_NO_ERROR)
            return tsl_refuse_damaged(error, NULL);
    }
    return true;
}

static bool check_header(SNDFILE *file, const SF_INFO *info, GError **error)
{
    if (!file)
        return tsl_refuse_damaged(error, sf_strerror(NULL));
    if (is_cut_short(file))
        return tsl_refuse_damaged(error, NULL);
    if (info->frames == SF_COUNT_MAX)
        return tsl_refuse(error, _("Its header gives no length; save it again from an editor."));
    return true;
}

TslDataset *tsl_read_sound(const TslInput *input, GError **error)
{
    SF_INFO info = {0};
    g_autoptr(SNDFILE) file = sf_open(input->path, SFM_READ, &info);
    const TslGrid grid = {TSL_KIND_SIGNAL, 1, (size_t)info.frames};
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

    const TslSamples samples = tsl_samples_interleaved(frames, type, grid, n_channels);
    TslDataset *dataset =
        tsl_samples_to_dataset(&samples, input->name, grid, input->cancellable, error);
    if (dataset) {
        dataset->rate = info.samplerate;
        dataset->is_sound = true;
    }
    return dataset;
}
