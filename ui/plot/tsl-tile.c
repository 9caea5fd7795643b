#include "plot/tsl-tile.h"

#include <math.h>
#include <string.h>

#include "core/tsl-palette.h"

/* A missing value is a colour that no grey can be taken for. */
static const TslRgb missing_colour = {0xcc, 0x79, 0xa7};

/* The sites along one axis that a picture is made from, in blocks that become one pixel each. */
typedef struct {
    size_t first, end;
    size_t block;
    size_t n_blocks;
} Span;

typedef struct {
    size_t red, green, blue;
} ColourSum;

#define N_LEVELS 256

/* The colour of each label, or of each level of the values. */
typedef struct {
    TslRgb colours[N_LEVELS];
} Palette;

static TslRgb to_rgb(TslColour colour)
{
    return (TslRgb){(uint8_t)lround(255 * colour.red), (uint8_t)lround(255 * colour.green),
                    (uint8_t)lround(255 * colour.blue)};
}

static TslRgb colour_at(const TslTheme *theme, const TslPlane *plane, uint8_t level)
{
    if (plane->shading == TSL_SHADING_MARKS)
        return to_rgb(level ? theme->ink : theme->paper);
    if (!plane->values)
        return tsl_class_colour(level);
    if (plane->shading == TSL_SHADING_HEAT || plane->shading == TSL_SHADING_LOG_HEAT)
        return to_rgb(tsl_colour_of_heat(level / (N_LEVELS - 1.0)));
    return (TslRgb){level, level, level};
}

static Span span_for(double start, double length, double n_pixels, size_t n_sites)
{
    const size_t block = (size_t)fmax(length / n_pixels, 1);
    /* Blocks start at multiples of their size, so that the picture does not shimmer in a pan. */
    const size_t first = MIN((size_t)fmax(start, 0), n_sites - 1) / block * block;
    const size_t end = CLAMP((size_t)ceil(start + length), first + 1, n_sites);

    return (Span){first, end, block, (end - first + block - 1) / block};
}

static void add_colour(ColourSum *sum, TslRgb colour)
{
    sum->red += colour.red;
    sum->green += colour.green;
    sum->blue += colour.blue;
}

static void add_row(ColourSum *sums, const TslPlane *plane, const Palette *palette, size_t row,
                    Span across)
{
    const size_t start = row * plane->grid.width;
    const bool takes_log = tsl_plane_is_logarithmic(plane);
    const TslRange range =
        takes_log ? (TslRange){log(plane->range.low), log(plane->range.high)} : plane->range;
    const float black = (float)range.low;
    const float gain = plane->values ? (float)((N_LEVELS - 1) / (range.high - range.low)) : 0;

    for (size_t i = 0; i < across.n_blocks; i++) {
        const size_t first = start + across.first + i * across.block;
        const size_t end = MIN(first + across.block, start + across.end);
        ColourSum sum = sums[i];

        for (size_t site = first; !plane->values && site < end; site++)
            add_colour(&sum, palette->colours[plane->labels[site]]);
        for (size_t site = first; plane->values && site < end; site++) {
            const float value = takes_log ? logf(plane->values[site]) : plane->values[site];
            const float level = (value - black) * gain + 0.5F;

            add_colour(&sum, isnan(level) ? missing_colour
                                          : palette->colours[(uint8_t)CLAMP(level, 0.0F, 255.0F)]);
        }
        sums[i] = sum;
    }
}

static size_t block_length(Span span, size_t index)
{
    return MIN(span.block, span.end - span.first - index * span.block);
}

static cairo_surface_t *average_blocks(const TslTheme *theme, const TslPlane *plane, Span across,
                                       Span down)
{
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)across.n_blocks, (int)down.n_blocks);
    uint32_t *pixel = (uint32_t *)cairo_image_surface_get_data(image);
    g_autofree ColourSum *sums = g_new(ColourSum, across.n_blocks);
    Palette palette;

    for (size_t level = 0; level < N_LEVELS; level++)
        palette.colours[level] = colour_at(theme, plane, (uint8_t)level);
    /* An image that Cairo could not make has no data, and passes its error on when painted. */
    for (size_t y = 0; pixel && y < down.n_blocks; y++) {
        memset(sums, 0, across.n_blocks * sizeof *sums);
        for (size_t row = 0; row < block_length(down, y); row++)
            add_row(sums, plane, &palette, down.first + y * down.block + row, across);
        for (size_t x = 0; x < across.n_blocks; x++) {
            const size_t n = MAX(block_length(across, x) * block_length(down, y), 1);
            *pixel++ =
                (uint32_t)(sums[x].red / n << 16 | sums[x].green / n << 8 | sums[x].blue / n);
        }
    }
    cairo_surface_mark_dirty(image);
    return image;
}

/* Whole blocks are averaged here, which leaves Cairo to reduce by less than two. */
void tsl_tile_draw(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area,
                   double opacity)
{
    if (area.width < 1 || area.height < 1)
        return;

    cairo_t *cr = canvas->cr;
    const double scale = tsl_canvas_scale(canvas);
    const Span across = span_for(window.x, window.width, area.width * scale, plane->grid.width);
    const Span down = span_for(window.y, window.height, area.height * scale, plane->grid.height);
    const bool enlarged = area.width * scale >= window.width;
    g_autoptr(cairo_surface_t) image = average_blocks(&canvas->theme, plane, across, down);

    tsl_canvas_push_clip(canvas, area);
    cairo_translate(cr, area.x, area.y);
    cairo_scale(cr, area.width / window.width, area.height / window.height);
    cairo_translate(cr, (double)across.first - window.x, (double)down.first - window.y);
    cairo_scale(cr, (double)across.block, (double)down.block);
    cairo_set_source_surface(cr, image, 0, 0);
    /* SVG has no padding, and Cairo would repeat the picture instead. */
    if (!tsl_canvas_is_vector(canvas))
        cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
    cairo_pattern_set_filter(cairo_get_source(cr),
                             enlarged ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD);
    cairo_paint_with_alpha(cr, opacity);
    cairo_restore(cr);
}
