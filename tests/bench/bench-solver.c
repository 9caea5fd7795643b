/* Whole runs under every prior and estimator, on small and large inputs; and how the time grows
 * with the sites. Fails if ten times the sites cost more than GROWTH_GOAL times the time, or
 * intervals more than their goal times that of `vb`. */
#include "priors/tsl-prior-draw.h"
#include "tsl-bench.h"
#include "tsl-problems.h"

#define GROWTH_GOAL 12
#define LAPLACE_GOAL 6
#define GIBBS_GOAL 60
#define SEED 811

static const TslGrid grids[] = {{TSL_KIND_IMAGE, 150, 200},
                                {TSL_KIND_IMAGE, 600, 800},
                                {TSL_KIND_SIGNAL, 1, 20000},
                                {TSL_KIND_SIGNAL, 1, 300000}};

typedef struct {
    TslDataset *dataset;
    TslSettings settings;
} Job;

static void solve(void *data)
{
    const Job *job = data;

    tsl_result_unref(tsl_test_solve(job->dataset, &job->settings));
}

static const char *name_of(TslSettingId id, int value)
{
    return value == TSL_AUTO ? "auto" : tsl_setting_info(id)->choices[value].name;
}

static double time_run(const char *name, TslDataset *dataset, TslSettings settings)
{
    g_autofree char *input = tsl_grid_describe(dataset->grid);
    const double seconds = tsl_bench_time(solve, &(Job){dataset, settings});

    tsl_bench_report(name, input, seconds, dataset->n_data * tsl_grid_sites(dataset->grid));
    return seconds;
}

static TslDataset *make_regions(TslGrid grid, size_t n_channels, size_t n_sources)
{
    return tsl_test_dataset((TslProblem){grid, n_channels, n_sources, 3,
                                         grid.kind == TSL_KIND_IMAGE ? 1.1 : 4, 15, SEED});
}

/* Each prior runs on samples of itself, as a user would choose it. */
static void time_prior(TslGrid grid, TslPrior prior, TslPotential potential)
{
    TslSettings settings = tsl_settings_default();
    TslSourceModel laws[3];

    settings.n_sources = G_N_ELEMENTS(laws);
    settings.prior = prior;
    settings.potential = potential;

    const TslPriorParts parts = tsl_prior_parts(&settings);
    for (size_t j = 0; j < G_N_ELEMENTS(laws); j++) {
        laws[j] = tsl_prior_typical(&settings, grid.kind);
        laws[j].filter[0][0] *= 1 - 0.7 * (double)j;
    }

    g_autoptr(TslDataset) dataset =
        tsl_test_draw((TslProblem){grid, 3, 3, .snr = 25, .seed = SEED}, &parts, laws);
    g_autofree char *name = g_strjoin(
        " ", name_of(TSL_SETTING_PRIOR, prior),
        parts.takes_potential ? name_of(TSL_SETTING_POTENTIAL, (int)potential) : NULL, NULL);
    time_run(name, dataset, settings);
}

static void time_priors(TslGrid grid)
{
    for (TslPrior prior = 0; prior < TSL_PRIOR_SEPARABLE; prior++)
        time_prior(grid, prior, TSL_POTENTIAL_POWER);
    time_prior(grid, TSL_PRIOR_SEPARABLE, TSL_POTENTIAL_POWER);
    time_prior(grid, TSL_PRIOR_MARKOV, TSL_POTENTIAL_POWER);
}

static void time_estimators(TslGrid grid)
{
    g_autoptr(TslDataset) dataset = make_regions(grid, 3, 3);

    for (TslEstimator estimator = 0; estimator < TSL_N_ESTIMATORS; estimator++) {
        TslSettings settings = tsl_settings_default();

        settings.estimator = estimator;
        time_run(name_of(TSL_SETTING_ESTIMATOR, (int)estimator), dataset, settings);
    }
}

static bool check_growth(TslGrid small, TslGrid large, size_t n_channels)
{
    g_autoptr(TslDataset) few = make_regions(small, n_channels, n_channels);
    g_autoptr(TslDataset) many = make_regions(large, n_channels, n_channels);
    g_autofree char *name = g_strdup_printf("auto, %zu channels", n_channels);
    const double before = time_run(name, few, tsl_settings_default());
    const double growth = time_run(name, many, tsl_settings_default()) / before;

    g_print("ten times the sites: %.1f times the time\n", growth);
    return growth <= GROWTH_GOAL;
}

static bool check_intervals(void)
{
    g_autoptr(TslDataset) dataset = make_regions(TSL_IMAGE(800, 800), 3, 3);
    TslSettings settings = tsl_settings_default();
    const double vb = time_run("vb", dataset, settings);

    settings.estimator = TSL_ESTIMATOR_LAPLACE;

    const double laplace = time_run("laplace", dataset, settings) / vb;
    settings.estimator = TSL_ESTIMATOR_GIBBS;

    const double gibbs = time_run("gibbs", dataset, settings) / vb;
    g_print("against vb: laplace %.1f times the time, and gibbs %.0f\n", laplace, gibbs);
    return laplace <= LAPLACE_GOAL && gibbs <= GIBBS_GOAL;
}

int main(void)
{
    bool meets_goal = true;

    for (size_t i = 0; i < G_N_ELEMENTS(grids); i++) {
        time_priors(grids[i]);
        time_estimators(grids[i]);
    }
    meets_goal &= check_growth(TSL_IMAGE(800, 1000), TSL_IMAGE(2500, 3200), 3);
    meets_goal &= check_growth(TSL_SIGNAL(800000), TSL_SIGNAL(8000000), 3);
    meets_goal &= check_growth(TSL_SIGNAL(100000), TSL_SIGNAL(1000000), 16);
    meets_goal &= check_intervals();
    return meets_goal ? 0 : 1;
}
