/* Cleaning an A4 page at 300 dpi, and what the search for flaws adds to a run on data without any.
 * Fails where either misses its goal. */
#include "observation/tsl-observe.h"
#include "rebuild/tsl-ink.h"
#include "settings/tsl-presets.h"
#include "tsl-bench.h"
#include "tsl-flaws.h"

#define PAGE_GOAL 3.0 /* seconds */
#define SHARE_GOAL 0.1

typedef struct {
    TslDataset *dataset;
    TslSettings settings;
} Job;

static TslResult *run(const Job *job)
{
    g_autoptr(TslSolver) solver = tsl_solver_new(job->dataset, &job->settings, NULL, NULL);

    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);
    return tsl_solver_result(solver, TSL_DETAIL_NONE);
}

static void solve(void *job)
{
    tsl_result_unref(run(job));
}

static void clean(void *job)
{
    g_autoptr(TslResult) result = run(job);

    tsl_dataset_unref(tsl_clean(result, NULL, (const bool[]){true}, NULL, NULL));
}

static void observe(void *data)
{
    const Job *job = data;

    tsl_observation_unref(tsl_observe(job->dataset, &job->settings, NULL, NULL));
}

static double report(const char *name, TslBenchFunc work, Job *job)
{
    g_autofree char *input = tsl_grid_describe(job->dataset->grid);
    const double seconds = tsl_bench_time(work, job);

    tsl_bench_report(name, input, seconds,
                     job->dataset->n_data * tsl_grid_sites(job->dataset->grid));
    return seconds;
}

int main(void)
{
    const TslProblem problems[] = {{TSL_SIGNAL(4000), 3, 3, 0, 0, 40, 1},
                                   {TSL_SIGNAL(100000), 32, 32, 0, 0, 40, 1},
                                   {TSL_SIGNAL(20000), 256, 3, 0, 0, 40, 1},
                                   {TSL_IMAGE(1024, 1024), 3, 3, 3, 1.3, 20, 1}};
    bool is_met = true;

    for (size_t n_channels = 1; n_channels <= 3; n_channels += 2) {
        g_autoptr(TslDataset) page = tsl_test_page(TSL_IMAGE(3508, 2480), n_channels, NULL);
        Job job = {page, tsl_settings_default()};

        tsl_preset_apply(TSL_PRESET_INK, &job.settings);
        report("paper", observe, &job);
        report("paper and fit", solve, &job);
        is_met &= report(n_channels == 1 ? "grey page" : "colour page", clean, &job) <= PAGE_GOAL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(problems); i++) {
        g_autoptr(TslDataset) dataset = problems[i].n_classes > 0
                                            ? tsl_test_dataset(problems[i])
                                            : tsl_test_mix_of(problems[i], tsl_test_white_source);
        Job job = {dataset, tsl_settings_default()};
        const double search = report("search for flaws", observe, &job);

        is_met &= search <= SHARE_GOAL * (report("whole run", solve, &job) - search);
    }
    return is_met ? 0 : 1;
}
