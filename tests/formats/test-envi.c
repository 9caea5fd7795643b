#include <locale.h>
#include <math.h>

#include "tsl-scratch.h"

#define CUBE "samples = 3\r\nLines   = 2\r\nbands = 2\r\n"
#define BYTES CUBE "data type = 1\ninterleave = bsq\n"
#define PIXEL "samples = 1\nlines = 1\nbands = 1\n"

static const uint8_t counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* Returns the header's path. */
static const char *write_envi(const char *keys, const void *raw, size_t size)
{
    g_autofree char *header =
        g_strconcat("ENVI\n; bands = 9\ndescription = {a = b,\nlines = 7}\n", keys, NULL);

    tsl_scratch_write("cube.img", raw, (gssize)size);
    return tsl_scratch_write("cube.hdr", header, -1);
}

static void test_interleaves(void)
{
    static const struct {
        const char *keys;
        size_t size;
        double value; /* of the second band, at the start of the second row */
    } cases[] = {
        {BYTES, 12, 9},
        {CUBE "data type = 1\ninterleave = BIL\n", 12, 9},
        {CUBE "data type = 1\ninterleave = bip\n", 12, 7},
        {BYTES "header offset = 4\n", 16, 13},
    };
    static const double at_second_pixel[] = {7, 4, 3, 11};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *paths[] = {write_envi(cases[i].keys, counting, cases[i].size),
                               tsl_scratch_path("cube.img")};

        for (size_t j = 0; j < G_N_ELEMENTS(paths); j++) {
            g_autoptr(TslDataset) dataset = tsl_must_read(paths[j], NULL);

            tsl_assert_size(dataset, 2, 2, 3);
            g_assert_cmpfloat(tsl_value_at(dataset, 1, 3), ==, cases[i].value);
            g_assert_cmpfloat(tsl_value_at(dataset, 1, 1), ==, at_second_pixel[i]);
        }
    }
}

static void test_types(void)
{
    static const struct {
        int type, order;
        size_t size;
        const char bytes[8];
        double value;
    } cases[] = {
        {2, 1, 2, "\xff\xfe", -2},
        {3, 0, 4, "\xfe\xff\xff\xff", -2},
        {4, 1, 4, "\x3f\xc0", 1.5},
        {5, 1, 8, "\xbf\xf8", -1.5},
        {12, 0, 2, "\x01\x80", 32769},
        {13, 1, 4, "\xff\xff\xff\xfe", 4294967294},
        {14, 0, 8, "\xfe\xff\xff\xff\xff\xff\xff\xff", -2},
        {15, 1, 8, "\x80", 0x1p63},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *keys = g_strdup_printf(PIXEL "data type = %d\nbyte order = %d\n",
                                                cases[i].type, cases[i].order);
        g_autoptr(TslDataset) dataset =
            tsl_must_read(write_envi(keys, cases[i].bytes, cases[i].size), NULL);

        g_assert_cmpfloat(tsl_value_at(dataset, 0, 0), ==, cases[i].value);
    }
}

static void test_metadata(void)
{
    const char *path =
        write_envi(BYTES "wavelength = {\n 450.5,\n 550 }\nwavelength units = Nanometers\n"
                         "bbl = {0, 1.0}\ndata ignore value = 7\n"
                         "map info = {UTM, 1, 1, 2e5, 9e6, 28.5, 30, 25, South, units=Meters}\n",
                   counting, 12);
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);
    g_autoptr(TslDataset) all = tsl_must_read(path, &(TslReadOptions){.channels = "1-2"});
    g_autoptr(TslDataset) back = tsl_round_trip(dataset, TSL_FORMAT_TIFF, "cube.tif");

    tsl_assert_size(dataset, 1, 2, 3);
    tsl_assert_size(all, 2, 2, 3);
    tsl_assert_size(back, 2, 2, 3);
    g_assert_true(isnan(tsl_value_at(back, 1, 1)));
    g_assert_cmpuint(back->data[1]->n_missing, ==, 1);
    g_assert_cmpstr(back->data[0]->name, ==, "450.5 nm");
    g_assert_cmpfloat(back->data[0]->wavelength, ==, 450.5);
    g_assert_cmpstr(back->wavelength_unit, ==, "nm");
    g_assert_cmpint(back->pixel_size.unit, ==, TSL_PIXEL_METRES);
    g_assert_cmpfloat_with_epsilon(back->pixel_size.width, 28.5, 1e-4);
    g_assert_cmpfloat_with_epsilon(back->pixel_size.height, 30, 1e-4);
}

static void test_rounded_ignore_value(void)
{
    const char *keys = PIXEL "data type = 4\nbyte order = 1\ndata ignore value = -3.40282347e+38\n";
    g_autoptr(TslDataset) dataset = tsl_must_read(write_envi(keys, "\xff\x7f\xff\xff", 4), NULL);

    g_assert_cmpuint(dataset->data[0]->n_missing, ==, 1);
}

static void test_refusals(void)
{
    static const struct {
        const char *keys, *cause;
    } cases[] = {
        {CUBE "data type = 1\n", "“interleave”"},
        {CUBE "data type = 2\ninterleave = bsq\n", "“byte order”"},
        {CUBE "data type = 6\n", "complex"},
        {CUBE "data type = 7\n", "“data type”"},
        {BYTES "bands = 1\n", "describes 6 bytes"},
        {BYTES "header offset = 1\n", "describes 13 bytes"},
        {BYTES "lines = 4000000000000\n", "limit"},
        {BYTES "wavelength = {1, 2, 3}\n", "“wavelength”"},
        {BYTES "bbl = {1,", "brace"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        tsl_assert_refused(write_envi(cases[i].keys, counting, 12), NULL, cases[i].cause);
    write_envi(BYTES, counting, 12);
    tsl_assert_cuts_refused(tsl_scratch_path("cube.img"), 0);
    tsl_scratch_write("cube.dat", counting, 12);
    tsl_assert_refused(tsl_scratch_path("cube.hdr"), NULL, "Several files");
    tsl_assert_refused(tsl_scratch_write("alone.hdr", "ENVI\n" BYTES, -1), NULL,
                       "values are missing");
}

static void test_table_beside_a_cube(void)
{
    write_envi(BYTES, counting, 12);
    g_autoptr(TslDataset) dataset =
        tsl_must_read(tsl_scratch_write("cube.csv", "5,2\n1,4\n3,3\n", -1), NULL);

    tsl_assert_size(dataset, 2, 1, 3);
}

static void test_locale(void)
{
    if (tsl_enter_german_locale())
        test_metadata();
    setlocale(LC_NUMERIC, "C");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/envi/interleaves", test_interleaves);
    g_test_add_func("/envi/types", test_types);
    g_test_add_func("/envi/metadata", test_metadata);
    g_test_add_func("/envi/rounded-ignore-value", test_rounded_ignore_value);
    g_test_add_func("/envi/refusals", test_refusals);
    g_test_add_func("/envi/table-beside-a-cube", test_table_beside_a_cube);
    g_test_add_func("/envi/locale", test_locale);
    return g_test_run();
}
