#include "formats/tiff/tsl-geotiff.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "formats/tsl-number.h"

#define GDAL_METADATA_TAG 42112
#define GDAL_NO_DATA_TAG 42113

static const struct {
    uint32_t tag;
    TIFFDataType type;
} tags[] = {
    [TSL_PLACEMENT_GEO_SCALE] = {33550, TIFF_DOUBLE},
    [TSL_PLACEMENT_GEO_TIE_POINTS] = {33922, TIFF_DOUBLE},
    [TSL_PLACEMENT_GEO_MATRIX] = {34264, TIFF_DOUBLE},
    [TSL_PLACEMENT_GEO_KEYS] = {34735, TIFF_SHORT},
    [TSL_PLACEMENT_GEO_DOUBLES] = {34736, TIFF_DOUBLE},
    [TSL_PLACEMENT_GEO_TEXT] = {TSL_GEO_TEXT_TAG, TIFF_ASCII},
};

bool tsl_geotiff_is_present(TIFF *tiff)
{
    g_autoptr(GBytes) keys =
        tsl_tiff_get_private(tiff, tags[TSL_PLACEMENT_GEO_KEYS].tag, TIFF_SHORT);
    g_autoptr(GBytes) no_data = tsl_tiff_get_private(tiff, GDAL_NO_DATA_TAG, TIFF_ASCII);

    return keys || no_data;
}

/* A new string, or NULL. */
static char *get_text(TIFF *tiff, uint32_t tag)
{
    g_autoptr(GBytes) bytes = tsl_tiff_get_private(tiff, tag, TIFF_ASCII);
    g_autofree char *text =
        bytes ? g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL;

    return text ? g_utf8_make_valid(text, -1) : NULL;
}

void tsl_geotiff_read_no_data(TIFF *tiff, TslSampleType *type)
{
    g_autofree char *text = get_text(tiff, GDAL_NO_DATA_TAG);

    if (text && !tsl_sample_type_set_no_data(type, text))
        type->has_no_data = false;
}

/* After a header of four numbers, each key is its id, where its value is, a count, and the value.
 */
static unsigned find_key(GBytes *directory, unsigned key, unsigned fallback)
{
    size_t size = 0;
    const uint16_t *numbers = directory ? g_bytes_get_data(directory, &size) : NULL;

    for (size_t i = 4; i + 4 <= size / sizeof *numbers; i += 4)
        if (numbers[i] == key && numbers[i + 1] == 0)
            return numbers[i + 3];
    return fallback;
}

/* 0 past the end. */
static double get_double(GBytes *record, size_t index)
{
    const double *value =
        record ? g_bytes_get_region(record, sizeof *value, index * sizeof *value, 1) : NULL;

    return value ? *value : 0;
}

static TslPixelSize find_pixel_size(GBytes *const *placement)
{
    GBytes *keys = placement[TSL_PLACEMENT_GEO_KEYS];
    GBytes *scale = placement[TSL_PLACEMENT_GEO_SCALE];
    GBytes *matrix = placement[TSL_PLACEMENT_GEO_MATRIX];
    const unsigned model = find_key(keys, TSL_GEO_KEY_MODEL, 0);

    if (model != TSL_GEO_MODEL_GEOGRAPHIC &&
        find_key(keys, TSL_GEO_KEY_LINEAR_UNIT, 0) != TSL_GEO_METRE)
        return (TslPixelSize){0};
    return tsl_pixel_size(
        model == TSL_GEO_MODEL_GEOGRAPHIC ? TSL_PIXEL_DEGREES : TSL_PIXEL_METRES,
        scale ? fabs(get_double(scale, 0)) : hypot(get_double(matrix, 0), get_double(matrix, 4)),
        scale ? fabs(get_double(scale, 1)) : hypot(get_double(matrix, 1), get_double(matrix, 5)));
}

/* GDAL escapes an item's text twice. */
static char *unescape(const char *text)
{
    static const char *const entities[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&amp;", "&"}};
    GString *plain = g_string_new(text);

    for (size_t i = 0; i < 2 * G_N_ELEMENTS(entities); i++)
        g_string_replace(plain, entities[i % G_N_ELEMENTS(entities)][0],
                         entities[i % G_N_ELEMENTS(entities)][1], 0);
    return g_string_free(plain, FALSE);
}

/* A value in the band's unit is scale x stored + offset. */
typedef struct {
    double scale, offset;
} Packing;

static void read_items(const char *metadata, TslDataset *dataset, Packing *packings)
{
    g_autoptr(GRegex) regex = g_regex_new(
        "<Item name=\"(\\w+)\" sample=\"(\\d{1,4})\"[^<>]*>([^<]{1,1000})<", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(regex, metadata, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *text = unescape(parts[3]);
        const size_t band = g_ascii_strtoull(parts[2], NULL, 10);
        TslChannel *channel =
            band < dataset->channels->len ? tsl_dataset_channel(dataset, band) : NULL;
        double number = 0;

        if (!channel)
            continue;
        if (!tsl_parse_double(text, &number))
            number = 0;
        if (g_str_equal(parts[1], "DESCRIPTION"))
            tsl_channel_take_name(channel, text);
        else if (g_str_equal(parts[1], "UNITTYPE"))
            tsl_channel_take_unit(channel, text);
        else if (g_str_equal(parts[1], "SCALE"))
            packings[band].scale = number;
        else if (g_str_equal(parts[1], "OFFSET"))
            packings[band].offset = number;
        else if (g_str_equal(parts[1], "wavelength"))
            channel->wavelength = number;
        else if (g_str_equal(parts[1], "wavelength_units") && !dataset->wavelength_unit)
            dataset->wavelength_unit = g_steal_pointer(&text);
    }
}

static bool unpack(TslChannel *channel, Packing packing, GError **error)
{
    const double scale = packing.scale != 0 ? packing.scale : 1;

    if (scale == 1 && packing.offset == 0)
        return true;
    channel->white = 0;
    channel->origin *= scale;
    for (size_t site = 0; site < channel->length; site++) {
        const double value = scale * (double)channel->values[site] + packing.offset;

        if (fabs(value) + fabs(channel->origin) > (double)FLT_MAX)
            return tsl_refuse_key("SCALE", error);
        channel->values[site] = (float)value;
    }
    return true;
}

bool tsl_geotiff_read(const TslTiffFile *file, TslDataset *dataset, GError **error)
{
    g_autofree char *metadata = get_text(file->tiff, GDAL_METADATA_TAG);
    g_autofree Packing *packings = g_new0(Packing, dataset->channels->len);

    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
        dataset->placement[i] = tsl_tiff_get_private(file->tiff, tags[i].tag, tags[i].type);
    if (tsl_is_on_map(dataset) && find_pixel_size(dataset->placement).unit != TSL_PIXEL_UNKNOWN)
        dataset->pixel_size = find_pixel_size(dataset->placement);
    if (metadata)
        read_items(metadata, dataset, packings);
    for (size_t band = 0; band < dataset->channels->len && !tsl_reads_as_first_release(file->input);
         band++)
        if (!unpack(tsl_dataset_channel(dataset, band), packings[band], error))
            return false;
    return true;
}

static void append_item(GString *metadata, const char *name, size_t band, const char *role,
                        const char *text)
{
    if (!text || !*text)
        return;

    g_autofree char *once = g_markup_escape_text(text, -1);
    g_autofree char *twice = g_markup_escape_text(once, -1);

    g_string_append_printf(metadata, "<Item name=\"%s\" sample=\"%zu\"", name, band);
    if (role)
        g_string_append_printf(metadata, " role=\"%s\"", role);
    g_string_append_printf(metadata, ">%s</Item>\n", twice);
}

void tsl_geotiff_write(TIFF *tiff, const TslDataset *dataset, const GPtrArray *channels,
                       bool has_floats)
{
    g_autoptr(GString) metadata = g_string_new("<GDALMetadata>\n");
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
        if (dataset->placement[i])
            tsl_tiff_set_private(tiff, tags[i].tag, tags[i].type,
                                 g_bytes_get_data(dataset->placement[i], NULL),
                                 g_bytes_get_size(dataset->placement[i]));
    for (size_t band = 0; band < channels->len; band++) {
        const TslChannel *channel = channels->pdata[band];

        append_item(metadata, "DESCRIPTION", band, "description", channel->name);
        append_item(metadata, "UNITTYPE", band, "unittype", channel->unit);
        if (channel->wavelength == 0)
            continue;
        append_item(metadata, "wavelength", band, NULL,
                    tsl_format_double(channel->wavelength, digits));
        append_item(metadata, "wavelength_units", band, NULL, dataset->wavelength_unit);
    }
    g_string_append(metadata, "</GDALMetadata>");
    tsl_tiff_set_private(tiff, GDAL_METADATA_TAG, TIFF_ASCII, metadata->str, metadata->len + 1);
    if (has_floats)
        tsl_tiff_set_private(tiff, GDAL_NO_DATA_TAG, TIFF_ASCII, "nan", sizeof "nan");
}
