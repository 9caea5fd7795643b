#include <errno.h>
#include <math.h>
#include <png.h>
#include <zlib.h>

#include "core/tsl-limits.h"
#include "core/tsl-palette.h"
#include "formats/tsl-output.h"
#include "formats/tsl-write.h"

#define MAX_PLANES 4

typedef struct {
    TslGrid grid;
    const uint8_t *labels;
    size_t n_classes;
    const TslRgb *palette;
    size_t n_planes; /* 0 in a picture of labels */
    const float *planes[MAX_PLANES];
    double blacks[MAX_PLANES], gains[MAX_PLANES]; /* a level is (value - black) gain */
    int bits;
    TslPixelSize pixel_size;
    const uint32_t *colours; /* in place of three planes */
    const char *settings;
} Picture;

static void on_error(png_structp png, G_GNUC_UNUSED const char *message)
{
    tsl_output_fail(png_get_error_ptr(png), EINVAL);
    png_longjmp(png, 1);
}

static void on_write(png_structp png, png_bytep bytes, size_t size)
{
    tsl_output_write(png_get_io_ptr(png), bytes, size);
}

static void on_flush(G_GNUC_UNUSED png_structp png)
{
}

static void set_palette(png_structp png, png_infop info, const TslRgb *given, size_t n_classes)
{
    png_color palette[PNG_MAX_PALETTE_LENGTH];

    for (size_t i = 0; i < n_classes; i++) {
        const TslRgb colour = given && i < TSL_MAX_CLASSES ? given[i] : tsl_class_colour(i);
        palette[i] = (png_color){colour.red, colour.green, colour.blue};
    }
    png_set_PLTE(png, info, palette, (int)n_classes);
}

static const uint8_t *make_row(const Picture *picture, size_t row, uint8_t *levels)
{
    const size_t first = row * picture->grid.width;
    const double white = ldexp(1, picture->bits) - 1;
    uint8_t *next = levels;

    if (picture->labels)
        return picture->labels + first;
    for (size_t site = first; picture->colours && site < first + picture->grid.width; site++)
        for (int shift = 16; shift >= 0; shift -= 8)
            *next++ = (uint8_t)(picture->colours[site] >> shift);
    for (size_t site = first; !picture->colours && site < first + picture->grid.width; site++) {
        for (size_t i = 0; i < picture->n_planes; i++) {
            const double exact =
                ((double)picture->planes[i][site] - picture->blacks[i]) * picture->gains[i];
            const long level = isfinite(exact) ? lrint(CLAMP(exact, 0, white)) : 0;

            if (picture->bits == 16)
                *next++ = (uint8_t)(level >> 8);
            *next++ = (uint8_t)level;
        }
    }
    return levels;
}

static void set_pixel_size(png_structp png, png_infop info, TslPixelSize size)
{
    /* PNG counts whole pixels to the metre, which suits scans but not maps. */
    if (size.unit == TSL_PIXEL_METRES && fmax(size.width, size.height) < 1e-2 &&
        fmin(size.width, size.height) > 1.0 / PNG_UINT_31_MAX)
        png_set_pHYs(png, info, (uint32_t)lrint(1 / size.width), (uint32_t)lrint(1 / size.height),
                     PNG_RESOLUTION_METER);
}

static void set_text(png_structp png, png_infop info, const char *key, const char *text)
{
    const png_text chunk = {
        .compression = PNG_ITXT_COMPRESSION_NONE, .key = (char *)key, .text = (char *)text};

    png_set_text(png, info, &chunk, 1);
}

static void encode(png_structp png, png_infop info, const Picture *picture, uint8_t *levels)
{
    static const int types[MAX_PLANES + 1] = {PNG_COLOR_TYPE_PALETTE, PNG_COLOR_TYPE_GRAY,
                                              PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                              PNG_COLOR_TYPE_RGB_ALPHA};
    TslOutput *output = png_get_error_ptr(png);

    png_set_write_fn(png, output, on_write, on_flush);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (uint32_t)picture->grid.width, (uint32_t)picture->grid.height,
                 picture->bits, types[picture->n_planes], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (picture->labels)
        set_palette(png, info, picture->palette, picture->n_classes);
    set_pixel_size(png, info, picture->pixel_size);
    if (picture->settings) {
        set_text(png, info, "Software", "Teasel");
        set_text(png, info, "Comment", picture->settings);
    }
    /* Noisy values have no repeats to search for, and labels come in runs. */
    png_set_compression_strategy(png, Z_RLE);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_write_info(png, info);
    for (size_t row = 0; row < picture->grid.height; row++) {
        if (!tsl_output_is_good(output))
            return;
        png_write_row(png, make_row(picture, row, levels));
    }
    png_write_end(png, NULL);
}

static void try_encode(png_structp png, png_infop info, const Picture *picture, uint8_t *levels)
{
    if (!setjmp(png_jmpbuf(png)))
        encode(png, info, picture, levels);
}

static bool write_picture(const char *path, const Picture *picture, GCancellable *cancellable,
                          GError **error)
{
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);

    if (!output)
        return false;

    g_autofree uint8_t *levels =
        g_malloc_n(picture->grid.width, picture->n_planes * sizeof(uint16_t));
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, output, on_error, NULL);
    png_infop info = png_create_info_struct(png);
    g_assert(info);
    try_encode(png, info, picture, levels);
    png_destroy_write_struct(&png, &info);
    return tsl_output_commit(output, error);
}

static Picture picture_of_values(TslGrid grid, const float *values)
{
    float min = INFINITY;
    float max = -INFINITY;

    for (size_t site = 0; site < tsl_grid_sites(grid); site++) {
        if (isfinite(values[site])) {
            min = MIN(min, values[site]);
            max = MAX(max, values[site]);
        }
    }
    return (Picture){.grid = grid,
                     .n_planes = 1,
                     .planes = {values},
                     .blacks = {(double)min},
                     .gains = {max > min ? UINT16_MAX / ((double)max - (double)min) : 0},
                     .bits = 16};
}

bool tsl_write_png_channels(const char *path, const TslDataset *dataset, size_t first, size_t count,
                            GCancellable *cancellable, GError **error)
{
    g_return_val_if_fail(count >= 1 && count <= MAX_PLANES, false);

    Picture picture = {.grid = dataset->grid,
                       .n_planes = count,
                       .bits = tsl_dataset_channel(dataset, first)->white > UINT8_MAX ? 16 : 8,
                       .pixel_size = dataset->pixel_size};

    for (size_t i = 0; i < count; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, first + i);

        picture.planes[i] = channel->values;
        picture.blacks[i] = -channel->origin;
        picture.gains[i] = (ldexp(1, picture.bits) - 1) / channel->white;
    }
    return write_picture(path, &picture, cancellable, error);
}

static Picture picture_of_labels(TslGrid grid, const uint8_t *labels)
{
    uint8_t highest = 0;

    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        highest = MAX(highest, labels[site]);
    return (Picture){.grid = grid, .labels = labels, .n_classes = highest + 1U, .bits = 8};
}

bool tsl_write_png(const char *path, const TslPng *png, GCancellable *cancellable, GError **error)
{
    Picture picture = {.grid = png->grid, .n_planes = 3, .colours = png->colours, .bits = 8};

    if (png->values)
        picture = picture_of_values(png->grid, png->values);
    else if (png->labels)
        picture = picture_of_labels(png->grid, png->labels);
    picture.palette = png->palette;
    picture.settings = png->settings;
    picture.pixel_size = png->pixel_size;
    return write_picture(path, &picture, cancellable, error);
}
