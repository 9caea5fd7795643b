#include "formats/tsl-read.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "formats/tsl-join.h"
#include "formats/tsl-reader.h"

#define MAX_PER_FORMAT 4

typedef struct {
    TslReader *read;
    const char *signatures[MAX_PER_FORMAT]; /* what a file starts with */
    const char *suffixes[MAX_PER_FORMAT];
} Format;

/* The first match reads the file. Text has no signature, so tables come last. */
static const Format formats[] = {
    {tsl_read_png, {"\x89PNG"}, {"png"}},
    {tsl_read_jpeg, {"\xff\xd8\xff"}, {"jpg", "jpeg"}},
    {tsl_read_tiff, {"II*", "II+", "MM?*", "MM?+"}, {"tif", "tiff", "lsm"}},
    {tsl_read_sound, {"RIFF????WAVE", "RIFX????WAVE", "RF64????WAVE"}, {"wav"}},
    {tsl_read_sound, {"fLaC"}, {"flac"}},
    {tsl_read_npy, {"\x93NUMPY"}, {"npy"}},
    {tsl_read_table, {""}, {"csv", "tsv", "txt", "dat"}},
};

/* A question mark stands for any byte. */
static bool has_signature(const TslInput *input, const char *signature)
{
    for (size_t i = 0; signature[i]; i++)
        if (i >= input->size || (signature[i] != '?' && (uint8_t)signature[i] != input->bytes[i]))
            return false;
    return true;
}

static TslReader *find_reader(const TslInput *input)
{
    for (const Format *format = formats;; format++)
        for (size_t i = 0; i < MAX_PER_FORMAT && format->signatures[i]; i++)
            if (has_signature(input, format->signatures[i]))
                return format->read;
}

static GMappedFile *map_file(const char *path, GError **error)
{
    /* Without O_NONBLOCK, opening a pipe waits for a writer. */
    const int descriptor = g_open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
    GMappedFile *file = NULL;
    struct stat status;

    if (descriptor < 0) {
        const int code = errno;
        g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(code), "%s.", g_strerror(code));
        return NULL;
    }
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        tsl_refuse(error, _("It is a folder, a pipe or a device, not a file."));
    else if (status.st_size == 0)
        tsl_refuse(error, _("It is empty."));
    else
        file = g_mapped_file_new_from_fd(descriptor, FALSE, error);
    close(descriptor);
    return file;
}

static TslDataset *read_file(const char *path, const TslReadOptions *options,
                             GCancellable *cancellable, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autoptr(GMappedFile) file = map_file(path, error);
    TslDataset *dataset = NULL;

    if (file) {
        const TslInput input = {.path = path,
                                .name = name,
                                .bytes = (const uint8_t *)g_mapped_file_get_contents(file),
                                .size = g_mapped_file_get_length(file),
                                .options = options,
                                .cancellable = cancellable};
        dataset = find_reader(&input)(&input, error);
    }
    if (!dataset)
        g_prefix_error(error, "%s: ", name);
    return dataset;
}

TslDataset *tsl_read(const char *const *paths, const TslReadOptions *options,
                     GCancellable *cancellable, GError **error)
{
    static const TslReadOptions defaults;
    g_autoptr(TslDataset) whole = NULL;

    g_return_val_if_fail(paths && paths[0], NULL);

    for (size_t i = 0; paths[i]; i++) {
        g_autoptr(TslDataset) part =
            read_file(paths[i], options ? options : &defaults, cancellable, error);

        if (!part)
            return NULL;
        if (paths[1])
            tsl_join_prepare(part);
        if (!whole)
            whole = g_steal_pointer(&part);
        else if (!tsl_join(whole, part, error))
            return NULL;
    }
    if (paths[1])
        tsl_join_finish(whole, g_strv_length((GStrv)paths));
    tsl_dataset_seal(whole);
    return g_steal_pointer(&whole);
}

GStrv tsl_read_suffixes(void)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (size_t row = 0; row < G_N_ELEMENTS(formats); row++)
        for (size_t i = 0; i < MAX_PER_FORMAT && formats[row].suffixes[i]; i++)
            g_strv_builder_add(builder, formats[row].suffixes[i]);
    return g_strv_builder_end(builder);
}
