#include "plot/pictures/tsl-tile.h"

#include <math.h>
#include <string.h>

#include "core/tsl-palette.h"
#include "plot/scene/tsl-names.h"

/* A missing value is a colour that no grey can be taken for. */
#define MISSING_COLOUR 0xcc79a7U

/* The sites along one axis that a picture is made from, in blocks that become one pixel each. */
typedef struct {
    size_t first, end;
    size_t block;
    size_t n_blocks;
} Span;

typedef struct {
    size_t red, green, blue;
} ColourSum;

/* Enough for the steep foot of a curve. */
#define N_LEVELS 2041
#define MISSING_LEVEL N_LEVELS
/* Sites that are turned into colours at a time. */
#define STRETCH 1024
/* A draft averages at most this many rows of each block. */
#define DRAFT_ROWS ((size_t)4)
/* Values, above which averaging takes too much of a frame. */
#define MANY_VALUES 1.5e6
/* Red, green and blue lie this far apart in one word, so that one addition sums all three. */
#define FIELD_BITS 21
#define FIELD_MASK ((1U << FIELD_BITS) - 1)

/* A layer, with the colour of each label or level of its values, and then that of a missing one. */
typedef struct {
    const float *values;
    const uint8_t *labels;
    bool is_logarithmic;
    float black, gain; /* a level is (value - black) gain */
    uint32_t colours[N_LEVELS + 1];
} Palette;

typedef struct {
    size_t width;
    size_t n_layers;
    Palette layers[TSL_MOST_LAYERS];
} Painter;

static Span span_for(double start, double length, double n_pixels, size_t n_sites, bool is_rough)
{
    const size_t block = (size_t)fmax(is_rough ? ceil(length / n_pixels) : length / n_pixels, 1);
    /* Blocks start at multiples of their size, so that the picture does not shimmer in a pan. */
    const size_t first = MIN((size_t)fmax(start, 0), n_sites - 1) / block * block;
    const size_t end = CLAMP((size_t)ceil(start + length), first + 1, n_sites);

    return (Span){first, end, block, (end - first + block - 1) / block};
}

static uint64_t spread(uint64_t pixel)
{
    return (pixel & 0xff0000) << (2 * FIELD_BITS - 16) | (pixel & 0xff00) << (FIELD_BITS - 8) |
           (pixel & 0xff);
}

static void colour_labels(Palette *palette, const TslTheme *theme, const TslPlane *plane)
{
    palette->values = NULL;
    palette->labels = plane->labels;
    for (size_t label = 0; label <= UINT8_MAX; label++)
        palette->colours[label] =
            label >= TSL_MAX_CLASSES
                ? palette->colours[label % TSL_MAX_CLASSES]
                : tsl_colour_to_pixel(
                      plane->shading == TSL_SHADING_MARKS ? (label ? theme->ink : theme->paper)
                      : plane->palette ? tsl_scene_class_colour(plane->palette, label)
                                       : tsl_colour_of_class(label));
}

static void colour_values(Palette *palette, TslLayer layer, TslColourMap map, bool is_logarithmic)
{
    const TslRange range =
        is_logarithmic ? (TslRange){log2(layer.range.low), log2(layer.range.high)} : layer.range;

    palette->values = layer.values;
    palette->is_logarithmic = is_logarithmic;
    palette->black = (float)range.low;
    palette->gain = (float)((N_LEVELS - 1) / (range.high - range.low));
    for (size_t level = 0; level < N_LEVELS; level++)
        palette->colours[level] = tsl_colour_to_pixel(tsl_map_colour(
            map, layer.tint, tsl_curve_apply(layer.curve, (double)level / (N_LEVELS - 1))));
    palette->colours[MISSING_LEVEL] = 0;
}

static Painter *painter_new(const TslTheme *theme, const TslPlane *plane)
{
    const bool is_heat =
        plane->shading == TSL_SHADING_HEAT || plane->shading == TSL_SHADING_LOG_HEAT;
    Painter *painter = g_new(Painter, 1);

    painter->width = plane->grid.width;
    painter->n_layers = MAX(plane->n_layers, 1);
    for (size_t i = 0; i < plane->n_layers; i++)
        colour_values(&painter->layers[i], plane->layers[i], TSL_MAP_TINT, false);
    if (plane->n_layers == 0 && plane->values)
        colour_values(painter->layers, tsl_plane_to_layer(plane, plane->tint),
                      is_heat ? TSL_MAP_HEAT : plane->map, tsl_plane_is_logarithmic(plane));
    else if (plane->n_layers == 0)
        colour_labels(painter->layers, theme, plane);
    painter->layers[0].colours[MISSING_LEVEL] = MISSING_COLOUR;
    return painter;
}

/* Within 0.008, which the eye cannot tell. Unlike log2f(), it turns into vector code. */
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

/* Of `count` sites, `step` apart. */
static void colour_layer(const Palette *palette, size_t first, size_t step, size_t count,
                         uint32_t *restrict pixels)
{
    const float black = palette->black;
    const float gain = palette->gain;
    const float *values = palette->values ? palette->values + first : NULL;
    float picked[STRETCH];
    int32_t levels[STRETCH];

    if (values && step > 1) {
        for (size_t i = 0; i < count; i++)
            picked[i] = values[i * step];
        values = picked;
    }
    if (!values) {
        for (size_t i = 0; i < count; i++)
            levels[i] = palette->labels[first + i * step];
    } else if (palette->is_logarithmic) {
        for (size_t i = 0; i < count; i++)
            levels[i] = to_level((rough_log2(values[i]) - black) * gain + 0.5F);
    } else {
        for (size_t i = 0; i < count; i++)
            levels[i] = to_level((values[i] - black) * gain + 0.5F);
    }
    for (size_t i = 0; i < count; i++)
        pixels[i] = palette->colours[levels[i]];
}

static void colour_sites(const Painter *painter, size_t first, size_t step, size_t count,
                         uint32_t *pixels)
{
    union {
        uint32_t pixels[STRETCH];
        uint8_t lights[STRETCH * sizeof(uint32_t)];
    } more;
    uint8_t *sums = (uint8_t *)pixels;

    colour_layer(painter->layers, first, step, count, pixels);
    for (size_t layer = 1; layer < painter->n_layers; layer++) {
        colour_layer(&painter->layers[layer], first, step, count, more.pixels);
        for (size_t i = 0; i < count * sizeof *pixels; i++) {
            const uint8_t room = UINT8_MAX - sums[i];
            sums[i] = (uint8_t)(sums[i] + MIN(more.lights[i], room));
        }
    }
}

static void add_row(ColourSum *sums, const Painter *painter, size_t row, Span across)
{
    uint32_t pixels[STRETCH];
    size_t n_left = across.block; /* of the block that `sums` has come to */

    for (size_t first = across.first; first < across.end; first += STRETCH) {
        const size_t count = MIN(STRETCH, across.end - first);

        colour_sites(painter, row * painter->width + first, 1, count, pixels);
        for (size_t i = 0; i < count;) {
            const size_t end = MIN(i + n_left, count);
            uint64_t sum = 0;

            for (n_left -= end - i; i < end; i++)
                sum += spread(pixels[i]);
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

static void average_blocks(const Painter *painter, Span across, Span down, bool is_draft,
                           uint32_t *pixel)
{
    g_autofree ColourSum *sums = g_new(ColourSum, across.n_blocks);

    for (size_t y = 0; y < down.n_blocks; y++) {
        const size_t length = block_length(down, y);
        const size_t n_rows = is_draft && length >= 2 * DRAFT_ROWS ? DRAFT_ROWS : length;

        memset(sums, 0, across.n_blocks * sizeof *sums);
        for (size_t row = 0; row < n_rows; row++)
            add_row(sums, painter, down.first + y * down.block + pick_row(row, n_rows, length),
                    across);
        for (size_t x = 0; x < across.n_blocks; x++) {
            const double share = 1 / (double)(block_length(across, x) * n_rows);
            *pixel++ = mean_of(sums[x].red, share) << 16 | mean_of(sums[x].green, share) << 8 |
                       mean_of(sums[x].blue, share);
        }
    }
}

/* The first site of each block stands for it. */
static void pick_sites(const Painter *painter, Span across, Span down, uint32_t *pixels)
{
    for (size_t y = 0; y < down.n_blocks; y++)
        for (size_t x = 0; x < across.n_blocks; x += STRETCH)
            colour_sites(
                painter,
                (down.first + y * down.block) * painter->width + across.first + x * across.block,
                across.block, MIN(STRETCH, across.n_blocks - x), pixels + y * across.n_blocks + x);
}

static cairo_surface_t *reduce(const TslCanvas *canvas, const TslPlane *plane, Span across,
                               Span down, bool is_rough)
{
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)across.n_blocks, (int)down.n_blocks);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(image);
    g_autofree Painter *painter = painter_new(&canvas->theme, plane);

    /* An image that Cairo could not make has no data, and passes its error on when painted. */
    if (pixels && (is_rough || across.block * down.block == 1))
        pick_sites(painter, across, down, pixels);
    else if (pixels)
        average_blocks(painter, across, down, canvas->is_draft, pixels);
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
    const bool is_rough =
        canvas->is_hurried && plane->grid.kind == TSL_KIND_IMAGE && plane->hop == 0 &&
        window.width * window.height * (double)MAX(plane->n_layers, 1) > MANY_VALUES;
    const Span across =
        span_for(window.x, window.width, area.width * scale, plane->grid.width, is_rough);
    const size_t height = tsl_grid_slice(plane->grid).height;
    const size_t top = MIN(slice, tsl_grid_count_slices(plane->grid) - 1) * height;
    const Span down = span_for(window.y, window.height, area.height * scale, height, is_rough);
    const bool enlarged = area.width * scale >= window.width;
    g_autoptr(cairo_surface_t) image =
        reduce(canvas, plane, across,
               (Span){top + down.first, top + down.end, down.block, down.n_blocks}, is_rough);

    canvas->is_rough |= is_rough;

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
                             enlarged || is_rough ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD);
    cairo_paint_with_alpha(cr, opacity);
    cairo_restore(cr);
}

void tsl_tile_draw_whole(TslCanvas *canvas, const TslPlane *plane, size_t slice, TslRect room)
{
    const TslRect all = {0, 0, (double)plane->grid.width,
                         (double)tsl_grid_slice(plane->grid).height};
    const double scale = fmin(room.width / all.width, room.height / all.height);
    const TslPoint centre = tsl_rect_centre(room);

    tsl_tile_draw_slice(canvas, plane, slice, all,
                        (TslRect){round(centre.x - scale * all.width / 2),
                                  round(centre.y - scale * all.height / 2),
                                  round(scale * all.width), round(scale * all.height)},
                        1);
}
