#include "formats/tiff/tsl-hyperstack.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "formats/tiff/tsl-tiff-notes.h"
#include "formats/tsl-number.h"
#include "formats/tsl-units.h"

/* ImageJ keeps its labels in one tag, and the size of each piece of that in another. The first
 * piece lists the kinds of the others, and how many there are of each. */
#define IMAGEJ_SIZES_TAG 50838
#define IMAGEJ_PIECES_TAG 50839
#define IMAGEJ_MAGIC 0x494a494aU  /* IJIJ */
#define IMAGEJ_LABELS 0x6c61626cU /* labl */

#define LSM_TAG 34412
/* Where in the record the offset of the detectors' bands stands. */
#define LSM_BANDS_PLACE 204

/* The start of Zeiss's record, which is little-endian. */
typedef struct {
    uint32_t magic, size;
    uint32_t width, height, depth, n_channels, n_times;
    uint32_t type, thumbnail[2];
    double voxel[3]; /* metres */
} LsmInfo;

static double find_positive(TIFF *tiff, const char *key)
{
    g_autofree char *text = tsl_tiff_find_note(tiff, key);
    double number = 0;

    return text && tsl_parse_double(text, &number) ? fabs(number) : 0;
}

static size_t find_count(TIFF *tiff, const char *key)
{
    return (size_t)fmin(fmax(find_positive(tiff, key), 1), G_MAXINT);
}

static uint32_t get_word(TIFF *tiff, const uint8_t *bytes)
{
    uint32_t word = 0;

    memcpy(&word, bytes, sizeof word);
    return TIFFIsByteSwapped(tiff) ? GUINT32_SWAP_LE_BE(word) : word;
}

/* The first line of each plane's label. */
static GPtrArray *read_imagej_labels(TIFF *tiff)
{
    g_autoptr(GBytes) counts = tsl_tiff_get_private(tiff, IMAGEJ_SIZES_TAG, TIFF_LONG);
    g_autoptr(GBytes) pieces = tsl_tiff_get_private(tiff, IMAGEJ_PIECES_TAG, TIFF_BYTE);
    GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
    const size_t n_pieces = counts && pieces ? g_bytes_get_size(counts) / sizeof(uint32_t) : 0;

    if (n_pieces == 0)
        return labels;

    size_t total = 0;
    const uint32_t *sizes = g_bytes_get_data(counts, NULL);
    const uint8_t *bytes = g_bytes_get_data(pieces, &total);
    size_t offset = sizes[0];
    size_t piece = 1;

    for (size_t entry = 4; entry + 8 <= MIN(sizes[0], total); entry += 8) {
        const size_t end = MIN(piece + get_word(tiff, bytes + entry + 4), n_pieces);

        for (; piece < end && offset + sizes[piece] <= total; offset += sizes[piece++]) {
            if (get_word(tiff, bytes + entry) != IMAGEJ_LABELS)
                continue;

            char *label =
                g_convert((const char *)bytes + offset, sizes[piece], "UTF-8",
                          TIFFIsBigEndian(tiff) ? "UTF-16BE" : "UTF-16LE", NULL, NULL, NULL);

            g_ptr_array_add(labels, g_strdelimit(label ? label : g_strdup(""), "\r\n", '\0'));
        }
    }
    return labels;
}

/* Labels belong to planes, and name a channel only where all its planes have the same. */
static GPtrArray *find_imagej_names(TIFF *tiff, size_t n_channels)
{
    g_autoptr(GPtrArray) labels = read_imagej_labels(tiff);

    for (size_t i = n_channels; i < labels->len; i++)
        if (!g_str_equal(labels->pdata[i], labels->pdata[i - n_channels]))
            return NULL;
    if (labels->len < n_channels)
        return NULL;
    g_ptr_array_set_size(labels, (int)n_channels);
    return g_steal_pointer(&labels);
}

static void read_imagej(TIFF *tiff, size_t n_samples, TslTiffAxes *axes)
{
    g_autofree char *unit = tsl_tiff_find_note(tiff, "unit");
    g_autofree char *time_unit = tsl_tiff_find_note(tiff, "tunit");

    *axes = (TslTiffAxes){TSL_HYPERSTACK_IMAGEJ,
                          find_count(tiff, "channels"),
                          find_count(tiff, "slices"),
                          find_count(tiff, "frames"),
                          .slice_distance = find_positive(tiff, "spacing") * tsl_metres_in(unit),
                          .interval = find_positive(tiff, "finterval") *
                                      tsl_seconds_in(time_unit ? time_unit : "s")};
    /* ImageJ calls the pages of any file slices, so by themselves they declare nothing. */
    if (find_positive(tiff, "channels") == 0 && n_samples == 1 &&
        MIN(axes->depth, axes->n_volumes) == 1) {
        axes->n_channels = MAX(find_count(tiff, "images"), axes->depth * axes->n_volumes);
        axes->depth = axes->n_volumes = 1;
    }
    if (n_samples == 1)
        axes->names = find_imagej_names(tiff, axes->n_channels);
}

static void read_lsm(TIFF *tiff, TslTiffAxes *axes)
{
    g_autoptr(GBytes) record = tsl_tiff_get_private(tiff, LSM_TAG, TIFF_BYTE);
    LsmInfo info;

    if (!record || G_BYTE_ORDER != G_LITTLE_ENDIAN || g_bytes_get_size(record) < sizeof info)
        return;
    memcpy(&info, g_bytes_get_data(record, NULL), sizeof info);
    axes->pixel_size = tsl_pixel_size(TSL_PIXEL_METRES, info.voxel[0], info.voxel[1]);
    axes->slice_distance = info.voxel[2];
    axes->depth = CLAMP(info.depth, 1, G_MAXINT);
    axes->n_volumes = CLAMP(info.n_times, 1, G_MAXINT);
    axes->n_channels = axes->depth * axes->n_volumes > 1; /* its channels are samples */
}

/* A count, and then each band's ends in metres. */
void tsl_lsm_read_wavelengths(const TslTiffFile *file, TslDataset *dataset)
{
    g_autoptr(GBytes) record = tsl_tiff_get_private(file->tiff, LSM_TAG, TIFF_BYTE);
    const uint8_t *place =
        record ? g_bytes_get_region(record, sizeof(uint32_t), LSM_BANDS_PLACE, 1) : NULL;
    const size_t start = place ? get_word(file->tiff, place) : 0;
    const size_t count = dataset->channels->len;
    double ends[2];

    if (start == 0 || G_BYTE_ORDER != G_LITTLE_ENDIAN ||
        start + sizeof(uint32_t) + count * sizeof ends > file->input->size ||
        get_word(file->tiff, file->input->bytes + start) != count)
        return;
    for (size_t i = 0; i < count; i++) {
        memcpy(ends, file->input->bytes + start + sizeof(uint32_t) + i * sizeof ends, sizeof ends);

        /* Whole nanometres, as the microscope names its channels, and so do tables of spectra. */
        const double middle = round((ends[0] + ends[1]) / 2 / 1e-9);
        if (!isnormal(middle) || middle < 0)
            continue;
        tsl_dataset_channel(dataset, i)->wavelength = middle;
        g_free(dataset->wavelength_unit);
        dataset->wavelength_unit = g_strdup("nm");
    }
}

size_t tsl_tiff_axes_length(const TslTiffAxes *axes, char axis)
{
    return axis == 'C' ? axes->n_channels : axis == 'Z' ? axes->depth : axes->n_volumes;
}

size_t tsl_tiff_axes_plane(const TslTiffAxes *axes, const char *order, size_t place)
{
    size_t plane = 0;

    for (; *order; order++) {
        const size_t stride =
            *order == 'C' ? 1 : axes->n_channels * (*order == 'Z' ? 1 : axes->depth);

        plane += place % tsl_tiff_axes_length(axes, *order) * stride;
        place /= tsl_tiff_axes_length(axes, *order);
    }
    return plane;
}

/* {"shape": [4, 3, 32, 32], "axes": "ZCYX"}, where the axes after the pages' own are in a page. */
static void read_tifffile(const char *description, size_t n_samples, size_t n_pages,
                          TslTiffAxes *axes)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^\\{\"shape\": \\[([\\d, ]{1,80})\\].*\"axes\": \"([ZCT]{1,3})[CS]?YX[CS]?\"",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(regex, description, 0, &match))
        return;

    g_autofree char *shape = g_match_info_fetch(match, 1);
    g_autofree char *order = g_match_info_fetch(match, 2);
    g_auto(GStrv) lengths = g_strsplit(shape, ",", -1);
    TslTiffAxes found = {TSL_HYPERSTACK_NONE, 1, 1, 1};
    size_t n_planes = 1;
    size_t a = 0;

    for (; order[a] && lengths[a] && n_planes < n_pages && !memchr(order, order[a], a); a++) {
        const size_t length = CLAMP(g_ascii_strtoull(lengths[a], NULL, 10), 1, n_pages + 1);

        *(order[a] == 'C'   ? &found.n_channels
          : order[a] == 'Z' ? &found.depth
                            : &found.n_volumes) = length;
        n_planes *= length;
    }
    /* As in ImageJ's files, one axis alone may as well be the channels. */
    if (n_planes != n_pages || (strlen(order) == 1 && n_samples == 1))
        return;
    order[a] = '\0';
    g_strreverse(order);
    found.pages = g_new(size_t, n_pages);
    for (size_t page = 0; page < n_pages; page++)
        found.pages[tsl_tiff_axes_plane(&found, order, page)] = page;
    *axes = found;
}

void tsl_tiff_axes_read(TIFF *tiff, size_t n_pages, TslTiffAxes *axes)
{
    const size_t n_samples = tsl_tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    const char *description = "";

    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
    if (g_str_has_prefix(description, "ImageJ="))
        read_imagej(tiff, n_samples, axes);
    else if (*description == '{')
        read_tifffile(description, n_samples, n_pages, axes);
    else if (!tsl_ome_read(description, n_samples, n_pages, axes))
        read_lsm(tiff, axes);
}

void tsl_tiff_axes_clear(TslTiffAxes *axes)
{
    g_free(axes->pages);
    g_clear_pointer(&axes->names, g_ptr_array_unref);
}

static void write_imagej_labels(TIFF *tiff, const GPtrArray *channels, size_t n_planes)
{
    const uint32_t header[] = {IMAGEJ_MAGIC, IMAGEJ_LABELS, (uint32_t)n_planes};
    g_autoptr(GByteArray) pieces = g_byte_array_new();
    g_autofree uint32_t *sizes = g_new(uint32_t, 1 + n_planes);

    sizes[0] = sizeof header;
    g_byte_array_append(pieces, (const uint8_t *)header, sizeof header);
    for (size_t plane = 0; plane < n_planes; plane++) {
        const TslChannel *channel = channels->pdata[plane % channels->len];
        glong length = 0;
        g_autofree gunichar2 *label = g_utf8_to_utf16(channel->name, -1, NULL, &length, NULL);

        sizes[1 + plane] = (uint32_t)length * sizeof *label;
        g_byte_array_append(pieces, (const uint8_t *)label, sizes[1 + plane]);
    }
    tsl_tiff_set_private(tiff, IMAGEJ_SIZES_TAG, TIFF_LONG, sizes, (1 + n_planes) * sizeof *sizes);
    tsl_tiff_set_private(tiff, IMAGEJ_PIECES_TAG, TIFF_BYTE, pieces->data, pieces->len);
}

void tsl_imagej_write(TIFF *tiff, const TslDataset *dataset, const GPtrArray *channels)
{
    const TslGrid grid = dataset->grid;
    const TslPixelSize pixel = dataset->pixel_size;
    const size_t n_slices = tsl_grid_count_slices(grid);
    const double unit = pixel.unit == TSL_PIXEL_METRES ? TSL_MICROMETRE : 1;
    g_autoptr(GString) text = g_string_new(NULL);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_printf(text,
                    "ImageJ=1.11a\nimages=%zu\nchannels=%u\nslices=%zu\nframes=%zu\nhyperstack="
                    "true\nmode=grayscale\n",
                    n_slices * channels->len, channels->len, tsl_grid_depth(grid),
                    n_slices / tsl_grid_depth(grid));
    if (pixel.unit != TSL_PIXEL_UNKNOWN) {
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, unit / pixel.width);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, unit / pixel.height);
        g_string_append(text, pixel.unit == TSL_PIXEL_METRES ? "unit=um\n" : "unit=deg\n");
    }
    if (pixel.unit != TSL_PIXEL_UNKNOWN && grid.slices.spacing > 0) {
        tsl_format_digits(grid.slices.spacing * pixel.width / unit, FLT_DIG + 1, digits);
        g_string_append_printf(text, "spacing=%s\n", digits);
    }
    if (grid.slices.interval > 0)
        g_string_append_printf(text, "finterval=%s\n",
                               tsl_format_double(grid.slices.interval, digits));
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, text->str);
    write_imagej_labels(tiff, channels, n_slices * channels->len);
}
