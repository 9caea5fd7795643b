/* What TIFF has no tag for goes in the description, as lines of key=value like ImageJ's. */
#include "formats/tsl-tiff-notes.h"

#include <string.h>

#include "formats/tsl-number.h"
#include "formats/tsl-reader.h"

/* Zeiss's private tag, and where it holds a pixel's width and height in metres. */
#define LSM_TAG 34412
#define LSM_PIXEL_SIZE_OFFSET 40

/* A new string, or NULL. */
static char *find_note(TIFF *tiff, const char *key)
{
    g_autofree char *pattern = g_strdup_printf("^%s=(.+)$", key);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *description = NULL;

    if (!TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description) ||
        !g_regex_match(regex, description, 0, &match))
        return NULL;
    g_autofree char *value = g_match_info_fetch(match, 1);
    return g_utf8_make_valid(value, -1);
}

static TslPixelSize read_lsm_pixel_size(TIFF *tiff)
{
    const TIFFField *field = TIFFFindField(tiff, LSM_TAG, TIFF_BYTE);
    double sides[2] = {0};
    const uint8_t *record = NULL;
    uint32_t size = 0;

    if (field && G_BYTE_ORDER == G_LITTLE_ENDIAN && TIFFGetField(tiff, LSM_TAG, &size, &record) &&
        size >= LSM_PIXEL_SIZE_OFFSET + sizeof sides)
        memcpy(sides, record + LSM_PIXEL_SIZE_OFFSET, sizeof sides);
    return tsl_pixel_size(TSL_PIXEL_METRES, sides[0], sides[1]);
}

static TslPixelSize read_pixel_size(TIFF *tiff)
{
    static const struct {
        const char *name;
        TslPixelUnit unit;
        double size;
    } units[] = {
        {"nm", TSL_PIXEL_METRES, 1e-9},       {"micron", TSL_PIXEL_METRES, 1e-6},
        {"um", TSL_PIXEL_METRES, 1e-6},       {"\\u00B5m", TSL_PIXEL_METRES, 1e-6},
        {"mm", TSL_PIXEL_METRES, 1e-3},       {"cm", TSL_PIXEL_METRES, TSL_CENTIMETRE},
        {"inch", TSL_PIXEL_METRES, TSL_INCH}, {"deg", TSL_PIXEL_DEGREES, 1},
    };
    g_autofree char *noted = find_note(tiff, "unit");
    uint16_t tagged = RESUNIT_NONE;
    float across = 0;
    float down = 0;

    TIFFGetFieldDefaulted(tiff, TIFFTAG_RESOLUTIONUNIT, &tagged);
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &across);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &down);
    const char *name = noted                          ? noted
                       : tagged == RESUNIT_INCH       ? "inch"
                       : tagged == RESUNIT_CENTIMETER ? "cm"
                                                      : "";
    for (size_t i = 0; across > 0 && i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(name, units[i].name))
            return tsl_pixel_size(units[i].unit, units[i].size / (double)across,
                                  units[i].size / (double)down);
    return read_lsm_pixel_size(tiff);
}

void tsl_tiff_read_notes(TIFF *tiff, TslDataset *dataset, size_t first)
{
    TslChannel *channel = tsl_dataset_channel(dataset, first);
    const char *name = NULL;

    if (first == 0) {
        dataset->pixel_size = read_pixel_size(tiff);
        dataset->wavelength_unit = find_note(tiff, "wavelength_unit");
    }
    if (dataset->channels->len > first + 1)
        return;
    if (TIFFGetField(tiff, TIFFTAG_PAGENAME, &name) && *name)
        tsl_channel_rename(channel, g_utf8_make_valid(name, -1));

    g_autofree char *wavelength = find_note(tiff, "wavelength");
    if (wavelength && !tsl_parse_double(wavelength, &channel->wavelength))
        channel->wavelength = 0;

    char *unit = find_note(tiff, "value_unit");
    if (unit) {
        g_free(channel->unit);
        channel->unit = unit;
    }
}

void tsl_tiff_write_notes(TIFF *tiff, const TslDataset *dataset, const TslChannel *channel)
{
    const TslPixelSize pixel = dataset->pixel_size;
    g_autoptr(GString) notes = g_string_new(NULL);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (pixel.unit != TSL_PIXEL_UNKNOWN) {
        const bool is_length = pixel.unit == TSL_PIXEL_METRES;
        const double unit = is_length ? TSL_CENTIMETRE : 1;

        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, is_length ? RESUNIT_CENTIMETER : RESUNIT_NONE);
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, unit / pixel.width);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, unit / pixel.height);
        g_string_append(notes, is_length ? "" : "unit=deg\n");
    }
    if (*channel->unit)
        g_string_append_printf(notes, "value_unit=%s\n", channel->unit);
    if (channel->wavelength != 0)
        g_string_append_printf(notes, "wavelength=%s\n",
                               tsl_format_double(channel->wavelength, digits));
    if (channel->wavelength != 0 && dataset->wavelength_unit)
        g_string_append_printf(notes, "wavelength_unit=%s\n", dataset->wavelength_unit);
    if (notes->len > 0)
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, notes->str);
    TIFFSetField(tiff, TIFFTAG_PAGENAME, channel->name);
}
