#include <math.h>

#include "export/tsl-export-result.h"
#include "formats/tsl-reader.h"
#include "tsl-scratch.h"

static const TslGrid picture = {TSL_KIND_IMAGE, 4, 5};

static TslDataset *make_colour_scan(double white)
{
    float values[4 * 20];

    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = 100.0F + (float)i;
    TslDataset *dataset = tsl_make_dataset(picture, 4, values);
    tsl_name_colours(dataset, 0, 3);
    tsl_name_alpha(dataset, 3);
    for (size_t i = 0; i < 4; i++)
        tsl_dataset_channel(dataset, i)->white = white;
    dataset->pixel_size = tsl_pixel_size(TSL_PIXEL_METRES, 1e-4, 2e-4);
    tsl_dataset_seal(dataset);
    return dataset;
}

static void test_colour_png(void)
{
    static const double whites[] = {UINT8_MAX, UINT16_MAX};

    for (size_t i = 0; i < G_N_ELEMENTS(whites); i++) {
        g_autoptr(TslDataset) scan = make_colour_scan(whites[i]);
        g_autoptr(TslDataset) bright = tsl_shift_channel(scan, 1, 130.4F);
        g_autoptr(TslDataset) back = tsl_round_trip(bright, TSL_FORMAT_PNG, "a.png");

        tsl_assert_size(back, 3, 4, 5);
        g_assert_cmpfloat(back->data[0]->white, ==, whites[i]);
        g_assert_cmpfloat(tsl_value_at(back, 2, 7), ==, 147);
        g_assert_cmpfloat(back->data[1]->min, ==, 250);
        g_assert_cmpfloat(back->data[1]->max, ==, fmin(269, whites[i]));
        g_assert_cmpfloat(tsl_channel_at(back, 3)->min, ==, 160);
        g_assert_cmpfloat(back->pixel_size.height, ==, 2e-4);
        g_assert_cmpint(tsl_format_default(back), ==, TSL_FORMAT_PNG);
    }
}

static void test_several_pictures(void)
{
    g_autoptr(TslDataset) scan = make_colour_scan(UINT8_MAX);
    g_autoptr(TslDataset) front = tsl_round_trip(scan, TSL_FORMAT_PNG, "a.png");
    const char *paths[] = {tsl_scratch_path("a.png"), tsl_scratch_path("a.png"), NULL};
    g_autoptr(TslDataset) both = tsl_read(paths, NULL, NULL, NULL);
    GError *error = NULL;

    tsl_scratch_write("c-2.png", "mine", -1);
    g_assert_true(tsl_export_dataset(both, TSL_FORMAT_PNG, tsl_scratch_path("b.png"), NULL, NULL));
    g_assert_false(
        tsl_export_dataset(both, TSL_FORMAT_PNG, tsl_scratch_path("c.png"), NULL, &error));
    tsl_assert_failure(&error, "c-2.png is already there");
    tsl_assert_folder(tsl_scratch_path(""), "a.png b-1.png b-2.png c-2.png");
    g_autoptr(TslDataset) second = tsl_must_read(tsl_scratch_path("b-2.png"), NULL);
    tsl_assert_size(second, 3, 4, 5);
    tsl_assert_same_values(second->data[2], front->data[2]);
}

/* The axis has more digits than a float, and one channel is constant and another off. */
static void test_table_survives(void)
{
    const char *text = "time [s],\"<a> & \"\"b\"\" [mV]\",far,constant,note\n"
                       "-1700000000.002,1.5,60973.46,7,\"x, y\"\n"
                       "-1700000000.001,,60973.47,7,z\n"
                       "-1700000000,-0.004,60975.125,7,z\n";
    g_autoptr(TslDataset) table =
        tsl_must_read(tsl_scratch_write("a.csv", text, -1), &(TslReadOptions){.exclude = "far"});
    g_autoptr(TslDataset) back = tsl_round_trip(table, TSL_FORMAT_CSV, "b.csv");
    g_autofree char *written = tsl_scratch_load(tsl_scratch_path("b.csv"));

    g_assert_cmpstr(written, ==, text);
    g_assert_cmpstr(back->data[0]->name, ==, "<a> & \"b\"");
    g_assert_null(tsl_format_describe_losses(TSL_FORMAT_CSV, table));
}

static void test_signals(void)
{
    static const TslFormat formats[] = {TSL_FORMAT_NPY, TSL_FORMAT_CSV, TSL_FORMAT_WAV};
    g_autoptr(TslDataset) sound = tsl_make_dataset(
        (TslGrid){TSL_KIND_SIGNAL, 1, 3}, 2, (const float[]){0.1F, -0.2F, 1.5F, 0, 0.3F, 0.25F});

    sound->rate = 8000;
    sound->is_sound = true;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(TslDataset) back = tsl_round_trip(sound, formats[i], "a");

        tsl_assert_size(back, 2, 1, 3);
        g_assert_cmpfloat(back->rate, ==, formats[i] == TSL_FORMAT_NPY ? 0 : 8000);
        for (size_t channel = 0; channel < 2; channel++)
            tsl_assert_same_values(back->data[channel], sound->data[channel]);
    }
}

static void test_far_from_zero(void)
{
    static const TslFormat formats[] = {TSL_FORMAT_NPY, TSL_FORMAT_TIFF};
    g_autoptr(TslDataset) dataset = make_colour_scan(0);

    tsl_dataset_channel(dataset, 1)->origin = 1e12;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(TslDataset) back = tsl_round_trip(dataset, formats[i], "a");
        g_assert_cmpfloat(tsl_value_at(back, 1, 6), ==, 1e12 + 126);
    }
}

static void test_input_is_safe(void)
{
    g_autoptr(TslDataset) table =
        tsl_must_read(tsl_scratch_write("a.csv", "5,2\n1,4\n3,3\n", -1), NULL);
    GError *error = NULL;

    g_assert_false(
        tsl_export_dataset(table, TSL_FORMAT_NPY, tsl_scratch_path("./a.csv"), NULL, &error));
    tsl_assert_failure(&error, "a.csv is an input");
}

static void test_mixing(void)
{
    g_autoptr(TslDataset) dataset = make_colour_scan(0);
    TslEstimate estimate = {
        .n_channels = 3, .n_sources = 2, .mixing = (double[]){1, 0.1, -2, 3, 0, 1e-9}};

    dataset->wavelength_unit = g_strdup("nm");
    tsl_name_wavelength(dataset, tsl_dataset_channel(dataset, 0), 450);
    tsl_channel_rename(tsl_dataset_channel(dataset, 1), g_strdup("=1+1"));
    g_assert_true(tsl_export_mixing(&(TslResult){.dataset = dataset, .estimate = &estimate}, NULL,
                                    tsl_scratch_path("a.csv"), NULL, NULL));
    g_autofree char *text = tsl_scratch_load(tsl_scratch_path("a.csv"));
    g_assert_cmpstr(text, ==,
                    "channel,wavelength [nm],source-1,source-2\n"
                    "450 nm,450,1,0.1\n"
                    "'=1+1,,-2,3\n"
                    "Blue,,0,1e-09\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/export/colour-png", test_colour_png);
    g_test_add_func("/export/several-pictures", test_several_pictures);
    g_test_add_func("/export/table-survives", test_table_survives);
    g_test_add_func("/export/signals", test_signals);
    g_test_add_func("/export/far-from-zero", test_far_from_zero);
    g_test_add_func("/export/input-is-safe", test_input_is_safe);
    g_test_add_func("/export/mixing", test_mixing);
    return g_test_run();
}
