/* Pictures and sounds in heavy noise, with every choice left to Teasel. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "examples/tsl-synthesis.h"
#include "tsl-problems.h"

#define SOFTNESS 0.4F

typedef void MakeSource(TslGrid grid, gsl_rng *random, float *values);

/* Shaded discs of all sizes that hide one another, as the things in a photograph do. */
static void paint_leaves(TslGrid grid, gsl_rng *random, float *values)
{
    for (int leaf = 0; leaf < 400; leaf++) {
        const double radius = leaf == 0 ? HUGE_VAL : gsl_ran_pareto(random, 1.5, 3);
        const double x = gsl_ran_flat(random, 0, (double)grid.width);
        const double y = gsl_ran_flat(random, 0, (double)grid.height);
        const double level = gsl_ran_ugaussian(random);
        const double slope = gsl_ran_gaussian(random, 0.03);
        for (size_t site = 0; site < tsl_grid_sites(grid); site++) {
            const size_t row = site / grid.width;
            const double across = (double)(site % grid.width) - x;
            if (pow(across, 2) + pow((double)row - y, 2) < radius * radius)
                values[site] = (float)(level + slope * across);
        }
    }
    /* A lens softens the edges. */
    for (size_t site = 1; site < tsl_grid_sites(grid); site++)
        values[site] += SOFTNESS * values[site - 1];
    for (size_t site = grid.width; site < tsl_grid_sites(grid); site++)
        values[site] += SOFTNESS * values[site - grid.width];
}

/* Short notes between silences, which make a signal as spiky as a voice. */
static void pluck_notes(TslGrid grid, gsl_rng *random, float *values)
{
    for (size_t start = 0; start < grid.width; start += gsl_rng_uniform_int(random, 4000)) {
        const double pitch = gsl_ran_flat(random, 0.05, 1);
        for (size_t site = start; site < MIN(start + 2000, grid.width); site++)
            values[site] += (float)(exp(-(double)(site - start) / 200) * sin(pitch * (double)site));
    }
}

static TslDataset *make_mixture(TslProblem problem, MakeSource *make)
{
    const size_t n_sites = tsl_grid_sites(problem.grid);
    g_autoptr(gsl_rng) random = tsl_test_random(problem.seed);
    float *sources = g_malloc0_n(problem.n_sources * n_sites, sizeof(float));

    for (size_t j = 0; j < problem.n_sources; j++) {
        float *source = sources + j * n_sites;
        make(problem.grid, random, source);
        tsl_standardise(source, n_sites);
    }
    return tsl_test_mix(problem, sources, NULL);
}

static TslResult *solve_unaided(TslDataset *dataset)
{
    const TslSettings settings = tsl_settings_default();

    return tsl_test_solve(dataset, &settings);
}

static TslResult *solve_pictures(size_t n_channels, unsigned seed)
{
    const TslProblem problem = {TSL_IMAGE(130, 150), n_channels, 3, .snr = 18, .seed = seed};
    g_autoptr(TslDataset) dataset = make_mixture(problem, paint_leaves);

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

static void test_sound(void)
{
    const TslProblem problem = {TSL_SIGNAL(32000), 3, 2, .snr = 10};
    g_autoptr(TslDataset) dataset = make_mixture(problem, pluck_notes);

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
    g_test_add_func("/noisy/sound", test_sound);
    return g_test_run();
}
