#include "formats/tsl-selection.h"
#include "tsl-scratch.h"

static const char *write_table(void)
{
    return tsl_scratch_write("a.csv",
                             "time,Fp1-A1,Cz,2,Cz,O1\n0,5,2,3,4,1\n1,1,7,2,0,8\n2,3,1,9,5,2\n", -1);
}

static void test_parse_and_format(void)
{
    static const char *const texts[TSL_N_READ_OPTIONS] = {
        "image",        "0",     "EEG.data",  "95x100", "tab",    "comma", "cp1252", "0",
        "1=axis,4=off", "250.5", "/cap.locs", "0.1",    "1-3,Cz", "O1"};
    TslReadOptions options = {0};

    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++) {
        g_assert_null(tsl_read_options_format(&options, option));
        g_assert_true(tsl_read_options_parse(&options, option, texts[option], NULL));
    }
    g_assert_cmpuint(options.shape.width, ==, 100);
    g_assert_cmpint(options.separator, ==, '\t');
    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++) {
        g_autofree char *text = tsl_read_options_format(&options, option);

        g_assert_cmpstr(text, ==, texts[option]);
        g_assert_true(tsl_read_options_parse(&options, option, "", NULL));
        g_assert_null(tsl_read_options_format(&options, option));
    }
    g_assert_false(tsl_read_options_parse(&options, TSL_READ_OPTION_SHAPE, "0x4", NULL));
    g_assert_false(tsl_read_options_parse(&options, TSL_READ_OPTION_SHAPE, "4x99999999999", NULL));
    g_assert_false(tsl_read_options_parse(&options, TSL_READ_OPTION_RATE, "0", NULL));
    g_assert_false(tsl_read_options_parse(&options, TSL_READ_OPTION_ROLES, "1=axis,2=time", NULL));
}

static void test_unheeded(void)
{
    tsl_assert_refused(write_table(), &(TslReadOptions){.variable = "x"},
                       "--variable does not apply");
}

static void test_lists(void)
{
    static const struct {
        const char *channels, *exclude, *on;
    } cases[] = {
        {"Fp1-A1, O1", NULL, "#1,#5"},
        {"Fp1-A1-Cz", NULL, "#1-#2"},
        {"2", NULL, "#3"},
        {"#2", NULL, "#2"},
        {NULL, "Cz", "#1,#3,#5"},
        {"3-5", "4", "#3,#5"},
    };
    g_autoptr(TslDataset) whole = tsl_must_read(write_table(), NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TslDataset) dataset =
            tsl_select_channels(whole, cases[i].channels, cases[i].exclude, NULL);
        g_autofree char *list = tsl_format_selection(dataset);
        g_autoptr(TslDataset) again = tsl_select_channels(whole, list, NULL, NULL);

        g_assert_cmpstr(list, ==, cases[i].on);
        g_assert_cmpuint(again->n_data, ==, dataset->n_data);
        g_assert_true(again->data[0]->values == dataset->data[0]->values);
    }
    tsl_assert_refused(write_table(), &(TslReadOptions){.channels = "6"}, "from 1 to 5");
    tsl_assert_refused(write_table(), &(TslReadOptions){.channels = "5-1"}, "“5-1”");
    tsl_assert_refused(write_table(), &(TslReadOptions){.exclude = "1-5"}, "every channel");
}

static void test_switch_keeps_truth(void)
{
    TslDataset *whole = tsl_dataset_new("made", (TslGrid){TSL_KIND_SIGNAL, 1, 2});

    whole->truth = g_new0(TslTruth, 1);
    whole->truth->n_sources = 1;
    whole->truth->sources = g_memdup2((const float[]){1, -1}, 2 * sizeof(float));
    whole->truth->mixing = g_memdup2((const double[]){2, 3, 4}, 3 * sizeof(double));
    g_assert_true(tsl_dataset_add_channels(whole, 3, NULL));
    for (size_t i = 0; i < 3; i++)
        tsl_dataset_channel(whole, i)->values[0] = (float)whole->truth->mixing[i];
    tsl_dataset_seal(whole);

    TslDataset *first = tsl_dataset_switch(whole, (const bool[]){false, true, true});
    g_autoptr(TslDataset) others = tsl_dataset_switch(first, (const bool[]){true, false, false});
    tsl_dataset_unref(whole);
    tsl_dataset_unref(first);
    tsl_assert_size(others, 2, 1, 2);
    g_assert_cmpfloat(others->truth->mixing[0], ==, 3);
    g_assert_cmpfloat(others->truth->sources[1], ==, -1);
    g_assert_cmpfloat(others->data[1]->max, ==, 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/options/parse-and-format", test_parse_and_format);
    g_test_add_func("/options/unheeded", test_unheeded);
    g_test_add_func("/options/lists", test_lists);
    g_test_add_func("/options/switch-keeps-truth", test_switch_keeps_truth);
    return g_test_run();
}
