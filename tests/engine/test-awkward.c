/* Data that users really bring, and requests that cannot be met. */
#include <math.h>

#include "core/tsl-error.h"
#include "tsl-problems.h"

static const TslProblem pair = {{TSL_KIND_IMAGE, 64, 64}, 2, 2, 2, 1, 25, 1};

/* With a third channel, a g1 + b g2 + c. */
static TslResult *solve_with_channel(float a, float b, float c)
{
    g_autoptr(TslDataset) dataset = tsl_test_dataset(pair);
    TslChannel *extra = tsl_dataset_add_channel(dataset, "extra", NULL, TSL_ROLE_DATA, NULL);
    TslSettings settings = tsl_test_settings(pair);

    for (size_t site = 0; site < tsl_grid_sites(pair.grid); site++)
        extra->values[site] =
            a * dataset->data[0]->values[site] + b * dataset->data[1]->values[site] + c;
    dataset->truth->mixing = g_renew(double, dataset->truth->mixing, 6);
    double *mixing = dataset->truth->mixing;
    for (size_t j = 0; j < 2; j++)
        mixing[4 + j] = (double)a * mixing[j] + (double)b * mixing[2 + j];
    tsl_dataset_seal(dataset);
    settings.n_sources = TSL_AUTO;

    TslResult *result = tsl_test_solve(dataset, &settings);
    g_assert_cmpuint(result->plan->rank, ==, 2);
    g_assert_cmpuint(result->estimate->n_sources, ==, 2);
    g_assert_cmpfloat(result->estimate->amari, <, 0.02);
    return result;
}

static void test_dependent_channels(void)
{
    g_autoptr(TslResult) twice = solve_with_channel(1, 0, 0);
    g_autoptr(TslResult) zero_sum = solve_with_channel(-1, -1, 0);

    g_assert_true(tsl_test_notes(twice, "repeat"));
    g_assert_true(tsl_test_notes(zero_sum, "repeat"));
}

static void test_constant_channel(void)
{
    g_autoptr(TslResult) result = solve_with_channel(0, 0, 7);

    g_assert_true(tsl_test_notes(result, "“extra” does not vary"));
    g_assert_cmpfloat(result->estimate->offset[2], ==, 7);
}

static void test_missing_values(void)
{
    const TslSettings settings = tsl_test_settings(pair);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(pair);

    for (size_t site = 0; site < 4000; site += 10)
        dataset->data[site / 10 % 2]->values[site] = site % 3 ? NAN : INFINITY;
    tsl_dataset_seal(dataset);
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    g_assert_true(tsl_test_notes(result, "400"));
    g_assert_cmpfloat(result->estimate->amari, <, 0.02);
    /* Guessing the missing tenth would get a twentieth wrong; the neighbours do better. */
    g_assert_cmpfloat(result->sources[0].label_error, <, 0.025);
}

static void test_few_values(void)
{
    const float thresholds[] = {0, 1.2F};

    for (size_t i = 0; i < G_N_ELEMENTS(thresholds) * TSL_N_ESTIMATORS; i++) {
        g_autoptr(TslDataset) dataset = tsl_test_dataset(pair);
        TslSettings settings = tsl_test_settings(pair);
        for (size_t c = 0; c < 2; c++)
            for (size_t site = 0; site < tsl_grid_sites(pair.grid); site++)
                dataset->data[c]->values[site] =
                    dataset->truth->sources[c * 4096 + site] > thresholds[i % 2] ? 255 : 0;
        tsl_dataset_seal(dataset);
        settings.estimator = (TslEstimator)(i / 2);
        tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, 5);
        g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
        tsl_test_assert_finite(result);
    }
}

static void test_many_channels(void)
{
    const TslProblem problem = {TSL_IMAGE(40, 40), 200, 3, 2, 1, 10, 2};
    const TslSettings settings = tsl_test_settings(problem);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);

    tsl_test_assert_finite(result);
    g_assert_cmpfloat(result->estimate->amari, <, 0.02);
}

static void test_delays(void)
{
    const TslProblem problem = {TSL_SIGNAL(40000), 2, 2, 3, 2, 40, 1};
    const TslSettings settings = tsl_test_settings(problem);

    for (size_t delay = 0; delay <= 3; delay += 3) {
        g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
        const float *sources = dataset->truth->sources;
        for (size_t site = delay; site < 40000; site++) {
            dataset->data[0]->values[site] = sources[site] + 0.7F * sources[40000 + site - delay];
            dataset->data[1]->values[site] =
                0.7F * sources[site - delay / 3] + sources[40000 + site];
        }
        tsl_dataset_seal(dataset);
        g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
        g_assert_cmpint(tsl_test_warns(result, "with delays"), ==, delay > 0);
        g_assert_cmpint(result->verdict, ==,
                        delay > 0 ? TSL_VERDICT_UNSEPARATED : TSL_VERDICT_SOUND);
    }
}

static void check_refusal(TslProblem problem, int n_sources, TslError code, const char *words)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    TslSettings settings = tsl_test_settings(problem);

    settings.n_sources = n_sources;
    settings.estimator = TSL_ESTIMATOR_GIBBS;
    g_assert_null(tsl_solver_new(dataset, &settings, NULL, &error));
    g_assert_error(error, TSL_ERROR, (int)code);
    g_assert_nonnull(strstr(error->message, words));
}

static void test_refusals(void)
{
    check_refusal((TslProblem){TSL_SIGNAL(1), 2, 2, 2, 0, 20, 1}, 2, TSL_ERROR_DATA, "at least");
    check_refusal((TslProblem){TSL_SIGNAL(9), 3, 3, 2, 0, 20, 1}, 3, TSL_ERROR_DATA, "at least");
    check_refusal((TslProblem){TSL_SIGNAL(900), 1, 1, 2, 0, 20, 1}, 2, TSL_ERROR_DATA,
                  "not identifiable");
    check_refusal((TslProblem){TSL_SIGNAL(900), 7, 7, 3, 0, 20, 1}, 7, TSL_ERROR_LIMIT, "2187");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/awkward/dependent-channels", test_dependent_channels);
    g_test_add_func("/awkward/constant-channel", test_constant_channel);
    g_test_add_func("/awkward/missing-values", test_missing_values);
    g_test_add_func("/awkward/few-values", test_few_values);
    g_test_add_func("/awkward/many-channels", test_many_channels);
    g_test_add_func("/awkward/delays", test_delays);
    g_test_add_func("/awkward/refusals", test_refusals);
    return g_test_run();
}
