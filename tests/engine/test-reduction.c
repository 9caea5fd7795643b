/* A mixing matrix that is fitted to a reduced copy of the pictures. */
#include "scores/tsl-scores.h"
#include "tsl-scenes.h"

static void test_halving(void)
{
    const TslGrid grid = tsl_grid_stack(TSL_IMAGE(3, 5), 2, 1);
    g_autoptr(TslPlanes) planes = tsl_planes_new(grid, 1);
    uint8_t *missing = g_new0(uint8_t, tsl_grid_sites(grid));

    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        planes->values[site] = (float)site;
    missing[2] = missing[15] = missing[16] = missing[20] = missing[21] = true;
    tsl_planes_take_missing(planes, missing);

    g_autoptr(TslPlanes) half = tsl_planes_halve(planes, NULL);
    g_assert_true(tsl_grid_equal(half->grid, tsl_grid_stack(TSL_IMAGE(1, 2), 2, 1)));
    g_assert_cmpfloat(half->values[0], ==, 3);
    g_assert_cmpfloat(half->values[1], ==, 6);
    g_assert_false(tsl_planes_observes(half, 2));
    g_assert_cmpfloat(half->values[3], ==, 20);
}

static TslResult *go_on(TslSolver *solver, const TslSettings *settings)
{
    g_assert_true(tsl_solver_configure(solver, settings, NULL));
    tsl_solver_skip_start(solver);
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);
    return tsl_solver_result(solver, 0);
}

static double measure_turn(const TslResult *a, const TslResult *b)
{
    return tsl_column_angle(2, 2, a->estimate->mixing, b->estimate->mixing);
}

static void test_changes(void)
{
    const TslProblem problem = {TSL_IMAGE(257, 260), 2, 2, .snr = 15, .seed = 2};
    g_autoptr(TslDataset) dataset = tsl_test_make(problem, tsl_test_paint_broad_leaves);
    TslSettings settings = tsl_settings_default();

    settings.max_iterations = 5;

    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, NULL);
    g_autoptr(TslResult) first = go_on(solver, &settings);
    g_assert_cmpuint(first->plan->block_side, ==, 2);

    settings.estimator = TSL_ESTIMATOR_JMAP;
    g_autoptr(TslResult) held = go_on(solver, &settings);
    g_assert_cmpuint(held->plan->block_side, ==, 2);
    g_assert_cmpfloat(measure_turn(first, held), <, 1e-3);

    settings.prior = TSL_PRIOR_IGM;
    settings.domain = TSL_DOMAIN_VALUES;
    g_autoptr(TslResult) freed = go_on(solver, &settings);
    g_assert_false(tsl_test_notes(freed, "then held"));
    g_assert_cmpfloat(measure_turn(first, freed), >, 0.1);

    settings.prior = TSL_PRIOR_CGM;
    settings.domain = TSL_DOMAIN_DIFFERENCES;
    g_autoptr(TslResult) again = go_on(solver, &settings);
    g_assert_true(tsl_test_notes(again, "then held"));
    g_assert_cmpfloat(measure_turn(first, again), <, 0.1);

    settings.estimator = TSL_ESTIMATOR_LAPLACE;
    g_autoptr(TslResult) uncertain = go_on(solver, &settings);
    g_assert_cmpuint(uncertain->plan->block_side, ==, 0);
    g_assert_cmpfloat(measure_turn(first, uncertain), >, 1e-3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/reduction/halving", test_halving);
    g_test_add_func("/reduction/changes", test_changes);
    return g_test_run();
}
