/* What TIFF has no tag for goes in the description, as lines of key=value like ImageJ's. */
#include "formats/tiff/tsl-tiff-notes.h"

#include <string.h>

#include "formats/tsl-number.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-units.h"

char *tsl_tiff_find_note(TIFF *tiff, const char *key)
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

static TslPixelSize read_pixel_size(TIFF *tiff)
{
    g_autofree char *noted = tsl_tiff_find_note(tiff, "unit");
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
    const bool is_angle = g_str_equal(name, "deg");
    const double unit = is_angle ? 1 : tsl_metres_in(name);

    return tsl_pixel_size(is_angle ? TSL_PIXEL_DEGREES : TSL_PIXEL_METRES, unit / (double)across,
                          unit / (double)down);
}

void tsl_tiff_read_notes(TIFF *tiff, TslDataset *dataset, size_t first)
{
    TslChannel *channel = tsl_dataset_channel(dataset, first);
    const char *name = NULL;

    if (first == 0) {
        dataset->pixel_size = read_pixel_size(tiff);
        dataset->wavelength_unit = tsl_tiff_find_note(tiff, "wavelength_unit");
    }
    if (dataset->channels->len > first + 1)
        return;
    if (TIFFGetField(tiff, TIFFTAG_PAGENAME, &name))
        tsl_channel_take_name(channel, name);

    g_autofree char *wavelength = tsl_tiff_find_note(tiff, "wavelength");
    if (wavelength && !tsl_parse_double(wavelength, &channel->wavelength))
        channel->wavelength = 0;

    g_autofree char *unit = tsl_tiff_find_note(tiff, "value_unit");

    tsl_channel_take_unit(channel, unit);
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
