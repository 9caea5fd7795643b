#include "formats/envi/tsl-envi-header.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "formats/envi/tsl-envi-map.h"
#include "formats/tsl-number.h"
#include "formats/tsl-reader.h"

#define MAX_HEADER_SIZE ((size_t)1 << 24)

/* Where the pixel's width stands in "map info"; its height follows. */
#define MAP_PIXEL_ITEM 5

static GStrv split_items(const char *start, const char *end)
{
    g_autofree char *text = g_strndup(start, (size_t)(end - start));
    GStrv items = g_strsplit(g_strstrip(text), ",", -1);

    for (size_t i = 0; items[i]; i++)
        g_strstrip(g_strdelimit(items[i], "\r\n", ' '));
    return items;
}

GHashTable *tsl_envi_header_parse(const char *bytes, size_t size, GError **error)
{
    g_autoptr(GHashTable) header =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)MIN(size, MAX_HEADER_SIZE));

    for (const char *line = text; *line; line += strspn(line, " \t\r\n")) {
        const char *end = line + strcspn(line, "\r\n");
        const char *equals = *line == ';' ? NULL : memchr(line, '=', (size_t)(end - line));

        if (equals) {
            const char *value = equals + 1 + strspn(equals + 1, " \t");
            const char *brace = value + strspn(value, " \t\r\n");

            if (*brace == '{') {
                value = brace + 1;
                end = strchr(value, '}');
            }
            if (!end) {
                tsl_refuse_damaged(error, _("a brace is not closed"));
                return NULL;
            }
            g_hash_table_insert(header, g_strstrip(g_ascii_strdown(line, equals - line)),
                                split_items(value, end));
        }
        line = end;
    }
    return g_steal_pointer(&header);
}

/* The first item, or NULL. */
static const char *get_text(GHashTable *header, const char *key)
{
    const char *const *items = g_hash_table_lookup(header, key);

    return items ? items[0] : NULL;
}

static bool get_count(GHashTable *header, const char *key, size_t max, size_t *count,
                      GError **error)
{
    const char *text = get_text(header, key);
    guint64 number = 0;

    if (!text || !g_ascii_string_to_unsigned(text, 10, 0, max, &number, NULL))
        return tsl_refuse_key(key, error);
    *count = number;
    return true;
}

static bool get_no_data(GHashTable *header, TslSampleType *type, GError **error)
{
    const char *text = get_text(header, "data ignore value");

    return !text || tsl_sample_type_set_no_data(type, text) ||
           tsl_refuse_key("data ignore value", error);
}

static bool get_type(GHashTable *header, TslSampleType *type, GError **error)
{
    static const TslSampleType types[] = {
        [1] = {TSL_SAMPLE_UNSIGNED, .size = 1},  [2] = {TSL_SAMPLE_SIGNED, .size = 2},
        [3] = {TSL_SAMPLE_SIGNED, .size = 4},    [4] = {TSL_SAMPLE_FLOAT, .size = 4},
        [5] = {TSL_SAMPLE_FLOAT, .size = 8},     [12] = {TSL_SAMPLE_UNSIGNED, .size = 2},
        [13] = {TSL_SAMPLE_UNSIGNED, .size = 4}, [14] = {TSL_SAMPLE_SIGNED, .size = 8},
        [15] = {TSL_SAMPLE_UNSIGNED, .size = 8},
    };
    size_t code = 0;
    size_t is_big_endian = 0;

    if (!get_count(header, "data type", G_N_ELEMENTS(types) - 1, &code, error))
        return false;
    if (code == 6 || code == 9)
        return tsl_refuse_complex(error);
    *type = types[code];
    if (type->size == 0)
        return tsl_refuse_key("data type", error);
    if (type->size > 1 && !get_count(header, "byte order", 1, &is_big_endian, error))
        return false;
    type->swapped = is_big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN);
    return get_no_data(header, type, error);
}

bool tsl_envi_header_layout(GHashTable *header, TslGrid *grid, TslSamples *samples, size_t *offset,
                            GError **error)
{
    const char *interleave = get_text(header, "interleave");
    TslSampleType type = {0};
    size_t n_bands = 0;

    *grid = (TslGrid){.kind = TSL_KIND_IMAGE};
    *offset = 0;
    if (!get_count(header, "samples", SIZE_MAX, &grid->width, error) ||
        !get_count(header, "lines", SIZE_MAX, &grid->height, error) ||
        !get_count(header, "bands", SIZE_MAX, &n_bands, error) ||
        (get_text(header, "header offset") &&
         !get_count(header, "header offset", G_MAXSSIZE, offset, error)) ||
        !get_type(header, &type, error) || !tsl_grid_check(*grid, n_bands, error))
        return false;

    *samples = tsl_samples_interleaved(NULL, type, *grid, n_bands);
    if (n_bands == 1 || (interleave && g_ascii_strcasecmp(interleave, "bip") == 0))
        return true;
    samples->column_stride = 1;
    if (interleave && g_ascii_strcasecmp(interleave, "bil") == 0) {
        samples->channel_stride = grid->width;
    } else if (interleave && g_ascii_strcasecmp(interleave, "bsq") == 0) {
        samples->channel_stride = tsl_grid_sites(*grid);
        samples->row_stride = grid->width;
    } else {
        return tsl_refuse_key("interleave", error);
    }
    return true;
}

/* One number for each band. Without the key, `numbers` is left as it was. */
static bool get_band_numbers(GHashTable *header, const char *key, size_t n_bands, double *numbers,
                             GError **error)
{
    const char *const *items = g_hash_table_lookup(header, key);

    if (!get_text(header, key))
        return true;
    for (size_t i = 0; i < n_bands; i++)
        if (!items[i] || !tsl_parse_double(items[i], &numbers[i]))
            return tsl_refuse_key(key, error);
    return !items[n_bands] || *items[n_bands] == '\0' || tsl_refuse_key(key, error);
}

static char *get_wavelength_unit(GHashTable *header)
{
    const char *name = get_text(header, "wavelength units");

    if (!name || g_ascii_strcasecmp(name, "unknown") == 0)
        return NULL;
    return g_strdup(g_ascii_strcasecmp(name, "nanometers") == 0    ? "nm"
                    : g_ascii_strcasecmp(name, "micrometers") == 0 ? "µm"
                                                                   : name);
}

static TslPixelSize get_pixel_size(GHashTable *header)
{
    GStrv map = g_hash_table_lookup(header, "map info");
    GStrv items = map ? map : g_hash_table_lookup(header, "pixel size");
    const size_t first = map ? MAP_PIXEL_ITEM : 0;

    if (!items || g_strv_length(items) < first + 2)
        return (TslPixelSize){0};

    /* Projections are in metres unless they say otherwise. */
    g_autofree char *text = g_strjoinv(",", items);
    const bool is_angle =
        g_regex_match_simple("^geographic|units *= *deg", text, G_REGEX_CASELESS, 0);
    if (!is_angle &&
        g_regex_match_simple("^arbitrary|units *= *+(?!meter)", text, G_REGEX_CASELESS, 0))
        return (TslPixelSize){0};
    return tsl_pixel_size(is_angle ? TSL_PIXEL_DEGREES : TSL_PIXEL_METRES,
                          g_ascii_strtod(items[first], NULL),
                          g_ascii_strtod(items[first + 1], NULL));
}

bool tsl_envi_header_describe(GHashTable *header, TslDataset *dataset, GError **error)
{
    const size_t n_bands = dataset->channels->len;
    GStrv names = g_hash_table_lookup(header, "band names");
    /* Names with commas of their own cannot be told apart. */
    const bool is_named = names && g_strv_length(names) == n_bands;
    g_autofree double *wavelengths = g_new0(double, n_bands);
    g_autofree double *is_good = g_new(double, n_bands);

    for (size_t i = 0; i < n_bands; i++)
        is_good[i] = 1;
    if (!get_band_numbers(header, "wavelength", n_bands, wavelengths, error) ||
        !get_band_numbers(header, "bbl", n_bands, is_good, error))
        return false;

    dataset->pixel_size = get_pixel_size(header);
    tsl_envi_place(header, dataset);
    dataset->wavelength_unit = get_wavelength_unit(header);
    for (size_t i = 0; i < n_bands; i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, i);

        channel->is_off = is_good[i] == 0;
        channel->doubt = channel->is_off ? TSL_DOUBT_BAD_BAND : TSL_DOUBT_NONE;
        if (wavelengths[i] != 0)
            tsl_name_wavelength(dataset, channel, wavelengths[i]);
        if (is_named && *names[i])
            tsl_channel_rename(channel, g_strdup(names[i]));
    }
    return true;
}
