#include "formats/tsl-read.h"

#include <glib/gi18n-lib.h>

#include "formats/tsl-join.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-selection.h"

#define MAX_PER_FORMAT 4

#define OPTION(name) (1U << TSL_READ_OPTION_##name)
#define COMMON_OPTIONS (OPTION(CHANNELS) | OPTION(EXCLUDE))
#define ARRAY_OPTIONS (OPTION(AS) | OPTION(CHANNEL_AXIS) | OPTION(SHAPE))
#define TEXT_OPTIONS (OPTION(SEPARATOR) | OPTION(DECIMAL) | OPTION(ENCODING))

#ifdef TSL_HAVE_FITS
#define READ_FITS tsl_read_apart
#else
#define READ_FITS NULL
#endif
#ifdef TSL_HAVE_MAT
#define READ_MAT tsl_read_apart
#else
#define READ_MAT NULL
#endif

typedef struct {
    const char *name;
    TslReader *read;                        /* NULL where this build lacks the library */
    const char *signatures[MAX_PER_FORMAT]; /* what a file starts with */
    const char *suffixes[MAX_PER_FORMAT];
    unsigned options;
    bool (*confirm)(const TslInput *input); /* where a signature is not enough */
} Format;

/* The first match reads the file. Raw cubes and text have no signature, so they come last. */
static const Format formats[] = {
    {"PNG", tsl_read_png, {"\x89PNG"}, .suffixes = {"png"}},
    {"JPEG", tsl_read_jpeg, {"\xff\xd8\xff"}, .suffixes = {"jpg", "jpeg"}},
    {"TIFF", tsl_read_tiff, {"II*", "II+", "MM?*", "MM?+"}, .suffixes = {"tif", "tiff", "lsm"}},
    {"WAV", tsl_read_sound, {"RIFF????WAVE", "RIFX????WAVE", "RF64????WAVE"}, .suffixes = {"wav"}},
    {"FLAC", tsl_read_sound, {"fLaC"}, .suffixes = {"flac"}},
    {"NPY", tsl_read_npy, {"\x93NUMPY"}, {"npy"}, .options = ARRAY_OPTIONS},
    {"MAT", READ_MAT, {"MATLAB ?.? MAT"}, {"mat"}, .options = ARRAY_OPTIONS | OPTION(VARIABLE)},
    {"FITS", READ_FITS, {"SIMPLE  ="}, {"fits", "fit", "fts"}, .options = OPTION(VARIABLE)},
    {"BDF", tsl_read_edf, {"\377BIOSEMI"}, .suffixes = {"bdf"}},
    {"EDF", tsl_read_edf, {"0       "}, {"edf"}, .confirm = tsl_is_edf},
    {"ENVI", tsl_read_envi_header, {"ENVI\n", "ENVI\r"}, .suffixes = {"hdr"}},
    {"ENVI", tsl_read_envi_raw, {""}, {"bsq", "bil", "bip", "img"}, .confirm = tsl_is_envi_raw},
    {N_("Text"),
     tsl_read_table,
     {""},
     {"csv", "tsv", "txt", "dat"},
     .options = ARRAY_OPTIONS | TEXT_OPTIONS},
};

/* A question mark stands for any byte. */
static bool has_signature(const TslInput *input, const char *signature)
{
    for (size_t i = 0; signature[i]; i++)
        if (i >= input->size || (signature[i] != '?' && (uint8_t)signature[i] != input->bytes[i]))
            return false;
    return true;
}

static const Format *find_format(const TslInput *input)
{
    for (const Format *format = formats;; format++)
        for (size_t i = 0; i < MAX_PER_FORMAT && format->signatures[i]; i++)
            if (has_signature(input, format->signatures[i]) &&
                (!format->confirm || format->confirm(input)))
                return format;
}

static TslDataset *read_mapped(const TslInput *input, GError **error)
{
    const Format *format = find_format(input);

    input->provenance->format = format->name;
    input->provenance->options |= format->options;
    if (format->read)
        return format->read(input, error);
    tsl_refuse(error, _("It is a %s file, and Teasel was built without the library for those."),
               format->name);
    return NULL;
}

static TslDataset *read_file(const char *path, const TslReadOptions *options,
                             TslProvenance *provenance, GCancellable *cancellable, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autoptr(GMappedFile) file = tsl_map_file(path, error);
    TslDataset *dataset = NULL;

    if (file) {
        const TslInput input = {.path = path,
                                .name = name,
                                .bytes = (const uint8_t *)g_mapped_file_get_contents(file),
                                .size = g_mapped_file_get_length(file),
                                .options = options,
                                .provenance = provenance,
                                .cancellable = cancellable};
        dataset = read_mapped(&input, error);
    }
    if (!dataset)
        g_prefix_error(error, "%s: ", name);
    return dataset;
}

/* These two ask for other data, so passing over one would give a wrong result in silence. */
static bool check_heeded(const TslReadOptions *options, const TslDataset *dataset, GError **error)
{
    static const TslReadOption demands[] = {TSL_READ_OPTION_VARIABLE, TSL_READ_OPTION_SHAPE};

    for (size_t i = 0; i < G_N_ELEMENTS(demands); i++) {
        g_autofree char *text = tsl_read_options_format(options, demands[i]);

        if (text && !tsl_read_option_applies(dataset->provenance, demands[i]))
            return tsl_refuse(error, _("%s: --%s does not apply to this kind of file."),
                              dataset->name, tsl_read_option_info(demands[i])->name);
    }
    return true;
}

TslDataset *tsl_read_noting(const char *const *paths, const TslReadOptions *options,
                            TslProvenance *provenance, GCancellable *cancellable, GError **error)
{
    static const TslReadOptions defaults;
    g_autoptr(TslDataset) whole = NULL;

    g_return_val_if_fail(paths && paths[0], NULL);

    options = options ? options : &defaults;
    provenance->paths = g_strdupv((GStrv)paths);
    provenance->options = COMMON_OPTIONS;
    for (size_t i = 0; paths[i]; i++) {
        g_autoptr(TslDataset) part = read_file(paths[i], options, provenance, cancellable, error);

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
    g_assert(whole);
    whole->provenance = tsl_provenance_ref(provenance);
    if (!check_heeded(options, whole, error))
        return NULL;
    tsl_dataset_seal(whole);
    return tsl_select_channels(whole, options->channels, options->exclude, error);
}

TslDataset *tsl_read(const char *const *paths, const TslReadOptions *options,
                     GCancellable *cancellable, GError **error)
{
    g_autoptr(TslProvenance) provenance = tsl_provenance_new();

    return tsl_read_noting(paths, options, provenance, cancellable, error);
}

GStrv tsl_read_suffixes(void)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (size_t row = 0; row < G_N_ELEMENTS(formats); row++)
        for (size_t i = 0; formats[row].read && i < MAX_PER_FORMAT && formats[row].suffixes[i]; i++)
            g_strv_builder_add(builder, formats[row].suffixes[i]);
    return g_strv_builder_end(builder);
}
