#include "formats/tsl-read.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "formats/tsl-electrodes.h"
#include "formats/tsl-foreign.h"
#include "formats/tsl-gzip.h"
#include "formats/tsl-join.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-selection.h"

#define MAX_PER_FORMAT 4

#define OPTION(name) (1U << TSL_READ_OPTION_##name)
#define COMMON_OPTIONS (OPTION(CHANNELS) | OPTION(EXCLUDE))
#define ARRAY_OPTIONS (OPTION(AS) | OPTION(CHANNEL_AXIS) | OPTION(SHAPE) | OPTION(RATE))
#define TEXT_OPTIONS \
    (OPTION(SEPARATOR) | OPTION(DECIMAL) | OPTION(ENCODING) | OPTION(SKIP_ROWS) | OPTION(ROLES))

#ifdef TSL_HAVE_FITS
#define READ_FITS tsl_read_apart
#else
#define READ_FITS NULL
#endif
#ifdef TSL_HAVE_MAT
#define READ_MAT tsl_read_apart
#define READ_EEGLAB_PART read_eeglab_part

static TslDataset *read_eeglab_part(const TslInput *input, GError **error)
{
    return tsl_read_by_header(input, ".set", tsl_read_apart, error);
}
#else
#define READ_MAT NULL
#define READ_EEGLAB_PART NULL
#endif

/* The name of a ZIP archive's first member follows a header of 30 bytes, which has its length. */
static bool is_npz(const TslInput *input)
{
    const size_t end =
        input->size < 30 ? 0 : 30 + input->bytes[26] + 256 * (size_t)input->bytes[27];

    return end > 0 && end <= input->size && memcmp(input->bytes + end - 4, ".npy", 4) == 0;
}

static bool is_eeglab_part(const TslInput *input)
{
    return g_str_has_suffix(input->path, ".fdt");
}

typedef struct {
    const char *name;
    TslReader *read;                        /* NULL where this build lacks the library */
    const char *signatures[MAX_PER_FORMAT]; /* what a file starts with */
    const char *suffixes[MAX_PER_FORMAT];
    unsigned options;
    bool (*confirm)(const TslInput *input); /* where a signature is not enough */
} Format;

/* The first match reads the file. Raw values and text have no signature, so they come last. */
static const Format formats[] = {
    {"PNG", tsl_read_png, {"\x89PNG"}, .suffixes = {"png"}},
    {"JPEG", tsl_read_jpeg, {"\xff\xd8\xff"}, .suffixes = {"jpg", "jpeg"}},
    {"TIFF",
     tsl_read_tiff,
     {"II*", "II+", "MM?*", "MM?+"},
     {"tif", "tiff", "lsm"},
     .options = OPTION(AS)},
    {"WAV", tsl_read_sound, {"RIFF????WAVE", "RIFX????WAVE", "RF64????WAVE"}, .suffixes = {"wav"}},
    {"FLAC", tsl_read_sound, {"fLaC"}, .suffixes = {"flac"}},
    {"Ogg", tsl_read_sound, {"OggS"}, .suffixes = {"ogg", "opus"}},
    {"NPY", tsl_read_npy, {"\x93NUMPY"}, {"npy"}, .options = ARRAY_OPTIONS},
    {"NPZ", tsl_read_apart, {"PK\3\4"}, {"npz"}, ARRAY_OPTIONS | OPTION(VARIABLE), is_npz},
    {"MAT",
     READ_MAT,
     {"MATLAB ?.? MAT"},
     {"mat", "set"},
     .options = ARRAY_OPTIONS | OPTION(VARIABLE)},
    {"FITS",
     READ_FITS,
     {"SIMPLE  ="},
     {"fits", "fit", "fts", "fits.gz"},
     .options = OPTION(VARIABLE)},
    {"NIfTI", tsl_read_nifti, {""}, {"nii", "nii.gz"}, OPTION(AS), tsl_is_nifti},
    {"BDF", tsl_read_edf, {"\377BIOSEMI"}, .suffixes = {"bdf"}},
    {"EDF", tsl_read_edf, {"0       "}, {"edf"}, .confirm = tsl_is_edf},
    {"ENVI", tsl_read_envi_header, {"ENVI\n", "ENVI\r"}, .suffixes = {"hdr"}},
    {"BrainVision",
     tsl_read_brainvision,
     {"Brain Vision ", "BrainVision ",
      "\xef\xbb\xbf"
      "Brain"},
     {"vhdr"},
     .confirm = tsl_is_brainvision},
    {"WFDB", tsl_read_wfdb, {""}, {"hea"}, .confirm = tsl_is_wfdb},
    {"BrainVision", tsl_read_brainvision_part, {""}, {"eeg"}, .confirm = tsl_is_brainvision_part},
    {"WFDB", tsl_read_wfdb_part, {""}, .confirm = tsl_is_wfdb_part},
    {"MAT", READ_EEGLAB_PART, {""}, {"fdt"}, .confirm = is_eeglab_part},
    {"ENVI", tsl_read_envi_raw, {""}, {"bsq", "bil", "bip", "img"}, .confirm = tsl_is_envi_raw},
    {"MAT", READ_MAT, {""}, .options = ARRAY_OPTIONS | OPTION(VARIABLE), .confirm = tsl_is_mat_4},
    {N_("Sound"), tsl_read_sound, {""}, {"mp3", "aiff", "aif"}, .confirm = tsl_is_sound},
    {"", tsl_refuse_foreign, {""}, .confirm = tsl_is_foreign},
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
    if (!format->read) {
        tsl_refuse(error, _("It is a %s file, and Teasel was built without the library for those."),
                   format->name);
        return NULL;
    }

    TslDataset *dataset = format->read(input, error);

    /* A reader may find a format inside its own, as EEGLAB's is in MAT; that leaves no doubts. */
    if (g_str_equal(input->provenance->format, format->name))
        input->provenance->options |= format->options;
    return dataset;
}

static TslDataset *read_packed(const TslInput *packed, GError **error)
{
    g_autoptr(TslUnpacked) unpacked = tsl_unpack(packed, error);

    if (!unpacked)
        return NULL;

    const TslInput input = tsl_input_for(packed, unpacked->path, unpacked->file);

    return read_mapped(&input, error);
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
        dataset = (tsl_is_gzip(&input) ? read_packed : read_mapped)(&input, error);
    }
    if (!dataset)
        g_prefix_error(error, "%s: ", name);
    return dataset;
}

/* These ask for other data, so passing over one would give a wrong result in silence. */
static bool check_heeded(const TslReadOptions *options, const TslDataset *dataset, GError **error)
{
    static const TslReadOption demands[] = {TSL_READ_OPTION_VARIABLE,  TSL_READ_OPTION_SHAPE,
                                            TSL_READ_OPTION_SKIP_ROWS, TSL_READ_OPTION_ROLES,
                                            TSL_READ_OPTION_RATE,      TSL_READ_OPTION_ELECTRODES};

    for (size_t i = 0; i < G_N_ELEMENTS(demands); i++) {
        g_autofree char *text = tsl_read_options_format(options, demands[i]);

        if (text && !tsl_read_option_applies(dataset->provenance, demands[i]))
            return tsl_refuse(error, _("%s: --%s does not apply to this kind of file."),
                              dataset->name, tsl_read_option_info(demands[i])->name);
    }
    if (options->as == TSL_READ_AS_STACK && !tsl_grid_is_stack(dataset->grid))
        return tsl_refuse(error, _("%s has no slices to read as a stack."), dataset->name);
    if (options->rate > 0 && dataset->grid.kind == TSL_KIND_IMAGE)
        return tsl_refuse(error, _("“%s” is for signals, but %s holds images."), "--rate",
                          dataset->name);
    return true;
}

/* A time column that disagrees no longer stands for the rate in exports. */
static void impose_rate(TslDataset *dataset, double rate)
{
    for (size_t i = 0; rate != dataset->rate && i < dataset->channels->len; i++)
        tsl_dataset_channel(dataset, i)->is_time = false;
    dataset->rate = rate;
}

TslDataset *tsl_read_noting(const char *const *paths, const TslReadOptions *options,
                            TslProvenance *provenance, GCancellable *cancellable, GError **error)
{
    static const TslReadOptions defaults;
    g_autoptr(TslDataset) whole = NULL;

    g_return_val_if_fail(paths && paths[0], NULL);

    options = options ? options : &defaults;
    provenance->paths = g_strdupv((GStrv)paths);
    provenance->has_first_rules = options->rules == TSL_RULES_FIRST;
    provenance->options = COMMON_OPTIONS | (provenance->has_first_rules ? OPTION(RULES) : 0);
    for (size_t i = 0; paths[i]; i++) {
        g_autoptr(TslDataset) part = read_file(paths[i], options, provenance, cancellable, error);

        if (!part)
            return NULL;
        if (options->rate > 0)
            impose_rate(part, options->rate);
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
    provenance->options |=
        whole->grid.kind == TSL_KIND_SIGNAL && !whole->is_sound ? OPTION(ELECTRODES) : 0;
    if (!check_heeded(options, whole, error) ||
        !tsl_place_electrodes(whole, options->electrodes, error))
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
