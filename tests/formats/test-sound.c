#include <sndfile.h>
#include <stdio.h>

#include "tsl-scratch.h"

#define N_FRAMES 9000

static short make_sample(size_t frame, size_t channel)
{
    return (short)((frame * frame * 31 + channel * 977) % 20000 - 10000);
}

static const char *write_sound(const char *name, int format, int rate)
{
    SF_INFO info = {.samplerate = rate, .channels = 2, .format = format};
    SNDFILE *file = sf_open(tsl_scratch_path(name), SFM_WRITE, &info);

    g_assert_nonnull(file);
    sf_command(file, SFC_SET_SCALE_INT_FLOAT_WRITE, NULL, SF_TRUE);
    for (size_t frame = 0; frame < N_FRAMES; frame++)
        sf_writef_short(file, (short[]){make_sample(frame, 0), make_sample(frame, 1)}, 1);
    sf_close(file);
    return tsl_scratch_path(name);
}

static void test_format(const void *format)
{
    const char *path = write_sound("sound", GPOINTER_TO_INT(format), 8000);
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);

    tsl_assert_size(dataset, 2, 1, N_FRAMES);
    g_assert_cmpfloat(dataset->rate, ==, 8000);
    g_assert_true(dataset->is_sound);
    for (size_t frame = 0; frame < N_FRAMES; frame++)
        g_assert_cmpfloat(tsl_value_at(dataset, 1, frame), ==, make_sample(frame, 1) / 32768.0);
    tsl_assert_cuts_refused(path, 0);
}

static void test_written_to_a_pipe(void)
{
    const char *path = write_sound("a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 8000);
    const long data_length_offset = 40;
    FILE *file = fopen(path, "r+b");

    fseek(file, data_length_offset, SEEK_SET);
    fputs("\xff\xff\xff\xff", file);
    fclose(file);
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);
    tsl_assert_size(dataset, 2, 1, N_FRAMES);
}

static void test_rates_differ(void)
{
    const char *paths[] = {write_sound("a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 8000),
                           write_sound("b.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 16000), NULL};
    g_autoptr(GError) error = NULL;

    g_assert_null(tsl_read(paths, NULL, NULL, &error));
    tsl_assert_contains(error->message, "16000 Hz, but a.wav at 8000 Hz");
}

static void add_format(const char *path, int format)
{
    g_test_add_data_func(path, GINT_TO_POINTER(format), test_format);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    add_format("/sound/wav-16", SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    add_format("/sound/wav-32", SF_FORMAT_WAVEX | SF_FORMAT_PCM_32);
    add_format("/sound/wav-float", SF_FORMAT_WAV | SF_FORMAT_FLOAT | SF_ENDIAN_BIG);
    add_format("/sound/rf64", SF_FORMAT_RF64 | SF_FORMAT_PCM_24);
    add_format("/sound/flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16);
    g_test_add_func("/sound/written-to-a-pipe", test_written_to_a_pipe);
    g_test_add_func("/sound/rates-differ", test_rates_differ);
    return g_test_run();
}
