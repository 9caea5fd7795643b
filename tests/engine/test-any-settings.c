/* Seeded random data and settings, changed as the run goes: a finite result, or a clear refusal. */
#include <math.h>

#include "core/tsl-error.h"
#include "run/tsl-apply.h"
#include "tsl-problems.h"

#define N_CASES 250U
#define N_CHANGES 3

static size_t pick(gsl_rng *random, size_t low, size_t high)
{
    return low + gsl_rng_uniform_int(random, high - low + 1);
}

static TslDataset *draw_dataset(gsl_rng *random, unsigned seed)
{
    const size_t size = pick(random, 0, 3) == 0 ? 9 : 40;
    const TslGrid grid = seed % 2 ? TSL_IMAGE(pick(random, 1, size), pick(random, 1, size))
                                  : TSL_SIGNAL(pick(random, 1, 2 * size * size));
    const size_t n_channels = pick(random, 0, 5) == 0 ? pick(random, 7, 14) : pick(random, 1, 4);
    TslDataset *dataset = tsl_test_dataset(
        (TslProblem){grid, n_channels, pick(random, 1, 4), pick(random, 1, 3),
                     gsl_rng_uniform(random) * 2, (double)pick(random, 0, 120), seed});
    float *values = dataset->data[0]->values;
    const size_t flaw = pick(random, 0, 7);

    for (size_t site = 0; site < tsl_grid_sites(grid); site++) {
        const float flawed[] = {site % 7 ? values[site] : NAN, 3, roundf(values[site]),
                                site == 5 ? 1e4F : values[site]};
        values[site] = flaw < G_N_ELEMENTS(flawed) ? flawed[flaw] : values[site];
    }
    tsl_dataset_seal(dataset);
    return dataset;
}

static void change_setting(gsl_rng *random, TslSettingId id, TslSettings *settings)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    const double most = info->type == TSL_VALUE_INTEGER
                            ? fmin(info->max, info->min + (id == TSL_SETTING_CLASSES ? 2 : 4))
                            : info->max;
    const double value = info->type == TSL_VALUE_REAL
                             ? info->min + (most - info->min) * pow(gsl_rng_uniform(random), 4)
                             : (double)pick(random, (size_t)info->min, (size_t)most);

    tsl_settings_set(settings, id, TSL_ALL_SOURCES,
                     info->allows_auto && pick(random, 0, 4) == 0 ? TSL_AUTO : value);
}

static void change_settings(gsl_rng *random, TslSettings *settings)
{
    for (TslSettingId id = 0; id < TSL_SETTING_ITERATIONS; id++)
        if (pick(random, 0, tsl_setting_info(id)->advanced && id != TSL_SETTING_DOMAIN ? 7 : 1) ==
            0)
            change_setting(random, id, settings);
}

static void run_and_check(TslSolver *solver, TslDataset *dataset)
{
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);

    g_autoptr(TslResult) result =
        tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY | TSL_DETAIL_SORTED);
    g_autoptr(TslResult) applied =
        tsl_apply(result->estimate, &result->settings, dataset, TSL_APPLY_POSTERIOR,
                  TSL_DETAIL_UNCERTAINTY, NULL, NULL);
    tsl_test_assert_finite(result);
    tsl_test_assert_finite(applied);
}

static void check_case(unsigned seed)
{
    g_autoptr(gsl_rng) random = tsl_random_new(seed, 0);
    g_autoptr(TslDataset) dataset = draw_dataset(random, seed);
    g_autoptr(TslSolver) solver = NULL;
    TslSettings settings = tsl_settings_default();

    settings.max_iterations = seed % 5 ? 8 : 45;
    for (int change = 0; change < N_CHANGES; change++) {
        g_autoptr(GError) error = NULL;
        TslSettings changed = settings;
        change_settings(random, &changed);
        if (solver ? tsl_solver_configure(solver, &changed, &error)
                   : (solver = tsl_solver_new(dataset, &changed, NULL, &error)) != NULL) {
            settings = changed;
            run_and_check(solver, dataset);
        } else {
            g_assert_cmpuint(error->domain, ==, TSL_ERROR);
        }
    }
}

static void test_cases(void)
{
    for (unsigned seed = 0; seed < N_CASES; seed++) {
        g_test_message("case %u", seed);
        check_case(seed);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/any-settings/finite-or-refused", test_cases);
    return g_test_run();
}
