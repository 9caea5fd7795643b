/* Pictures and sounds in heavy noise, with every choice left to Teasel. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "tsl-scenes.h"

/* Short notes between silences, which make a signal as spiky as a voice. */
static void pluck_notes(TslGrid grid, gsl_rng *random, float *values)
{
    for (size_t start = 0; start < grid.width; start += gsl_rng_uniform_int(random, 4000)) {
        const double pitch = gsl_ran_flat(random, 0.05, 1);
        for (size_t site = start; site < MIN(start + 2000, grid.width); site++)
            values[site] += (float)(exp(-(double)(site - start) / 200) * sin(pitch * (double)site));
    }
}

static TslResult *solve_unaided(TslDataset *dataset)
{
    const TslSettings settings = tsl_settings_default();

    return tsl_test_solve(dataset, &settings);
}

static TslResult *solve_pictures(size_t n_channels, unsigned seed)
{
    const TslProblem problem = {TSL_IMAGE(130, 150), n_channels, 3, .snr = 18, .seed = seed};
    g_autoptr(TslDataset) dataset = tsl_test_make(problem, tsl_test_paint_leaves);

    return solve_unaided(dataset);
}

static void test_pictures(gconstpointer n_channels)
{
    /* Their mixing matrices are far from singular. */
    static const unsigned seeds[] = {2, 4, 5};

    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++) {
        g_autoptr(TslResult) result = solve_pictures(GPOINTER_TO_SIZE(n_channels), seeds[i]);
        const TslSource *sources = result->sources;

        g_assert_cmpint(result->settings.domain, ==, TSL_DOMAIN_DIFFERENCES);
        g_assert_cmpuint(result->estimate->n_sources, ==, 3);
        g_assert_cmpfloat(result->estimate->amari, <, 0.015);
        g_assert_cmpfloat((sources[0].sdr + sources[1].sdr + sources[2].sdr) / 3, >, 21);
    }
}

/* Here the matrix is nearly singular, and a fit that loses sight of the noise mixes the sources. */
static void test_weak_direction(void)
{
    g_autoptr(TslResult) result = solve_pictures(3, 0);

    g_assert_cmpfloat(result->estimate->amari, <, 0.1);
}

/* A fit to the steps between single pixels has an Amari index of 0.2 to 0.5. */
static void test_broad_pictures(void)
{
    static const TslProblem problems[] = {
        {{TSL_KIND_IMAGE, 540, 561}, 3, 3, .snr = 18, .seed = 2},
        {{TSL_KIND_IMAGE, 540, 561}, 3, 3, .snr = 10, .seed = 4},
        {{TSL_KIND_IMAGE, 540, 561}, 4, 3, .snr = 10, .seed = 5},
        {{TSL_KIND_IMAGE, 540, 561}, 9, 3, .snr = 5, .seed = 6},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(problems); i++) {
        g_autoptr(TslDataset) dataset = tsl_test_make(problems[i], tsl_test_paint_broad_leaves);
        g_autoptr(TslResult) result = solve_unaided(dataset);

        g_assert_cmpfloat(result->estimate->amari, <, 0.05);
        g_assert_true(tsl_test_notes(result, "blocks that are 4 pixels wide"));
    }
}

/* Blocks would blend them, and their classes are real. */
static void test_small_regions(void)
{
    for (unsigned seed = 0; seed < 4; seed++) {
        const TslProblem problem = {TSL_IMAGE(520, 520), 3, 3, 3, 1.2, 10, seed};
        g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
        g_autoptr(TslResult) result = solve_unaided(dataset);

        g_assert_cmpint(result->settings.domain, ==, TSL_DOMAIN_VALUES);
    }
}

static void test_sound(void)
{
    const TslProblem problem = {TSL_SIGNAL(32000), 3, 2, .snr = 10};
    g_autoptr(TslDataset) dataset = tsl_test_make(problem, pluck_notes);

    g_autoptr(TslResult) as_signal = solve_unaided(dataset);
    dataset->rate = 16000;
    dataset->is_sound = true;
    g_autoptr(TslResult) as_sound = solve_unaided(dataset);
    g_assert_cmpint(as_sound->settings.domain, ==, TSL_DOMAIN_TIME_FREQUENCY);
    for (size_t j = 0; j < 2; j++)
        for (size_t site = 0; site < problem.grid.width; site++)
            g_assert_cmpfloat(as_signal->sources[j].values[site], ==,
                              as_sound->sources[j].values[site]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/noisy/pictures", GSIZE_TO_POINTER(3), test_pictures);
    g_test_add_data_func("/noisy/pictures-with-spare-channels", GSIZE_TO_POINTER(5), test_pictures);
    g_test_add_func("/noisy/weak-direction", test_weak_direction);
    g_test_add_func("/noisy/broad-pictures", test_broad_pictures);
    g_test_add_func("/noisy/small-regions", test_small_regions);
    g_test_add_func("/noisy/sound", test_sound);
    return g_test_run();
}
