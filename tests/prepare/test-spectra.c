#include "formats/tsl-selection.h"
#include "prepare/tsl-prepare.h"
#include "prepare/tsl-spectra.h"
#include "tsl-scratch.h"

/* Channels a, b and c, at 0.4, 0.45 and 0.6 µm if `has_wavelengths`. */
static TslDataset *read_spectra(const char *text, bool has_wavelengths, GError **error)
{
    static const double wavelengths[] = {0.4, 0.45, 0.6};
    g_autoptr(TslDataset) dataset =
        tsl_make_dataset((TslGrid){TSL_KIND_IMAGE, 1, 2}, 3, (const float[]){1, 2, 3, 4, 5, 6});

    dataset->wavelength_unit = g_strdup("Micrometers");
    for (size_t i = 0; has_wavelengths && i < 3; i++)
        tsl_dataset_channel(dataset, i)->wavelength = wavelengths[i];
    return tsl_read_spectra(dataset, tsl_scratch_write("known.csv", text, -1), NULL, error);
}

static void assert_columns(const TslDataset *dataset, const double *expected, size_t count)
{
    g_assert_nonnull(dataset);
    g_assert_cmpuint(dataset->spectra->n_columns * dataset->n_data, ==, count);
    for (size_t i = 0; i < count; i++)
        g_assert_cmpfloat_with_epsilon(dataset->spectra->columns[i], expected[i], 1e-6);
}

static void test_by_wavelength(void)
{
    g_autoptr(TslDataset) dataset =
        read_spectra("nm,rock,tree\n600,5,0\n500,3,8\n400,1,2\n300,0,0\n", true, NULL);

    assert_columns(dataset, (const double[]){1, 2, 2, 5, 5, 0}, 6);
    g_assert_cmpstr(dataset->spectra->names[1], ==, "tree");
}

static void test_by_name(void)
{
    g_autoptr(TslDataset) dataset = read_spectra("lead,x\nc,3\nz,9\nA,1\nb,2\n", false, NULL);

    assert_columns(dataset, (const double[]){1, 2, 3}, 3);
}

/* The first spectrum rises evenly, as an axis would. */
static void test_by_order(void)
{
    g_autoptr(TslDataset) dataset = read_spectra("x,y\n1,7\n2,5\n3,6\n", true, NULL);

    assert_columns(dataset, (const double[]){1, 7, 2, 5, 3, 6}, 6);
}

static void test_in_step(void)
{
    g_autoptr(TslDataset) all = read_spectra("x\n4\n9\n6\n", false, NULL);
    g_autoptr(TslDataset) two = tsl_select_channels(all, NULL, "b", NULL);
    g_autoptr(TslDataset) cut =
        tsl_prepare(two, &(TslPreparation){.crop = {0, 0, 1, 1}}, NULL, NULL);
    g_autoptr(TslDataset) again = tsl_select_channels(two, "a-c", NULL, NULL);

    assert_columns(two, (const double[]){4, 6}, 2);
    assert_columns(cut, (const double[]){4, 6}, 2);
    assert_columns(again, (const double[]){4, 9, 6}, 3);
}

static void test_mismatch(void)
{
    static const char *const cases[][2] = {
        {"nm,x\n400,1\n450,3\n500,2\n", "leaves out the channel “c”"},
        {"lead,x\na,1\nb,3\nd,2\n", "no row for the channel “c”"},
        {"x,y\n1,7\n5,2\n", "known.csv: It has 2 rows"},
        {"x,y\n1,7\n5,\n2,3\n", "“y” has no value for the channel “b”"},
    };
    g_autoptr(GError) error = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_null(read_spectra(cases[i][0], true, &error));
        tsl_assert_failure(&error, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/spectra/by-wavelength", test_by_wavelength);
    g_test_add_func("/spectra/by-name", test_by_name);
    g_test_add_func("/spectra/by-order", test_by_order);
    g_test_add_func("/spectra/in-step", test_in_step);
    g_test_add_func("/spectra/mismatch", test_mismatch);
    return g_test_run();
}
