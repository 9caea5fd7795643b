#include "plot/pictures/tsl-tile.h"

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
#define MISSING_LEVEL N_LEVELS

/* Sites that are turned into levels at a time. */
#define STRETCH 1024

/* A draft averages at most this many rows of each block. */
#define DRAFT_ROWS ((size_t)4)

/* Red, green and blue lie this far apart in one word, so that one addition sums all three. */
#define FIELD_BITS 21
#define FIELD_MASK ((1U << FIELD_BITS) - 1)

/* The colour of each label, or of each level of the values, and then that of a missing one. */
typedef struct {
    uint64_t colours[N_LEVELS + 1];
    float black, gain; /* a level is (value - black) gain */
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

static uint64_t pack(TslRgb colour)
{
    return ((uint64_t)colour.red << FIELD_BITS | colour.green) << FIELD_BITS | colour.blue;
}

static void make_palette(Palette *palette, const TslTheme *theme, const TslPlane *plane)
{
    const TslRange range = tsl_plane_is_logarithmic(plane)
                               ? (TslRange){log2(plane->range.low), log2(plane->range.high)}
                               : plane->range;

    for (size_t level = 0; level < N_LEVELS; level++)
        palette->colours[level] = pack(colour_at(theme, plane, (uint8_t)level));
    palette->colours[MISSING_LEVEL] = pack(missing_colour);
    palette->black = (float)range.low;
    palette->gain = plane->values ? (float)((N_LEVELS - 1) / (range.high - range.low)) : 0;
}

/* Within 0.008, which is less than a level. Unlike log2f(), it turns into vector code. */
static inline float rough_log2(float value)
{
    int32_t bits = 0;

    memcpy(&bits, &value, sizeof bits);

    const float fraction = (float)(bits & 0x7fffff) * 0x1p-23F;
    /* The last term hands a NaN on. */
    return (float)bits * 0x1p-23F - 127 + 0.3466F * fraction * (1 - fraction) + 0 * value;
}

static inline int32_t to_level(float level)
{
    const float above = level < 0 ? 0 : level;
    const float within = above > N_LEVELS - 1 ? N_LEVELS - 1 : above;

    return (int32_t)(within < N_LEVELS ? within : MISSING_LEVEL);
}

static void find_levels(const TslPlane *plane, const Palette *palette, size_t first, size_t count,
                        int32_t *restrict levels)
{
    const float black = palette->black;
    const float gain = palette->gain;

    if (!plane->values) {
        for (size_t i = 0; i < count; i++)
            levels[i] = plane->labels[first + i];
    } else if (tsl_plane_is_logarithmic(plane)) {
        for (size_t i = 0; i < count; i++)
            levels[i] = to_level((rough_log2(plane->values[first + i]) - black) * gain + 0.5F);
    } else {
        for (size_t i = 0; i < count; i++)
            levels[i] = to_level((plane->values[first + i] - black) * gain + 0.5F);
    }
}

static void add_row(ColourSum *sums, const TslPlane *plane, const Palette *palette, size_t row,
                    Span across)
{
    int32_t levels[STRETCH];
    size_t n_left = across.block; /* of the block that `sums` has come to */

    for (size_t first = across.first; first < across.end; first += STRETCH) {
        const size_t count = MIN(STRETCH, across.end - first);

        find_levels(plane, palette, row * plane->grid.width + first, count, levels);
        for (size_t i = 0; i < count;) {
            const size_t end = MIN(i + n_left, count);
            uint64_t sum = 0;

            for (n_left -= end - i; i < end; i++)
                sum += palette->colours[levels[i]];
            sums->red += sum >> 2 * FIELD_BITS;
            sums->green += sum >> FIELD_BITS & FIELD_MASK;
            sums->blue += sum & FIELD_MASK;
            if (n_left == 0) {
                sums++;
                n_left = across.block;
            }
        }
    }
}

/* One of `count` rows from as many parts of a block. Odd and even take turns, for interlaced data.
 */
static size_t pick_row(size_t index, size_t count, size_t length)
{
    return count == length ? index : (index * length / count & ~(size_t)1) + index % 2;
}

static size_t block_length(Span span, size_t index)
{
    return MIN(span.block, span.end - span.first - index * span.block);
}

static uint32_t mean_of(size_t sum, double share)
{
    return (uint32_t)((double)(int64_t)sum * share + 0.25);
}

static cairo_surface_t *average_blocks(const TslCanvas *canvas, const TslPlane *plane, Span across,
                                       Span down)
{
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)across.n_blocks, (int)down.n_blocks);
    uint32_t *pixel = (uint32_t *)cairo_image_surface_get_data(image);
    g_autofree ColourSum *sums = g_new(ColourSum, across.n_blocks);
    Palette palette;

    make_palette(&palette, &canvas->theme, plane);
    /* An image that Cairo could not make has no data, and passes its error on when painted. */
    for (size_t y = 0; pixel && y < down.n_blocks; y++) {
        const size_t length = block_length(down, y);
        const size_t n_rows = canvas->is_draft && length >= 2 * DRAFT_ROWS ? DRAFT_ROWS : length;

        memset(sums, 0, across.n_blocks * sizeof *sums);
        for (size_t row = 0; row < n_rows; row++)
            add_row(sums, plane, &palette,
                    down.first + y * down.block + pick_row(row, n_rows, length), across);
        for (size_t x = 0; x < across.n_blocks; x++) {
            const double share = 1 / (double)(block_length(across, x) * n_rows);

            *pixel++ = mean_of(sums[x].red, share) << 16 | mean_of(sums[x].green, share) << 8 |
                       mean_of(sums[x].blue, share);
        }
    }
    cairo_surface_mark_dirty(image);
    return image;
}

void tsl_tile_draw(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area,
                   double opacity)
{
    tsl_tile_draw_slice(canvas, plane, 0, window, area, opacity);
}

/* Whole blocks are averaged here, which leaves Cairo to reduce by less than two. */
void tsl_tile_draw_slice(TslCanvas *canvas, const TslPlane *plane, size_t slice, TslRect window,
                         TslRect area, double opacity)
{
    if (area.width < 1 || area.height < 1)
        return;

    cairo_t *cr = canvas->cr;
    const double scale = tsl_canvas_scale(canvas);
    const Span across = span_for(window.x, window.width, area.width * scale, plane->grid.width);
    const size_t height = tsl_grid_slice(plane->grid).height;
    const size_t top = MIN(slice, tsl_grid_count_slices(plane->grid) - 1) * height;
    const Span down = span_for(window.y, window.height, area.height * scale, height);
    const bool enlarged = area.width * scale >= window.width;
    g_autoptr(cairo_surface_t) image = average_blocks(
        canvas, plane, across, (Span){top + down.first, top + down.end, down.block, down.n_blocks});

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
