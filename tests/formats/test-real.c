/* Public recordings, which the project may not ship. Each test skips where its file is absent. */
#include "tsl-scratch.h"

typedef struct {
    const char *path;
    size_t n_data, height, width;
    double rate;
} Recording;

static const Recording recordings[] = {
    {"eeg_eeglab/derived_eeglab_data.edf", 32, 1, 30464, 128},
    {"fluorescence_5dyes/derived_mixture_28ch.tif", 28, 256, 256, 0},
    {"foetal_ecg/foetal_ecg.dat", 8, 1, 2500, 250},
#ifdef TSL_HAVE_FITS
    {"astro_2mass/gc_2mass_h.fits", 1, 720, 721, 0},
#endif
#ifdef TSL_HAVE_MAT
    {"jasper_ridge/jasperRidge2_R198.mat", 198, 100, 100, 0},
    {"salinas_a/SalinasA_corrected.mat", 204, 83, 86, 0},
    {"samson/Samson.mat", 156, 95, 95, 0},
#endif
};

static void test_opens_and_survives(const void *data)
{
    const Recording *recording = data;
    const char *path =
        g_test_get_filename(G_TEST_DIST, "../../shared/data/real", recording->path, NULL);

    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_test_skip("The recording is not here");
        return;
    }
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);
    g_autoptr(TslDataset) back = tsl_round_trip(dataset, tsl_format_default(dataset), "copy");

    tsl_assert_size(back, recording->n_data, recording->height, recording->width);
    g_assert_cmpfloat(back->rate, ==, recording->rate);
    g_assert_cmpuint(back->events->len, ==, dataset->events->len);
    for (size_t i = 0; i < back->n_data; i++)
        g_assert_cmpfloat(back->data[i]->mean, ==, dataset->data[i]->mean);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(recordings); i++) {
        g_autofree char *name = g_strconcat("/real/", recordings[i].path, NULL);
        g_test_add_data_func(name, &recordings[i], test_opens_and_survives);
    }
    return g_test_run();
}
