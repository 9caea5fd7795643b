/* How long the engine goes on after it is stopped, at moments all through large runs: while Auto
 * chooses, in the iterations, and while the result is checked. Fails above GOAL. */
#include <math.h>

#include "examples/tsl-recipe.h"
#include "tsl-bench.h"
#include "tsl-problems.h"

#define GOAL 0.2 /* seconds */
#define N_MOMENTS 8
#define MOST_ITERATIONS 6
#define AS_IT_IS TSL_SETTING_PRIOR, TSL_AUTO
#define MINUTES(count) ((size_t)(count)*60 * 44100)

typedef struct {
    TslDataset *dataset;
    TslSettings settings;
    GCancellable *cancellable;
} Job;

static void *solve(void *data)
{
    const Job *job = data;
    g_autoptr(TslSolver) solver =
        tsl_solver_new(job->dataset, &job->settings, job->cancellable, NULL);

    while (solver && !g_cancellable_is_cancelled(job->cancellable)) {
        if (tsl_solver_status(solver) != TSL_STATUS_RUNNING) {
            tsl_result_unref(tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY));
            break;
        }
        tsl_solver_iterate(solver);
    }
    return NULL;
}

static double stop_after(Job job, double seconds)
{
    g_autoptr(GCancellable) cancellable = job.cancellable = g_cancellable_new();
    GThread *thread = g_thread_new("solve", solve, &job);

    g_usleep((gulong)(seconds * G_USEC_PER_SEC));

    const gint64 stopped = g_get_monotonic_time();
    g_cancellable_cancel(cancellable);
    g_thread_join(thread);
    return tsl_seconds_since(stopped);
}

/* Takes the data set. */
static bool check(const char *name, TslDataset *taken, TslSettingId id, double value)
{
    g_autoptr(TslDataset) dataset = taken;
    g_autofree char *input = tsl_grid_describe(dataset->grid);
    Job job = {dataset, tsl_settings_default()};
    const gint64 began = g_get_monotonic_time();
    double longest = 0;

    tsl_settings_set(&job.settings, id, TSL_ALL_SOURCES, value);
    job.settings.max_iterations = MOST_ITERATIONS;
    solve(&job);

    /* The moments crowd at the start, where the stages are many and short. */
    const double whole = tsl_seconds_since(began);
    for (int i = 0; i < N_MOMENTS; i++)
        longest = fmax(longest, stop_after(job, whole * pow((i + 0.7) / N_MOMENTS, 2)));
    tsl_bench_report(name, input, longest, 0);
    return longest <= GOAL;
}

static TslDataset *mix(TslRecipe recipe, const char *first, const char *second)
{
    tsl_recipe_resize(&recipe, 2, 2);
    recipe.sources[0].built_in = tsl_built_in_find(first, NULL);
    recipe.sources[1].built_in = tsl_built_in_find(second, NULL);
    recipe.noise = 0.01;
    return tsl_recipe_dataset(&recipe, NULL, NULL);
}

static TslDataset *draw(TslGrid grid, size_t n_channels, size_t n_sources)
{
    return tsl_test_dataset(
        (TslProblem){grid, n_channels, n_sources, 3, grid.kind == TSL_KIND_IMAGE ? 0.7 : 4, 25, 1});
}

int main(void)
{
    const TslRecipe stereo = {TSL_MEDIUM_SOUNDS, .size = MINUTES(3)};
    const TslRecipe room = {TSL_MEDIUM_SOUNDS, .size = MINUTES(3), .echo = 0.25};
    const TslRecipe shifted = {TSL_MEDIUM_PICTURES, .size = 2000, .misalignment = 3.5};
    bool holds = true;

    holds &= check("stereo", mix(stereo, "low-voice", "high-voice"), AS_IT_IS);
    holds &= check("room", mix(room, "low-voice", "high-voice"), AS_IT_IS);
    holds &= check("shifted pictures", mix(shifted, "star", "rings"), AS_IT_IS);
    holds &= check("3 pictures", draw(TSL_IMAGE(2000, 3000), 3, 3), AS_IT_IS);
    holds &= check("64 sources", draw(TSL_SIGNAL(100000), 64, 64), AS_IT_IS);
    holds &= check("512 channels", draw(TSL_SIGNAL(20000), 512, 3), AS_IT_IS);
    holds &= check("laplace", draw(TSL_IMAGE(800, 800), 3, 3), TSL_SETTING_ESTIMATOR,
                   TSL_ESTIMATOR_LAPLACE);
    holds &=
        check("gibbs", draw(TSL_IMAGE(800, 800), 3, 3), TSL_SETTING_ESTIMATOR, TSL_ESTIMATOR_GIBBS);
    holds &= check("an hour of 64", draw(TSL_SIGNAL(900000), 64, 64), AS_IT_IS);
    holds &= check("differences", draw(TSL_IMAGE(2000, 3000), 3, 3), TSL_SETTING_DOMAIN,
                   TSL_DOMAIN_DIFFERENCES);
    holds &= check("ar", draw(TSL_IMAGE(2000, 3000), 3, 3), TSL_SETTING_PRIOR, TSL_PRIOR_AR);
    holds &=
        check("walk", draw(TSL_SIGNAL(2000000), 3, 3), TSL_SETTING_PRIOR, TSL_PRIOR_GAUSS_MARKOV);
    holds &= check("smooth regions", draw(TSL_IMAGE(2000, 3000), 3, 3), TSL_SETTING_PRIOR,
                   TSL_PRIOR_GAUSS_MARKOV);
    holds &= check("amounts", draw(TSL_IMAGE(1500, 1500), 16, 4), TSL_SETTING_NON_NEGATIVE, true);
    return holds ? 0 : 1;
}
