#include "export/tsl-export-dataset.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "core/tsl-error.h"
#include "export/tsl-folder.h"
#include "formats/tsl-write.h"

/* WAV holds a whole number of samples a second. */
#define WAV_RATE_TOLERANCE 1e-3

/* Channels that make one PNG file. */
typedef struct {
    size_t first, count;
} Picture;

/* Whether red, green and blue, each with a known white, stand together from `first` on. */
static bool starts_colour_picture(const TslDataset *dataset, size_t first)
{
    size_t next = first;

    for (TslPrimary primary = TSL_PRIMARY_RED; primary <= TSL_PRIMARY_BLUE; primary++, next++)
        if (next >= dataset->channels->len ||
            tsl_dataset_channel(dataset, next)->primary != primary ||
            tsl_dataset_channel(dataset, next)->white == 0)
            return false;
    return true;
}

static GArray *list_pictures(const TslDataset *dataset)
{
    GArray *pictures = g_array_new(FALSE, FALSE, sizeof(Picture));
    const size_t n_channels = dataset->channels->len;

    for (Picture picture = {0}; picture.first < n_channels; picture.first += picture.count) {
        const TslChannel *channel = tsl_dataset_channel(dataset, picture.first);

        picture.count = starts_colour_picture(dataset, picture.first) ? 3 : 1;
        if (channel->role != TSL_ROLE_DATA)
            continue;
        const size_t next = picture.first + picture.count;
        if (channel->white > 0 && next < n_channels &&
            tsl_dataset_channel(dataset, next)->role == TSL_ROLE_ALPHA)
            picture.count++;
        g_array_append_val(pictures, picture);
    }
    return pictures;
}

/* The picture alone, at the size that its file had. */
static TslDataset *cut_out(const TslDataset *dataset, Picture picture, GError **error)
{
    const TslChannel *first = tsl_dataset_channel(dataset, picture.first);
    g_autoptr(TslDataset) cut = tsl_dataset_new_like(dataset);
    const size_t width = MIN(first->own_width, dataset->grid.width);

    cut->grid = tsl_grid_resize(dataset->grid, MIN(first->own_height, dataset->grid.height), width);
    for (size_t i = picture.first; i < picture.first + picture.count; i++) {
        const TslChannel *whole = tsl_dataset_channel(dataset, i);
        TslChannel *channel = tsl_dataset_add_channel_like(cut, whole, error);

        if (!channel)
            return NULL;
        for (size_t row = 0; row < cut->grid.height; row++)
            memcpy(channel->values + row * width, whole->values + row * dataset->grid.width,
                   width * sizeof(float));
    }
    tsl_dataset_seal(cut);
    return g_steal_pointer(&cut);
}

static bool write_picture(const char *path, const TslDataset *dataset, Picture picture,
                          GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) cut = NULL;

    if (tsl_dataset_channel(dataset, picture.first)->own_width > 0) {
        if (!(dataset = cut = cut_out(dataset, picture, error)))
            return false;
        picture.first = 0;
    }

    const TslChannel *channel = tsl_dataset_channel(dataset, picture.first);
    return channel->white > 0
               ? tsl_write_png_channels(path, dataset, picture.first, picture.count, cancellable,
                                        error)
               : tsl_write_png_values(path, dataset->grid, channel->values, cancellable, error);
}

static bool check_absent(const char *path, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);

    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                _("%s is already there; choose another name."), name);
    return false;
}

static bool write_pictures(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                           GError **error)
{
    g_autoptr(GArray) pictures = list_pictures(dataset);
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    const size_t stem_length = strlen(path) - (g_str_has_suffix(path, ".png") ? strlen(".png") : 0);

    if (pictures->len == 1)
        return write_picture(path, dataset, g_array_index(pictures, Picture, 0), cancellable,
                             error);
    for (size_t i = 0; i < pictures->len; i++) {
        g_autofree char *numbered = g_strdup_printf("%.*s-%zu.png", (int)stem_length, path, i + 1);

        if (!check_absent(numbered, error) ||
            !write_picture(numbered, dataset, g_array_index(pictures, Picture, i), cancellable,
                           error))
            break;
        g_ptr_array_add(written, g_steal_pointer(&numbered));
    }
    for (size_t i = 0; written->len < pictures->len && i < written->len; i++)
        g_unlink(written->pdata[i]);
    return written->len == pictures->len;
}

static const char *const names[TSL_N_FORMATS + 1] = {
    [TSL_FORMAT_NPY] = "npy",   [TSL_FORMAT_PNG] = "png",     [TSL_FORMAT_TIFF] = "tiff",
    [TSL_FORMAT_CSV] = "csv",   [TSL_FORMAT_WAV] = "wav",     [TSL_FORMAT_EDF] = "edf",
    [TSL_FORMAT_FITS] = "fits", [TSL_FORMAT_NIFTI] = "nifti",
};

static TslWriter *const writers[TSL_N_FORMATS] = {
    [TSL_FORMAT_NPY] = tsl_write_npy_dataset, [TSL_FORMAT_PNG] = write_pictures,
    [TSL_FORMAT_TIFF] = tsl_write_tiff,       [TSL_FORMAT_CSV] = tsl_write_csv_dataset,
    [TSL_FORMAT_WAV] = tsl_write_wav_dataset, [TSL_FORMAT_EDF] = tsl_write_edf,
    [TSL_FORMAT_FITS] = tsl_write_fits,       [TSL_FORMAT_NIFTI] = tsl_write_nifti,
};

const TslOptionInfo *tsl_format_option(void)
{
    static const TslOptionInfo info = {"format", N_("Format"),
                                       N_("The results’ format (default: what suits the input)"),
                                       .choices = names};

    return &info;
}

TslFormat tsl_format_default(const TslDataset *dataset)
{
    const char *read_as = dataset->provenance ? dataset->provenance->format : "";

    if (g_str_equal(read_as, "NPY"))
        return TSL_FORMAT_NPY;
    if (g_str_equal(read_as, "EDF") || g_str_equal(read_as, "BDF"))
        return TSL_FORMAT_EDF;
    if (g_str_equal(read_as, "NIfTI"))
        return TSL_FORMAT_NIFTI;
    if (dataset->grid.kind == TSL_KIND_SIGNAL)
        return dataset->is_sound ? TSL_FORMAT_WAV : TSL_FORMAT_CSV;

    if (tsl_grid_is_stack(dataset->grid) || tsl_is_on_map(dataset))
        return TSL_FORMAT_TIFF;

    /* Photographs and scans are for looking at; other images are measurements. */
    const bool is_picture = g_str_equal(read_as, "PNG") || g_str_equal(read_as, "JPEG") ||
                            starts_colour_picture(dataset, 0);
    return is_picture ? TSL_FORMAT_PNG : TSL_FORMAT_TIFF;
}

const char *tsl_format_suffix(TslFormat format, const TslDataset *dataset)
{
    return format == TSL_FORMAT_EDF     ? tsl_edf_suffix(dataset)
           : format == TSL_FORMAT_TIFF  ? "tif"
           : format == TSL_FORMAT_NIFTI ? "nii.gz"
                                        : names[format];
}

static char *spell_name(TslFormat format)
{
    return format == TSL_FORMAT_NIFTI ? g_strdup("NIfTI") : g_ascii_strup(names[format], -1);
}

bool tsl_format_check(TslFormat format, const TslDataset *dataset, GError **error)
{
    const bool is_image = dataset->grid.kind == TSL_KIND_IMAGE;
    const bool needs_image = format == TSL_FORMAT_PNG || format == TSL_FORMAT_TIFF ||
                             format == TSL_FORMAT_FITS || format == TSL_FORMAT_NIFTI;
    g_autofree char *name = spell_name(format);

    if (needs_image && !is_image)
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("%s is for images, but %s holds signals."), name, dataset->name);
    else if (format == TSL_FORMAT_PNG && tsl_grid_is_stack(dataset->grid))
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("PNG cannot hold the slices of %s; use TIFF, NIfTI or NPY."), dataset->name);
    else if ((format == TSL_FORMAT_WAV || format == TSL_FORMAT_EDF) &&
             (is_image || dataset->rate <= 0))
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("%s is for signals with a sample rate, but %s has none."), name,
                    dataset->name);
    else if (format == TSL_FORMAT_WAV &&
             (fabs(round(dataset->rate) / dataset->rate - 1) > WAV_RATE_TOLERANCE ||
              dataset->rate > G_MAXINT / 8))
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("WAV cannot hold a sample rate of %g Hz."), dataset->rate);
    else
        return format != TSL_FORMAT_EDF || tsl_edf_check(dataset, error);
    return false;
}

static bool has_room_for(TslFormat format, const TslDataset *dataset, const TslChannel *channel)
{
    switch (format) {
    case TSL_FORMAT_CSV:
        return channel->own_rate == 0;
    case TSL_FORMAT_PNG:
        return channel->role == TSL_ROLE_DATA ||
               (channel->role == TSL_ROLE_ALPHA && channel->white > 0);
    case TSL_FORMAT_WAV:
    case TSL_FORMAT_EDF:
        return channel->role == TSL_ROLE_DATA || channel->is_time ||
               (format == TSL_FORMAT_EDF && (dataset->edf_file || tsl_edf_takes_trigger(channel)));
    default:
        return channel->role == TSL_ROLE_DATA;
    }
}

char *tsl_format_describe_losses(TslFormat format, const TslDataset *dataset)
{
    g_autoptr(GString) list = g_string_new(NULL);
    g_autofree char *name = spell_name(format);

    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);

        if (!has_room_for(format, dataset, channel))
            g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", channel->name);
    }
    return list->len > 0
               ? g_strdup_printf(_("The %s file leaves out these channels: %s."), name, list->str)
               : NULL;
}

bool tsl_export_dataset(const TslDataset *dataset, TslFormat format, const char *path,
                        GCancellable *cancellable, GError **error)
{
    const TslProvenance *origin = dataset->provenance;

    if (origin && (!tsl_path_check_not_input(path, (const char **)origin->paths, error) ||
                   !tsl_path_check_not_input(path, (const char **)origin->companions, error)))
        return false;
    return tsl_format_check(format, dataset, error) &&
           writers[format](path, dataset, cancellable, error);
}
