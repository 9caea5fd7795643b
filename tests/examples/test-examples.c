#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <string.h>

#include "core/tsl-error.h"
#include "examples/tsl-example.h"
#include "solver/tsl-solver.h"

static TslResult *solve(const TslExample *example)
{
    const TslSettings settings = tsl_example_settings(example);
    g_autoptr(TslDataset) dataset = tsl_example_dataset(example, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, &error);

    g_assert_no_error(error);
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);
    return tsl_solver_result(solver, TSL_DETAIL_NONE);
}

static void test_is_solved(gconstpointer data)
{
    const TslExample *example = data;
    g_autoptr(TslResult) result = solve(example);

    g_test_message("%zu iterations, mean angle %.2f", result->estimate->iteration,
                   result->estimate->angle);
    for (size_t i = 0; i < result->estimate->n_sources; i++)
        g_test_message("source %zu: %.1f dB", i + 1, result->sources[i].sdr);
    g_assert_cmpint(result->status, ==, TSL_STATUS_CONVERGED);
    g_assert_null(result->warnings[0]);
    g_assert_cmpuint(result->estimate->n_sources, ==, example->n_sources);
    /* The Amari index needs one matrix, that can be inverted. */
    if (example->echo > 0)
        g_assert_nonnull(result->estimate->room);
    else if (example->n_sources <= example->n_channels)
        g_assert_cmpfloat(result->estimate->amari, <, 0.02);
    else
        g_assert_cmpfloat(result->estimate->angle, <, 1);
    for (size_t i = 0; i < result->estimate->n_sources; i++) {
        if (example->pattern)
            g_assert_cmpfloat(result->sources[i].label_error, <, 0.02);
        g_assert_cmpfloat(result->sources[i].sdr, >, 14);
    }
}

static void test_has_unit_sources_that_no_channel_shows_alone(gconstpointer example)
{
    g_autoptr(TslDataset) dataset = tsl_example_dataset(example, NULL);
    const size_t n_sites = tsl_grid_sites(dataset->grid);

    for (size_t i = 0; i < dataset->truth->n_sources; i++) {
        const float *source = dataset->truth->sources + i * n_sites;

        if (((const TslExample *)example)->materials)
            g_assert_cmpfloat(gsl_stats_float_min(source, 1, n_sites), >=, 0);
        else
            g_assert_cmpfloat_with_epsilon(gsl_stats_float_mean(source, 1, n_sites), 0, 1e-4);
        g_assert_cmpfloat_with_epsilon(gsl_stats_float_variance(source, 1, n_sites), 1, 1e-3);
        for (size_t row = 0; row < dataset->n_data; row++) {
            const float *channel = dataset->data[row]->values;
            g_assert_cmpfloat(fabs(gsl_stats_float_correlation(source, 1, channel, 1, n_sites)), <,
                              0.9);
        }
    }
}

static void test_is_the_same_each_time(gconstpointer example)
{
    g_autoptr(TslDataset) first = tsl_example_dataset(example, NULL);
    g_autoptr(TslDataset) second = tsl_example_dataset(example, NULL);
    const size_t size = tsl_grid_sites(first->grid) * sizeof(float);

    for (size_t row = 0; row < first->n_data; row++)
        g_assert_cmpint(memcmp(first->data[row]->values, second->data[row]->values, size), ==, 0);
}

static void test_unknown_id_lists_the_known(void)
{
    g_autoptr(GError) error = NULL;

    g_assert_true(tsl_example_find(tsl_example_at(1)->id, NULL) == tsl_example_at(1));
    g_assert_null(tsl_example_find("teapots", &error));
    g_assert_error(error, TSL_ERROR, TSL_ERROR_SETTINGS);
    g_assert_true(g_pattern_match_simple("*teapots*shapes*", error->message));
}

static void add_for_each_example(const char *name, GTestDataFunc test)
{
    for (size_t i = 0; i < tsl_example_count(); i++) {
        g_autofree char *path = g_strdup_printf("/examples/%s/%s", tsl_example_at(i)->id, name);
        g_test_add_data_func(path, tsl_example_at(i), test);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_each_example("solved", test_is_solved);
    add_for_each_example("mixed", test_has_unit_sources_that_no_channel_shows_alone);
    add_for_each_example("repeatable", test_is_the_same_each_time);
    g_test_add_func("/examples/unknown-id", test_unknown_id_lists_the_known);
    return g_test_run();
}
