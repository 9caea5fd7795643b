/* What cameras and editors say of a picture besides its pixels. */
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>
#include <png.h>

#include "tsl-scratch.h"

/* Big-endian, with the orientation as its only entry. */
#define EXIF(orientation)                                                                          \
    {                                                                                              \
        'E', 'x', 'i', 'f', 0, 0, 'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, \
            orientation, 0, 0, 0, 0, 0, 0                                                          \
    }

/* Two rows of three greys, from 1 to 6. */
static const char *write_png(uint8_t orientation, int bits, const png_color_16 *key)
{
    uint8_t exif[] = EXIF(orientation);
    FILE *file = fopen(tsl_scratch_path("a.png"), "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);

    png_init_io(png, file);
    png_set_IHDR(png, info, 3, 2, bits, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
    png_set_eXIf_1(png, info, sizeof exif - 6, exif + 6);
    if (key)
        png_set_tRNS(png, info, NULL, 0, key);
    png_write_info(png, info);
    png_set_packing(png);
    png_write_row(png, (uint8_t[]){1, 2, 3});
    png_write_row(png, (uint8_t[]){4, 5, 6});
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return tsl_scratch_path("a.png");
}

/* One row of two pixels whose samples are all 200, with spare bytes before the Exif block. */
static const char *write_jpeg(J_COLOR_SPACE space, int n_samples, uint8_t orientation,
                              size_t n_spare)
{
    const uint8_t exif[] = EXIF(orientation);
    uint8_t row[] = {200, 200, 200, 200, 200, 200, 200, 200};
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;

    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = 2;
    jpeg.image_height = 1;
    jpeg.input_components = n_samples;
    jpeg.in_color_space = space;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif, sizeof exif);
    jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);

    g_autoptr(GString) file = g_string_new_len((char *)bytes, (gssize)size);

    g_string_insert_len(file, 4 + bytes[5], "\0\0\0", (gssize)n_spare);
    free(bytes);
    return tsl_scratch_write("a.jpg", file->str, (gssize)file->len);
}

static void test_orientations(void)
{
    /* Row by row, by Exif's table of where the stored top and left side belong. */
    static const char *const upright[] = {"123456", "321654", "654321", "456123",
                                          "142536", "415263", "635241", "362514"};

    for (uint8_t orientation = 1; orientation <= 8; orientation++) {
        g_autoptr(TslDataset) picture = tsl_must_read(write_png(orientation, 8, NULL), NULL);

        g_assert_cmpuint(picture->grid.width, ==, orientation <= 4 ? 3 : 2);
        for (size_t site = 0; site < 6; site++)
            g_assert_cmpfloat(tsl_value_at(picture, 0, site), ==,
                              upright[orientation - 1][site] - '0');
    }

    g_autoptr(TslDataset) turned = tsl_must_read(write_jpeg(JCS_RGB, 3, 6, 0), NULL);
    g_autoptr(TslDataset) stored =
        tsl_must_read(tsl_scratch_path("a.jpg"), &(TslReadOptions){.rules = TSL_RULES_FIRST});

    tsl_assert_size(turned, 3, 2, 1);
    tsl_assert_size(stored, 3, 1, 2);
}

static void test_colour_key(void)
{
    g_autoptr(TslDataset) picture =
        tsl_must_read(write_png(1, 4, &(png_color_16){.gray = 5}), NULL);
    const TslChannel *opacity = tsl_channel_at(picture, 1);

    g_assert_cmpfloat(tsl_value_at(picture, 0, 4), ==, 5);
    g_assert_cmpint(opacity->role, ==, TSL_ROLE_ALPHA);
    for (size_t site = 0; site < 6; site++)
        g_assert_cmpfloat(opacity->values[site], ==, site == 4 ? 0 : 15);
}

static void test_adobe_inks(void)
{
    g_autoptr(TslDataset) inks = tsl_must_read(write_jpeg(JCS_CMYK, 4, 1, 0), NULL);

    g_assert_cmpfloat_with_epsilon(tsl_value_at(inks, 3, 1), 55, 1.5);
}

static void test_padding(void)
{
    g_autoptr(TslDataset) picture = tsl_must_read(write_jpeg(JCS_GRAYSCALE, 1, 1, 2), NULL);

    g_assert_cmpfloat_with_epsilon(tsl_value_at(picture, 0, 1), 200, 1.5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/photographs/orientations", test_orientations);
    g_test_add_func("/photographs/colour-key", test_colour_key);
    g_test_add_func("/photographs/adobe-inks", test_adobe_inks);
    g_test_add_func("/photographs/padding", test_padding);
    return g_test_run();
}
