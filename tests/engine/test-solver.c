/* Whole runs: what they recover, and what must not matter to them. */
#include <math.h>

#include "core/tsl-error.h"
#include "core/tsl-meter.h"
#include "tsl-problems.h"

static const TslProblem regions = {{TSL_KIND_IMAGE, 90, 101}, 3, 3, 3, 1.3, 14, 1};
static const TslProblem switching = {{TSL_KIND_SIGNAL, 1, 9000}, 3, 3, 3, 4, 14, 2};

static void check_recovery(TslProblem problem, TslEstimator estimator, double amari, double errors)
{
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    TslSettings settings = tsl_test_settings(problem);

    settings.estimator = estimator;
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    g_assert_cmpint(result->status, ==, TSL_STATUS_CONVERGED);
    g_assert_cmpfloat(result->estimate->amari, <, amari);
    for (size_t j = 0; j < problem.n_sources && result->sources[j].labels; j++)
        g_assert_cmpfloat(result->sources[j].label_error, <, errors);
}

static void test_recovery(void)
{
    for (TslEstimator estimator = 0; estimator <= TSL_ESTIMATOR_GIBBS; estimator++) {
        if (estimator == TSL_ESTIMATOR_MEAN_FIELD) /* which test-priors.c has as the textbook's */
            continue;
        check_recovery(regions, estimator, 0.015, 0.06);
        check_recovery(switching, estimator, 0.015, 0.02);
    }
    check_recovery((TslProblem){TSL_SIGNAL(20000), 5, 5, 2, 0, 40, 3}, TSL_ESTIMATOR_FASTICA, 0.01,
                   0);
    check_recovery((TslProblem){TSL_IMAGE(80, 80), 20, 3, 3, 1.3, 0, 4}, TSL_ESTIMATOR_VB, 0.03,
                   0.1);
    check_recovery((TslProblem){TSL_IMAGE(350, 300), 2, 2, 2, 1, 10, 5}, TSL_ESTIMATOR_VB, 0.01,
                   0.03);
}

/* Units and conventions: unit-variance sources in order, and g = A f + b in the input's units. */
static void test_conventions(void)
{
    const TslProblem problem = {TSL_IMAGE(100, 100), 5, 2, 3, 1.2, 20, 6};
    const TslSettings settings = tsl_test_settings(problem);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    const TslEstimate *estimate = result->estimate;

    g_assert_cmpfloat(estimate->sources[0].explained, >=, estimate->sources[1].explained);
    for (size_t j = 0; j < 2; j++) {
        const TslSource *source = &result->sources[j];
        const TslClass *classes = estimate->sources[j].classes;
        g_assert_true(classes[0].mean < classes[1].mean && classes[1].mean < classes[2].mean);
        for (size_t i = 0; i < 5; i++)
            g_assert_cmpfloat_with_epsilon(estimate->mixing[2 * i + j] * source->truth_sign,
                                           dataset->truth->mixing[2 * i + source->truth_index],
                                           0.02);
        for (size_t site = 0; site < 10000; site++) {
            g_assert_cmpuint(source->probabilities[source->labels[site] * 10000UL + site], >=, 85);
            g_assert_cmpfloat_with_epsilon((double)source->values[site],
                                           classes[source->labels[site]].mean, 1.6);
        }
    }
    for (size_t i = 0; i < 5; i++) {
        g_assert_cmpfloat_with_epsilon(estimate->noise[i], 0.01, 0.003);
        g_assert_cmpfloat_with_epsilon(estimate->offset[i], dataset->data[i]->mean, 0.005);
    }
}

static void test_noisy_channel(void)
{
    const TslProblem problem = {TSL_IMAGE(128, 128), 3, 3, 3, 1.3, 26, 7};
    const TslSettings settings = tsl_test_settings(problem);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    g_autoptr(gsl_rng) random = tsl_test_random(1);

    for (size_t site = 0; site < tsl_grid_sites(problem.grid); site++)
        dataset->data[1]->values[site] += (float)(gsl_rng_uniform(random) - 0.5);
    tsl_dataset_seal(dataset);
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    const double *noise = result->estimate->noise;
    g_assert_cmpfloat_with_epsilon(noise[1], 1.0 / 12, 0.03);
    g_assert_cmpfloat(noise[1], >, 3 * fmax(noise[0], noise[2]));
}

static void check_alpha(TslGrid grid, double alpha, double tolerance)
{
    const TslProblem problem = {grid, 2, 2, 3, alpha, 15, 8};
    const TslSettings settings = tsl_test_settings(problem);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);

    for (size_t j = 0; j < 2; j++)
        g_assert_cmpfloat_with_epsilon(result->settings.alpha[j], alpha, tolerance);
}

static void test_alpha(void)
{
    for (int step = 0; step < 4; step++) {
        check_alpha(TSL_IMAGE(128, 128), 0.4 * step, 0.08);
        check_alpha(TSL_SIGNAL(20000), 1.5 * step, 0.15);
    }
}

static void test_units(void)
{
    const TslSettings settings = tsl_test_settings(regions);
    g_autoptr(TslDataset) plain = tsl_test_dataset(regions);
    g_autoptr(TslDataset) changed = tsl_test_dataset(regions);
    gpointer *channels = changed->channels->pdata;
    gpointer first = channels[0];

    for (size_t site = 0; site < tsl_grid_sites(regions.grid); site++) {
        changed->data[0]->values[site] *= 1e6F;
        changed->data[1]->values[site] *= 1e-6F;
        changed->data[2]->values[site] += 10000;
    }
    channels[0] = channels[2];
    channels[2] = first;
    tsl_dataset_seal(changed);
    g_autoptr(TslResult) expected = tsl_test_solve(plain, &settings);
    g_autoptr(TslResult) found = tsl_test_solve(changed, &settings);
    tsl_test_assert_same_sources(expected, found, 0.005);
}

static void keep_text(const char *text, void *kept)
{
    g_string_assign(kept, text);
}

static void test_meter(void)
{
    const TslProblem problem = {TSL_IMAGE(40, 40), 2, 2, 2, 1, 20, 1};
    TslSettings settings = tsl_test_settings(problem);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(TslSolver) solver = NULL;
    g_autoptr(GString) text = g_string_new(NULL);

    settings.n_threads = 1;
    solver = tsl_solver_new(dataset, &settings, cancellable, NULL);
    tsl_solver_skip_start(solver);
    tsl_meter_attach(cancellable, keep_text, text);
    g_usleep(G_USEC_PER_SEC / 2);
    tsl_solver_iterate(solver);
    g_assert_true(g_str_has_prefix(text->str, "Iteration 1 · pass "));
}

static void test_threads(void)
{
    for (size_t i = 0; i < 2 * (size_t)TSL_N_ESTIMATORS; i++) {
        const TslProblem problem = i % 2 ? regions : switching;
        g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
        TslSettings settings = tsl_test_settings(problem);
        settings.estimator = (TslEstimator)(i / 2);
        settings.max_iterations = 70;
        settings.n_threads = 1;
        g_autoptr(TslResult) alone = tsl_test_solve(dataset, &settings);
        settings.n_threads = 3;
        g_autoptr(TslResult) together = tsl_test_solve(dataset, &settings);
        tsl_test_assert_same_sources(alone, together, 0);
    }
}

/* The window replays the start and looks at every iteration; the command line does neither. */
static void test_watching(void)
{
    const TslSettings settings = tsl_test_settings(regions);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(regions);
    g_autoptr(TslResult) unwatched = tsl_test_solve(dataset, &settings);
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, NULL);

    g_autoptr(TslResult) first = tsl_solver_result(solver, TSL_DETAIL_NONE);
    g_assert_null(first->sources[0].labels);
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING) {
        tsl_solver_iterate(solver);
        tsl_result_unref(tsl_solver_result(solver, TSL_DETAIL_PROBABILITIES));
    }
    g_autoptr(TslResult) watched = tsl_solver_result(solver, TSL_DETAIL_NONE);
    g_assert_cmpfloat(first->estimate->amari, >, 10 * watched->estimate->amari);
    tsl_test_assert_same_sources(unwatched, watched, 0);
}

static TslResult *go_on_with(TslSolver *solver, TslSettings *settings, TslSettingId id,
                             const char *text)
{
    g_assert_true(tsl_settings_parse(settings, id, text, NULL));
    g_assert_true(tsl_solver_configure(solver, settings, NULL));
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);
    return tsl_solver_result(solver, TSL_DETAIL_NONE);
}

static void test_live_changes(void)
{
    static const struct {
        TslSettingId id;
        const char *text;
    } changes[] = {
        {TSL_SETTING_ALPHA, "0.7"},       {TSL_SETTING_CLASSES, "3,4,3"},
        {TSL_SETTING_PRIOR, "igm"},       {TSL_SETTING_ESTIMATOR, "fastica"},
        {TSL_SETTING_PRIOR, "cgm"},       {TSL_SETTING_ESTIMATOR, "jmap"},
        {TSL_SETTING_ESTIMATOR, "gibbs"}, {TSL_SETTING_ESTIMATOR, "vb"},
    };
    TslSettings settings = tsl_test_settings(regions);
    g_autoptr(GError) error = NULL;
    g_autoptr(TslDataset) dataset = tsl_test_dataset(regions);
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, NULL);
    g_autoptr(TslResult) last = go_on_with(solver, &settings, TSL_SETTING_ALPHA, "auto");

    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        TslResult *result = go_on_with(solver, &settings, changes[i].id, changes[i].text);
        g_assert_cmpuint(result->estimate->iteration, >, last->estimate->iteration);
        for (size_t j = 0; j < 3; j++) {
            g_assert_cmpuint(result->sources[j].truth_index, ==, last->sources[j].truth_index);
            g_assert_cmpint(result->sources[j].truth_sign, ==, last->sources[j].truth_sign);
        }
        tsl_result_unref(last);
        last = result;
    }
    g_assert_cmpuint(last->estimate->sources[1].n_classes, ==, 4);
    g_assert_cmpfloat(last->estimate->sources[1].alpha, ==, 0.7);
    g_assert_cmpfloat(last->estimate->amari, <, 0.03);

    settings.n_sources = 2;
    g_assert_false(tsl_solver_configure(solver, &settings, &error));
    g_assert_error(error, TSL_ERROR, TSL_ERROR_SETTINGS);
    g_autoptr(TslResult) unchanged = tsl_solver_result(solver, TSL_DETAIL_NONE);
    tsl_test_assert_same_sources(last, unchanged, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/solver/recovery", test_recovery);
    g_test_add_func("/solver/conventions", test_conventions);
    g_test_add_func("/solver/noisy-channel", test_noisy_channel);
    g_test_add_func("/solver/alpha", test_alpha);
    g_test_add_func("/solver/units", test_units);
    g_test_add_func("/solver/meter", test_meter);
    g_test_add_func("/solver/threads", test_threads);
    g_test_add_func("/solver/watching", test_watching);
    g_test_add_func("/solver/live-changes", test_live_changes);
    return g_test_run();
}
