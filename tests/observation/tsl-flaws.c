#include "tsl-flaws.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "examples/tsl-synthesis.h"
#include "formats/tsl-read.h"

#define LETTER 40
#define RING_RADIUS 11.0
#define HALF_STROKE 2.0

double tsl_test_white_source(gsl_rng *random, size_t j, G_GNUC_UNUSED size_t site,
                             G_GNUC_UNUSED size_t n_sites, G_GNUC_UNUSED double *state)
{
    return j % 2 ? gsl_ran_laplace(random, 1) : gsl_rng_uniform(random);
}

TslDataset *tsl_test_mix_of(TslProblem problem, TslTestSource source)
{
    const size_t n_sites = tsl_grid_sites(problem.grid);
    g_autoptr(gsl_rng) random = tsl_test_random(problem.seed);
    float *sources = g_malloc_n(problem.n_sources * n_sites, sizeof(float));

    for (size_t j = 0; j < problem.n_sources; j++) {
        double state = 0;

        for (size_t site = 0; site < n_sites; site++)
            sources[j * n_sites + site] = (float)source(random, j, site, n_sites, &state);
        tsl_standardise(sources + j * n_sites, n_sites);
    }
    return tsl_test_mix(problem, sources, NULL);
}

TslResult *tsl_test_fit(TslProblem problem, TslDataset *dataset)
{
    TslSettings settings = tsl_test_settings(problem);

    if (problem.n_classes == 0) {
        settings.prior = TSL_PRIOR_IGM;
        tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, 2);
    }
    tsl_dataset_seal(dataset);
    return tsl_test_solve(dataset, &settings);
}

/* How far inside the stroke of the nearest ring, in pixels. */
static double depth_in_ring(size_t x, size_t y)
{
    return HALF_STROKE -
           fabs(hypot((double)(x % LETTER) - LETTER / 2.0, (double)(y % LETTER) - LETTER / 2.0) -
                RING_RADIUS);
}

TslDataset *tsl_test_page(TslGrid grid, size_t n_channels, uint8_t *is_ink)
{
    g_autoptr(gsl_rng) random = tsl_test_random(1);
    TslDataset *page = tsl_dataset_new("page", grid);

    tsl_dataset_add_channels(page, n_channels, NULL);
    for (size_t site = 0; site < tsl_grid_sites(grid); site++) {
        const size_t x = site % grid.width;
        const size_t y = site / grid.width;
        const double across = (double)x / (double)grid.width;
        const double down = (double)y / (double)grid.height;
        const bool is_front = y / LETTER % 2 == 0;
        const double cover = 1 / (1 + exp(-depth_in_ring(x, y) / (is_front ? 0.4 : 1.5)));
        const double paper =
            235 - 70 * across - 50 * exp(-40 * (pow(across - 0.4, 2) + pow(down - 0.5, 2)));
        const double rule = n_channels > 3 && y % ((size_t)4 * LETTER) < 3 ? 70 : 0;

        if (is_ink)
            is_ink[site] = is_front && depth_in_ring(x, y) > 0;
        for (size_t i = 0; i < n_channels; i++) {
            const double fading = 1 - 0.8 * (double)i / (double)MAX(n_channels, 6);

            tsl_test_values(page, i)[site] =
                (float)round(paper - cover * (is_front ? 110 : 50) * fading - rule +
                             gsl_ran_gaussian_ziggurat(random, 2));
        }
    }
    for (size_t i = 0; i < n_channels; i++)
        tsl_dataset_channel(page, i)->white = 255;
    tsl_dataset_seal(page);
    return page;
}

TslDataset *tsl_test_read_shared(const char *name)
{
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "../../shared/data", name, NULL);
    g_autoptr(GError) error = NULL;

    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_test_skip("The public data are absent.");
        return NULL;
    }

    TslDataset *dataset = tsl_read((const char *[]){path, NULL}, NULL, NULL, &error);
    g_assert_no_error(error);
    return dataset;
}
