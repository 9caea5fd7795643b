/* Files that wrap their values: gzip, NPZ and sound formats; and those that are only named. */
#include <archive.h>
#include <archive_entry.h>
#include <math.h>
#include <sndfile.h>
#include <string.h>
#include <zlib.h>

#include "tsl-scratch.h"

#define N_FRAMES 24000

static GBytes *load(const char *name)
{
    g_autoptr(GFile) file = g_file_new_for_path(tsl_scratch_path(name));

    return g_file_load_bytes(file, NULL, NULL, NULL);
}

static void assert_half_refused(const char *name)
{
    g_autoptr(GBytes) whole = load(name);

    tsl_assert_refused(tsl_scratch_write("half", g_bytes_get_data(whole, NULL),
                                         (gssize)g_bytes_get_size(whole) * 3 / 5),
                       NULL, "cut short");
}

static TslDataset *write_values(const char *name, TslFormat format, TslGrid grid, size_t n_channels)
{
    static const float values[] = {8, 2, 3, 4, 5, 6, 7, 1};
    TslDataset *made = tsl_make_dataset(grid, n_channels, values);

    g_assert_true(tsl_export_dataset(made, format, tsl_scratch_path(name), NULL, NULL));
    return made;
}

static void test_gzip(void)
{
#ifdef TSL_HAVE_FITS
    const TslFormat format = TSL_FORMAT_FITS;
#else
    const TslFormat format = TSL_FORMAT_TIFF;
#endif
    g_autoptr(TslDataset) made = write_values("a", format, (TslGrid){TSL_KIND_IMAGE, 2, 2}, 2);
    g_autoptr(GBytes) plain = load("a");
    gzFile packed = gzopen(tsl_scratch_path("a.gz"), "wb");

    gzfwrite(g_bytes_get_data(plain, NULL), 1, g_bytes_get_size(plain), packed);
    gzclose(packed);

    g_autoptr(TslDataset) back = tsl_must_read(tsl_scratch_path("a.gz"), NULL);

    tsl_assert_same_values(back->data[1], made->data[1]);
    assert_half_refused("a.gz");
}

static const char *write_zip(const char *const *names)
{
    struct archive *zip = archive_write_new();

    archive_write_set_format_zip(zip);
    archive_write_set_bytes_in_last_block(zip, 1);
    archive_write_open_filename(zip, tsl_scratch_path("a.npz"));
    for (; *names; names++) {
        g_autoptr(GBytes) bytes = load(*names);
        struct archive_entry *entry = archive_entry_new();

        archive_entry_set_pathname(entry, *names);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)g_bytes_get_size(bytes));
        archive_write_header(zip, entry);
        archive_write_data(zip, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        archive_entry_free(entry);
    }
    archive_write_free(zip);
    return tsl_scratch_path("a.npz");
}

static void test_npz(void)
{
    g_autoptr(TslDataset) data =
        write_values("data.npy", TSL_FORMAT_NPY, (TslGrid){TSL_KIND_SIGNAL, 1, 4}, 2);
    g_autoptr(TslDataset) other =
        write_values("other.npy", TSL_FORMAT_NPY, (TslGrid){TSL_KIND_SIGNAL, 1, 5}, 1);
    g_autoptr(TslDataset) rate =
        write_values("fs.npy", TSL_FORMAT_NPY, (TslGrid){TSL_KIND_SIGNAL, 1, 1}, 1);
    g_autoptr(TslDataset) back =
        tsl_must_read(write_zip((const char *[]){"fs.npy", "data.npy", NULL}), NULL);

    tsl_assert_same_values(back->data[1], data->data[1]);
    g_assert_cmpfloat(back->rate, ==, tsl_value_at(rate, 0, 0));
    assert_half_refused("a.npz");
    tsl_assert_refused(write_zip((const char *[]){"data.npy", "other.npy", NULL}), NULL,
                       "--variable: data, other");

    g_autoptr(TslDataset) chosen =
        tsl_must_read(tsl_scratch_path("a.npz"), &(TslReadOptions){.variable = "other"});

    tsl_assert_same_values(chosen->data[0], other->data[0]);
    tsl_scratch_write("a.csv", "1,2\n", -1);
    tsl_assert_refused(write_zip((const char *[]){"a.csv", NULL}), NULL, "ZIP archive");
}

static void write_tone(int format, const char *comment)
{
    SNDFILE *file = sf_open(tsl_scratch_path("a"), SFM_WRITE,
                            &(SF_INFO){.samplerate = 16000, .channels = 1, .format = format});

    g_assert_nonnull(file);
    if (comment)
        sf_set_string(file, SF_STR_COMMENT, comment);
    for (int frame = 0; frame < N_FRAMES; frame++)
        sf_writef_double(file, &(double){sin(frame * (0.1 + frame * 1e-5)) / 2}, 1);
    sf_close(file);
}

static void assert_tone(const char *name, const char *format)
{
    g_autoptr(TslDataset) sound = tsl_must_read(tsl_scratch_path(name), NULL);

    tsl_assert_size(sound, 1, 1, N_FRAMES);
    g_assert_cmpstr(sound->provenance->format, ==, format);
    g_assert_cmpfloat(sound->rate, ==, 16000);
    g_assert_cmpfloat_with_epsilon(sound->data[0]->deviation, sqrt(0.125), 0.03);
}

static void test_sounds(void)
{
    static const struct {
        int format;
        const char *name;
    } cases[] = {
        {SF_FORMAT_OGG | SF_FORMAT_VORBIS, "Ogg"},
        {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, "MP3"},
        {SF_FORMAT_AIFF | SF_FORMAT_PCM_16, "AIFF"},
        {SF_FORMAT_CAF | SF_FORMAT_PCM_16, "Sound"},
        {SF_FORMAT_W64 | SF_FORMAT_PCM_16, "Sound"},
        {SF_FORMAT_AU | SF_FORMAT_PCM_16, "Sound"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_tone(cases[i].format, NULL);
        assert_tone("a", cases[i].name);
        assert_half_refused("a");
    }
}

static void test_tagged_flac(void)
{
    write_tone(SF_FORMAT_FLAC | SF_FORMAT_PCM_16, NULL);

    g_autoptr(GBytes) flac = load("a");
    g_autoptr(GString) tagged = g_string_new_len("ID3\3\0\0\0\0\0\4\0\0\0\0", 14);

    g_string_append_len(tagged, g_bytes_get_data(flac, NULL), (gssize)g_bytes_get_size(flac));
    tsl_scratch_write("b", tagged->str, (gssize)tagged->len);
    assert_tone("b", "FLAC");
}

static void test_cut_wav_with_long_comment(void)
{
    g_autofree char *comment = g_strnfill(2000, 'x');

    write_tone(SF_FORMAT_WAV | SF_FORMAT_PCM_16, comment);
    assert_tone("a", "WAV");
    assert_half_refused("a");
}

static void test_foreign(void)
{
    static const struct {
        char bytes[24];
        const char *cause;
    } cases[] = {
        {"\x89HDF\r\n\x1a\n", "is HDF5"},
        {"RIFF\1\0\0\0WEBPVP8 ", "is WebP"},
        {"\0\0\0\x64\0\0\0\x1f", "is FIF"},
        {"BM\x36\1", "is BMP"},
        {"\7\7\7\x80", "nor in any format"},
        {"\xff\xfe"
         "1\0,\0"
         "2\0",
         "--encoding"},
    };
    g_autoptr(TslDataset) table =
        tsl_must_read(tsl_scratch_write("b", "BMI,age\n20.5,31\n23.5,30\n21,60\n", -1), NULL);

    tsl_assert_size(table, 2, 1, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        tsl_assert_refused(tsl_scratch_write("a", cases[i].bytes, sizeof cases[i].bytes), NULL,
                           cases[i].cause);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/containers/gzip", test_gzip);
    g_test_add_func("/containers/npz", test_npz);
    g_test_add_func("/containers/sounds", test_sounds);
    g_test_add_func("/containers/tagged-flac", test_tagged_flac);
    g_test_add_func("/containers/cut-wav", test_cut_wav_with_long_comment);
    g_test_add_func("/containers/foreign", test_foreign);
    return g_test_run();
}
