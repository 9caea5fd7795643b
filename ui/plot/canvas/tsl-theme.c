#include "plot/canvas/tsl-theme.h"

#include <glib.h>
#include <math.h>

#include "core/tsl-palette.h"

static TslColour from_hex(uint32_t hex)
{
    return (TslColour){(hex >> 16) / 255.0, (hex >> 8 & 0xff) / 255.0, (hex & 0xff) / 255.0, 1};
}

static TslColour blend(TslColour from, TslColour to, double part)
{
    return (TslColour){from.red + part * (to.red - from.red),
                       from.green + part * (to.green - from.green),
                       from.blue + part * (to.blue - from.blue), 1};
}

TslTheme tsl_theme_default(bool dark)
{
    return (TslTheme){
        .dark = dark,
        .paper = from_hex(dark ? 0x1e1e1e : 0xffffff),
        .ink = from_hex(dark ? 0xf2f2f2 : 0x26262b),
        .accent = from_hex(dark ? 0x78aeed : 0x1c71d8),
        .font_family = "Sans",
    };
}

/* From Paul Tol's colour-blind-safe sets: darker ones on light paper, lighter ones on dark, and the
 * same hues at full strength. */
static const uint32_t source_colours[][3] = {
    {0xaa3377, 0xee99cc, 0xff2fa8}, {0x009988, 0x44bb99, 0x00e0a8}, {0x332288, 0x99aaff, 0x4d55ff},
    {0xcc3311, 0xee8866, 0xff5018}, {0x999933, 0xeedd88, 0xf0e020}, {0x0077bb, 0x99ddff, 0x20aaff},
    {0x666666, 0xbbbbbb, 0xc0c0c0}, {0x117733, 0xbbcc33, 0x50e020},
};

TslColour tsl_theme_source(const TslTheme *theme, size_t source)
{
    if (source < theme->n_stains)
        return theme->stains[source];
    return from_hex(source_colours[source % G_N_ELEMENTS(source_colours)][theme->dark]);
}

TslColour tsl_colour_of_source(size_t source)
{
    return from_hex(source_colours[source % G_N_ELEMENTS(source_colours)][2]);
}

TslColour tsl_theme_diverging(const TslTheme *theme, double value)
{
    const TslColour zero = from_hex(theme->dark ? 0x383838 : 0xf2f2f2);
    const TslColour end = theme->dark ? from_hex(value < 0 ? 0x2f8ae8 : 0xee3c44)
                                      : from_hex(value < 0 ? 0x2166ac : 0xb2182b);

    return blend(zero, end, fmin(fabs(value), 1));
}

TslColour tsl_colour_between(const uint32_t stops[TSL_N_STOPS], double part)
{
    const double place = CLAMP(part, 0, 1) * (TSL_N_STOPS - 1);
    const size_t step = MIN((size_t)place, TSL_N_STOPS - 2);

    return blend(from_hex(stops[step]), from_hex(stops[step + 1]), place - (double)step);
}

TslColour tsl_colour_of_heat(double part)
{
    /* Lightness rises all the way, so the order survives colour blindness and grey print. */
    return tsl_colour_between((const uint32_t[]){0x08061c, 0x4a1278, 0xb5367a, 0xfb8761, 0xfcf8bb},
                              part);
}

TslColour tsl_colour_of_class(size_t class_index)
{
    const TslRgb rgb = tsl_class_colour(class_index);

    return (TslColour){rgb.red / 255.0, rgb.green / 255.0, rgb.blue / 255.0, 1};
}

TslColour tsl_colour_fade(TslColour colour, double opacity)
{
    colour.alpha *= opacity;
    return colour;
}

uint32_t tsl_colour_to_pixel(TslColour colour)
{
    return (uint32_t)lrint(255 * colour.red) << 16 | (uint32_t)lrint(255 * colour.green) << 8 |
           (uint32_t)lrint(255 * colour.blue);
}
