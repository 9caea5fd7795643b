/* A cancelled pass leaves its sums and buffers empty, and all that follows must bear that. The
 * linker hands this test every look at the cancellable, so it can cancel at any one of them. */
#include <math.h>

#include "examples/tsl-recipe.h"
#include "tsl-scenes.h"

#define N_ITERATIONS 3

static size_t n_looks;
static size_t fatal_look; /* 0 for none */

/* NOLINTBEGIN: the linker's names */
gboolean __real_g_cancellable_is_cancelled(GCancellable *cancellable);
gboolean __wrap_g_cancellable_is_cancelled(GCancellable *cancellable);

gboolean __wrap_g_cancellable_is_cancelled(GCancellable *cancellable)
{
    if (cancellable && ++n_looks == fatal_look)
        g_cancellable_cancel(cancellable);
    return __real_g_cancellable_is_cancelled(cancellable);
}
/* NOLINTEND */

/* Returns the looks that it took to begin, or 0 where the settings are refused. */
static size_t run(TslDataset *dataset, const TslSettings *settings, size_t look)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;

    n_looks = 0;
    fatal_look = look;

    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, settings, cancellable, &error);
    const size_t n_first = n_looks;
    if (look > 0 && look <= n_first)
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    if (!solver)
        return 0;
    tsl_solver_skip_start(solver);
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING &&
           !g_cancellable_is_cancelled(cancellable))
        tsl_solver_iterate(solver);

    /* The scores come last, so they show whether the work went on. */
    const bool was_cancelled = g_cancellable_is_cancelled(cancellable);
    g_autoptr(TslResult) result = tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY);
    if (was_cancelled)
        g_assert_true(isnan(result->sources[0].sdr));
    return MAX(n_first, 1);
}

/* Half of the moments fall in the start, and half after it. */
static void cancel_throughout(TslDataset *dataset, TslSettings settings, size_t n_moments)
{
    settings.n_threads = 1;
    settings.max_iterations = N_ITERATIONS;

    const size_t n_first = run(dataset, &settings, 0);
    const size_t n_later = n_looks - MIN(n_first, n_looks);
    n_moments *= g_test_thorough() ? 20 : 1;
    for (size_t i = 0; n_first > 0 && i < n_moments; i++) {
        run(dataset, &settings, 1 + i * n_first / n_moments);
        run(dataset, &settings, n_first + 1 + i * n_later / n_moments);
    }
}

static void test_priors_and_estimators(void)
{
    for (int i = 0; i < 2 * (TSL_N_PRIORS + TSL_N_ESTIMATORS); i++) {
        const TslProblem problem = {i % 2 ? TSL_IMAGE(24, 25) : TSL_SIGNAL(600), 3, 2, 2, 1, 20, 1};
        g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
        TslSettings settings = tsl_test_settings(problem);

        if (i / 2 < TSL_N_PRIORS)
            settings.prior = (TslPrior)(i / 2);
        else
            settings.estimator = (TslEstimator)(i / 2 - TSL_N_PRIORS);
        cancel_throughout(dataset, settings, 3);
    }
}

static void test_other_models(void)
{
    static const TslSettingId switches[] = {TSL_SETTING_NON_NEGATIVE, TSL_SETTING_SHARED_LABELS};
    const TslProblem problem = {TSL_IMAGE(30, 30), 10, 3, 3, 1, 20, 1};
    const TslProblem more_sources = {TSL_SIGNAL(2000), 2, 3, 2, 3, 30, 1};
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    g_autoptr(TslDataset) stereo = tsl_test_dataset(more_sources);

    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        TslSettings settings = tsl_test_settings(problem);

        tsl_settings_set(&settings, switches[i], TSL_ALL_SOURCES, true);
        cancel_throughout(dataset, settings, 6);
    }
    cancel_throughout(stereo, tsl_test_settings(more_sources), 4);
}

static void test_auto(void)
{
    const TslRecipe recipes[] = {{TSL_MEDIUM_SOUNDS, .size = 8000},
                                 {TSL_MEDIUM_SOUNDS, .size = 24000, .echo = 0.2},
                                 {TSL_MEDIUM_PICTURES, .size = 64, .misalignment = 2.5}};

    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        TslRecipe recipe = tsl_recipe_default(recipes[i].medium);

        recipe.size = recipes[i].size;
        recipe.echo = recipes[i].echo;
        recipe.misalignment = recipes[i].misalignment;

        g_autoptr(TslDataset) dataset = tsl_recipe_dataset(&recipe, NULL, NULL);
        cancel_throughout(dataset, tsl_settings_default(), 5);
    }
}

static void test_reduction(void)
{
    const TslProblem problem = {TSL_IMAGE(257, 260), 2, 2, .snr = 15, .seed = 2};
    g_autoptr(TslDataset) dataset = tsl_test_make(problem, tsl_test_paint_broad_leaves);

    cancel_throughout(dataset, tsl_settings_default(), 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cancel/priors-and-estimators", test_priors_and_estimators);
    g_test_add_func("/cancel/other-models", test_other_models);
    g_test_add_func("/cancel/auto", test_auto);
    g_test_add_func("/cancel/reduction", test_reduction);
    return g_test_run();
}
