#include <fitsio.h>
#include <locale.h>
#include <math.h>
#include <string.h>

#include "tsl-scratch.h"

#define BLOCK_SIZE 2880
#define RICE_SIDE 32
#define PRIMARY "SIMPLE=T BITPIX=16 "
#define PLANE "NAXIS=2 NAXIS1=3 NAXIS2=2 "
#define EXTENSION "XTENSION='IMAGE' BITPIX=16 " PLANE "PCOUNT=0 GCOUNT=1 "

/* `cards` is KEY=value pairs between spaces. The data count up from `first`. */
static void append_unit(GString *file, const char *cards, int first, int n_values)
{
    g_auto(GStrv) pairs = g_strsplit(cards, " ", -1);

    for (size_t i = 0; pairs[i] && *pairs[i]; i++) {
        g_auto(GStrv) pair = g_strsplit(pairs[i], "=", 2);
        g_string_append_printf(file, "%-8s= %*s%50s", pair[0], *pair[1] == '\'' ? -20 : 20, pair[1],
                               "");
    }
    g_string_append(file, "END");
    while (file->len % BLOCK_SIZE != 0)
        g_string_append_c(file, ' ');
    for (int i = 0; i < n_values; i++)
        g_string_append_len(file, ((const char[]){0, (char)(first + i)}), 2);
    while (file->len % BLOCK_SIZE != 0)
        g_string_append_c(file, '\0');
}

/* The name has brackets, which cfitsio would take for a filter. */
static const char *write_fits(const char *cards, int n_values)
{
    g_autoptr(GString) file = g_string_new(NULL);

    append_unit(file, cards, 0, n_values);
    return tsl_scratch_write("sky[1].fits", file->str, (gssize)file->len);
}

static void test_image(void)
{
    g_autoptr(TslDataset) dataset = tsl_must_read(
        write_fits(PRIMARY PLANE "BSCALE=0.5 BZERO=100 BLANK=1 BUNIT='Jy' CTYPE1='RA---TAN' "
                                 "CD1_1=-0.003 CD2_1=0.004 CD1_2=0.004 CD2_2=0.003",
                   6),
        NULL);
    g_autoptr(TslDataset) back = tsl_round_trip(dataset, TSL_FORMAT_TIFF, "sky.tif");

    tsl_assert_size(back, 1, 2, 3);
    g_assert_cmpfloat(tsl_value_at(back, 0, 0), ==, 101.5);
    g_assert_cmpfloat(tsl_value_at(back, 0, 3), ==, 100);
    g_assert_true(isnan(tsl_value_at(back, 0, 4)));
    g_assert_cmpstr(back->data[0]->unit, ==, "Jy");
    g_assert_cmpint(back->pixel_size.unit, ==, TSL_PIXEL_DEGREES);
    g_assert_cmpfloat_with_epsilon(back->pixel_size.width, 0.005, 1e-8);
}

static void test_cube(void)
{
    g_autoptr(TslDataset) dataset = tsl_must_read(
        write_fits(PRIMARY "NAXIS=4 NAXIS1=3 NAXIS2=2 NAXIS3=4 NAXIS4=1 CTYPE3='WAVE' "
                           "CUNIT3='nm' CRVAL3=500 CRPIX3=2 CDELT3=2.5",
                   24),
        NULL);

    tsl_assert_size(dataset, 4, 2, 3);
    g_assert_cmpfloat(tsl_value_at(dataset, 3, 0), ==, 21);
    g_assert_cmpstr(dataset->data[0]->name, ==, "497.5 nm");
    g_assert_cmpfloat(dataset->data[3]->wavelength, ==, 505);
}

static void test_extensions(void)
{
    g_autoptr(GString) file = g_string_new(NULL);

    append_unit(file, PRIMARY "NAXIS=0 EXTEND=T", 0, 0);
    append_unit(file, EXTENSION "EXTNAME='SCI'", 10, 6);
    append_unit(file, EXTENSION "EXTNAME='SCI'", 20, 6);
    const char *path = tsl_scratch_write("a.fits", file->str, (gssize)file->len);
    g_autoptr(TslDataset) first = tsl_must_read(path, NULL);
    g_autoptr(TslDataset) second = tsl_must_read(path, &(TslReadOptions){.variable = "2"});

    g_assert_cmpfloat(first->data[0]->min, ==, 10);
    g_assert_cmpstr(first->provenance->variable, ==, "SCI");
    g_assert_cmpfloat(second->data[0]->min, ==, 20);
    tsl_assert_refused(path, &(TslReadOptions){.variable = "ERR"}, "can be SCI, 2");
}

static void test_refusals(void)
{
    tsl_assert_refused(write_fits(PRIMARY "NAXIS=0", 0), NULL, "no image");
    tsl_assert_refused(write_fits(PRIMARY "NAXIS=2 NAXIS1=4000000 NAXIS2=4000000", 6), NULL,
                       "limit");
    tsl_assert_refused(write_fits(PRIMARY "NAXIS=4 NAXIS1=2 NAXIS2=2 NAXIS3=2 NAXIS4=2", 16), NULL,
                       "4 axes");
    tsl_assert_cuts_refused(write_fits(PRIMARY PLANE, 6), 0);
}

static const char *write_compressed(void)
{
    const char *path = tsl_scratch_path("rice.fits");
    short values[RICE_SIDE * RICE_SIDE];
    fitsfile *file = NULL;
    int status = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = (short)(i * i % 97);
    fits_create_diskfile(&file, path, &status);
    fits_set_compression_type(file, RICE_1, &status);
    fits_create_img(file, SHORT_IMG, 2, (long[]){RICE_SIDE, RICE_SIDE}, &status);
    fits_write_img(file, TSHORT, 1, G_N_ELEMENTS(values), values, &status);
    g_assert_cmpint(fits_close_file(file, &status), ==, 0);
    return path;
}

/* cfitsio 4.2 divides by a tile's width of 0, and runs off the end of a tile that is all zeros. */
static void test_damaged_tiles(void)
{
    const char *path = write_compressed();
    g_autoptr(TslDataset) whole = tsl_must_read(path, NULL);
    g_autofree char *bytes = NULL;
    size_t size = 0;

    tsl_assert_size(whole, 1, RICE_SIDE, RICE_SIDE);
    g_assert_cmpfloat(tsl_value_at(whole, 0, (size_t)RICE_SIDE * (RICE_SIDE - 1) + 5), ==, 25);
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));

    char *width = strstr(strstr(bytes, "ZTILE1"), G_STRINGIFY(RICE_SIDE));
    width[0] = width[1] = '0';
    /* cfitsio 4.2 divides by this width, and later versions pass over the image. */
    tsl_assert_refused(tsl_scratch_write("no-width.fits", bytes, (gssize)size), NULL,
                       CFITSIO_MAJOR == 4 && CFITSIO_MINOR == 2 ? "damaged" : "holds no image");

    const size_t heap = (size_t)2 * BLOCK_SIZE + sizeof(uint32_t) * 2 * RICE_SIDE;
    g_clear_pointer(&bytes, g_free);
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    memset(bytes + heap + 4, 0, size - heap - 4);
    tsl_assert_refused(tsl_scratch_write("zeros.fits", bytes, (gssize)size), NULL, "damaged");
}

static void test_locale(void)
{
    if (tsl_enter_german_locale()) {
        g_setenv("LC_ALL", "de", TRUE); /* for the decoder */
        test_image();
    }
    setlocale(LC_NUMERIC, "C");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/fits/image", test_image);
    g_test_add_func("/fits/cube", test_cube);
    g_test_add_func("/fits/extensions", test_extensions);
    g_test_add_func("/fits/refusals", test_refusals);
    g_test_add_func("/fits/damaged-tiles", test_damaged_tiles);
    g_test_add_func("/fits/locale", test_locale);
    return g_test_run();
}
