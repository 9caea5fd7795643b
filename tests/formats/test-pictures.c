/* PNG and JPEG, and several pictures opened together. */
#include <png.h>
#include <stdio.h>

#include <jpeglib.h>

#include "tsl-scratch.h"

#define WIDTH 19
#define HEIGHT 11

typedef struct {
    int colour_type, depth, interlace;
    bool is_grey; /* all of a pixel's samples are equal */
} PngKind;

static unsigned make_sample(PngKind kind, size_t site, size_t channel)
{
    return (unsigned)(site * 263 + (kind.is_grey ? 0 : channel * 41)) % (1U << kind.depth);
}

static const char *write_png(const char *name, PngKind kind, uint32_t height)
{
    FILE *file = fopen(tsl_scratch_path(name), "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    uint8_t row[WIDTH * 4 * 2];

    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, height, kind.depth, kind.colour_type, kind.interlace, 0, 0);
    if (kind.colour_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{10, 20, 30}, {40, 50, 60}}, 2);
        png_set_tRNS(png, info, (png_byte[]){70, 80}, 2, NULL);
    }
    png_write_info(png, info);
    png_set_packing(png);

    const size_t n_channels = png_get_channels(png, info);
    const size_t size = kind.depth == 16 ? 2 : 1;
    for (size_t y = 0; y < height * (size_t)png_set_interlace_handling(png); y++) {
        for (size_t i = 0; i < WIDTH * n_channels; i++) {
            const unsigned sample =
                make_sample(kind, y % height * WIDTH + i / n_channels, i % n_channels);
            row[i * size] = (uint8_t)(sample >> 8);
            row[i * size + size - 1] = (uint8_t)sample;
        }
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return tsl_scratch_path(name);
}

static void test_png_depths(void)
{
    static const PngKind kinds[] = {
        {PNG_COLOR_TYPE_GRAY, .depth = 1},
        {PNG_COLOR_TYPE_GRAY, 4, .interlace = PNG_INTERLACE_ADAM7},
        {PNG_COLOR_TYPE_GRAY_ALPHA, .depth = 16},
        {PNG_COLOR_TYPE_RGB, 16, .interlace = PNG_INTERLACE_ADAM7},
        {PNG_COLOR_TYPE_RGB_ALPHA, .depth = 8},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const PngKind kind = kinds[i];
        g_autoptr(TslDataset) dataset = tsl_must_read(write_png("a.png", kind, HEIGHT), NULL);

        tsl_assert_size(dataset, kind.colour_type & PNG_COLOR_MASK_COLOR ? 3 : 1, HEIGHT, WIDTH);
        if (kind.colour_type & PNG_COLOR_MASK_ALPHA)
            g_assert_cmpint(tsl_channel_at(dataset, dataset->n_data)->role, ==, TSL_ROLE_ALPHA);
        for (size_t channel = 0; channel < dataset->n_data; channel++)
            for (size_t site = 0; site < tsl_grid_sites(dataset->grid); site++)
                g_assert_cmpfloat(tsl_value_at(dataset, channel, site), ==,
                                  make_sample(kind, site, channel));
    }
}

static void test_png_palette(void)
{
    const char *path = write_png("a.png", (PngKind){PNG_COLOR_TYPE_PALETTE, .depth = 1}, HEIGHT);
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);

    tsl_assert_size(dataset, 3, HEIGHT, WIDTH);
    g_assert_cmpfloat(tsl_value_at(dataset, 2, 1), ==, 60);
    g_assert_cmpfloat(tsl_channel_at(dataset, 3)->values[0], ==, 70);
    tsl_assert_cuts_refused(path, 0);
}

static const char *write_jpeg(bool progressive)
{
    FILE *file = fopen(tsl_scratch_path("a.jpg"), "wb");
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    uint8_t row[WIDTH * 3];

    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t i = 0; i < sizeof row; i++)
            row[i] = (uint8_t)(i % 3 * 60 + i / 3 + y * 5);
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(file);
    return tsl_scratch_path("a.jpg");
}

static void test_jpeg(void)
{
    for (int progressive = 0; progressive < 2; progressive++) {
        const char *path = write_jpeg(progressive);
        g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);

        tsl_assert_size(dataset, 3, HEIGHT, WIDTH);
        g_assert_cmpstr(dataset->data[2]->name, ==, "Blue");
        g_assert_cmpfloat_with_epsilon(tsl_value_at(dataset, 2, 4 * WIDTH + 7), 147, 3);
        tsl_assert_cuts_refused(path, 2);
    }
}

static void test_several_files(void)
{
    const char *paths[] = {
        write_png("left.png", (PngKind){PNG_COLOR_TYPE_RGB_ALPHA, 8, .is_grey = true}, HEIGHT),
        write_png("right.png", (PngKind){PNG_COLOR_TYPE_RGB, .depth = 8}, HEIGHT), NULL};
    g_autoptr(TslDataset) dataset = tsl_read(paths, NULL, NULL, NULL);
    g_autoptr(GError) error = NULL;

    tsl_assert_size(dataset, 4, HEIGHT, WIDTH);
    g_assert_cmpstr(dataset->data[0]->name, ==, "left");
    g_assert_cmpstr(dataset->data[2]->name, ==, "right: Green");
    g_assert_cmpstr(tsl_channel_title(dataset->data[0]), ==, "left");
    g_assert_cmpstr(tsl_channel_title(dataset->data[2]), ==, "right: Green");

    paths[1] = write_png("small.png", (PngKind){PNG_COLOR_TYPE_GRAY, .depth = 8}, 5);
    g_assert_null(tsl_read(paths, NULL, NULL, &error));
    tsl_assert_contains(error->message,
                        "small.png: It has 19 × 5 pixels, but left.png has 19 × 11");
}

static void test_not_pictures(void)
{
    tsl_assert_refused(tsl_scratch_path("absent.png"), NULL, "No such file");
    tsl_assert_refused(tsl_scratch_write("empty.png", "", 0), NULL, "empty");
    tsl_assert_refused(tsl_scratch_write("other.png", "GIF89a\0\1", 8), NULL, "Its format is GIF");
    tsl_assert_refused(g_get_user_cache_dir(), NULL, "folder");
}

static void test_cancelled(void)
{
    const char *paths[] = {write_png("a.png", (PngKind){.depth = 8}, HEIGHT), write_jpeg(false),
                           tsl_scratch_write("a.csv", "1,2\n3,4\n", -1)};
    g_autoptr(GCancellable) cancellable = g_cancellable_new();

    g_cancellable_cancel(cancellable);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(tsl_read((const char *[]){paths[i], NULL}, NULL, cancellable, &error));
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/pictures/png-depths", test_png_depths);
    g_test_add_func("/pictures/png-palette", test_png_palette);
    g_test_add_func("/pictures/jpeg", test_jpeg);
    g_test_add_func("/pictures/several-files", test_several_files);
    g_test_add_func("/pictures/not-pictures", test_not_pictures);
    g_test_add_func("/pictures/cancelled", test_cancelled);
    return g_test_run();
}
