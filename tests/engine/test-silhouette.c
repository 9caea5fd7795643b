/* A source of two flat levels, mixed with a fine grain. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "examples/tsl-synthesis.h"
#include "tsl-scenes.h"

#define N_SEEDS 16

static TslDataset *mix_with_grain(TslProblem problem)
{
    const size_t n_sites = tsl_grid_sites(problem.grid);
    g_autoptr(gsl_rng) random = tsl_test_random(problem.seed);
    float *shape = g_new0(float, 2 * n_sites);
    float *grain = shape + n_sites;

    tsl_test_paint_broad_leaves(problem.grid, random, shape);
    tsl_standardise(shape, n_sites);
    for (size_t site = 0; site < n_sites; site++) {
        shape[site] = shape[site] > 0 ? 1 : 0;
        grain[site] = (float)gsl_ran_ugaussian(random);
        if (site >= problem.grid.width)
            grain[site] += 0.4F * (grain[site - 1] + grain[site - problem.grid.width]);
    }
    tsl_standardise(shape, n_sites);
    tsl_standardise(grain, n_sites);
    return tsl_test_mix(problem, shape, NULL);
}

static TslResult *solve(double snr, unsigned seed)
{
    const TslSettings settings = tsl_settings_default();
    g_autoptr(TslDataset) dataset =
        mix_with_grain((TslProblem){TSL_IMAGE(90, 110), 2, 2, .snr = snr, .seed = seed});

    return tsl_test_solve(dataset, &settings);
}

/* Its classes have no spread, so the likelihood rewards whatever makes it larger against their
 * least variance. Two columns that close up would. */
static void test_columns_stay_apart(void)
{
    size_t n_warned = 0;

    for (unsigned seed = 0; seed < N_SEEDS; seed++) {
        g_autoptr(TslResult) result = solve(80, seed);

        g_assert_cmpfloat(fmin(result->sources[0].sdr, result->sources[1].sdr), >, 15);
        n_warned += result->verdict != TSL_VERDICT_SOUND;
    }
    g_assert_cmpuint(n_warned, <=, 2);
}

/* Its broad shapes are far slower than the grain. */
static void test_is_no_drift(void)
{
    for (unsigned seed = N_SEEDS; seed < 2 * N_SEEDS; seed++) {
        g_autoptr(TslResult) result = solve(25, seed);

        g_assert_cmpuint(result->observation->drift_span, ==, 0);
    }
}

static void test_has_no_heavy_tails(void)
{
    for (unsigned seed = 0; seed < N_SEEDS; seed++) {
        g_autoptr(TslResult) result = solve(35, seed);

        g_assert_cmpint(result->settings.prior, !=, TSL_PRIOR_STUDENT);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/silhouette/columns-stay-apart", test_columns_stay_apart);
    g_test_add_func("/silhouette/is-no-drift", test_is_no_drift);
    g_test_add_func("/silhouette/has-no-heavy-tails", test_has_no_heavy_tails);
    return g_test_run();
}
