/* The estimate of a run's memory against its measured peak, and runs under a real cap. */
#include <malloc.h>
#include <string.h>
#include <sys/prctl.h>

#include "core/tsl-error.h"
#include "run/tsl-timeline.h"
#include "solver/tsl-apply.h"
#include "tsl-cap.h"
#include "tsl-problems.h"

#define SIDE ((size_t)640)

/* For samples and scratch, which do not grow with the grid. */
#define FIXED_SIZE 6e6

typedef struct {
    TslKind kind;
    size_t n_channels, n_sources, n_classes;
    const char *settings; /* names and values in turn */
} Case;

static const Case cases[] = {
    {TSL_KIND_IMAGE, 3, 3, 3, "prior cgm"},
    {TSL_KIND_IMAGE, 6, 6, 3, "estimator jmap"},
    {TSL_KIND_SIGNAL, 3, 3, 2, "prior igm"},
    {TSL_KIND_IMAGE, 2, 2, 2, "estimator gibbs"},
    {TSL_KIND_SIGNAL, 2, 2, 2, "estimator laplace"},
    {TSL_KIND_SIGNAL, 8, 8, 2, "estimator fastica"},
    {TSL_KIND_SIGNAL, 3, 3, 2, "estimator gmm-parafac components 4"},
    {TSL_KIND_IMAGE, 2, 2, 2, "prior gauss-markov"},
    {TSL_KIND_IMAGE, 3, 3, 3, "shared-labels on"},
    {TSL_KIND_IMAGE, 6, 3, 2, "non-negative on"},
    {TSL_KIND_IMAGE, 3, 3, 2, "prior student"},
    {TSL_KIND_SIGNAL, 11, 11, 2, "prior energy"},
    {TSL_KIND_IMAGE, 2, 2, 2, "prior markov"},
    {TSL_KIND_SIGNAL, 3, 3, 2, "prior ar order 2"},
    {TSL_KIND_SIGNAL, 2, 3, 2, "prior student domain time-frequency"},
    {TSL_KIND_SIGNAL, 2, 2, 2, "domain time-frequency"},
};

static TslProblem pose(const Case *row)
{
    return (TslProblem){row->kind == TSL_KIND_IMAGE ? TSL_IMAGE(SIDE, SIDE)
                                                    : TSL_SIGNAL(SIDE * SIDE),
                        row->n_channels,
                        row->n_sources,
                        row->n_classes,
                        1,
                        20,
                        1};
}

static TslSettings choose_settings(const Case *row)
{
    TslSettings settings = tsl_test_settings(pose(row));
    g_auto(GStrv) words = g_strsplit(row->settings, " ", -1);

    for (GStrv word = words; *word; word += 2)
        for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
            if (g_str_equal(word[0], tsl_setting_info(id)->name))
                g_assert_true(tsl_settings_parse(&settings, id, word[1], NULL));
    /* The sampler's averages are first touched after its burn-in. */
    settings.max_iterations = settings.estimator == TSL_ESTIMATOR_GMM_PARAFAC ? 200
                              : settings.estimator == TSL_ESTIMATOR_GIBBS     ? 70
                                                                              : 2;
    settings.n_threads = 2;
    return settings;
}

static double estimate(const Case *row, TslReadout readout, bool has_slack)
{
    const TslSettings settings = choose_settings(row);
    TslMemoryEstimate need =
        tsl_memory_estimate(pose(row).grid, row->n_channels, &settings, NULL, readout.detail);

    need.slack *= has_slack;
    return tsl_memory_peak(need, readout);
}

static void test_peak(const void *row)
{
    g_autoptr(TslDataset) dataset = tsl_test_dataset(pose(row));
    const TslSettings settings = choose_settings(row);
    const double expected = estimate(row, (TslReadout){TSL_DETAIL_UNCERTAINTY, 1, 0}, false);

    const double before = tsl_test_reset_peak();

    tsl_result_unref(tsl_test_solve(dataset, &settings));

    const double peak = tsl_test_peak() - before;
    g_test_message("%.1f MB, and %.1f expected", peak / 1e6, expected / 1e6);
    g_assert_cmpfloat(peak, <, expected + FIXED_SIZE);
    g_assert_cmpfloat(peak, >, 0.75 * expected);
}

static void assert_refused(GError **error)
{
    g_assert_error(*error, TSL_ERROR, TSL_ERROR_LIMIT);
    g_assert_true(g_regex_match_simple("needs [\\d.]+.*MB more memory, and only [\\d.]+.*B is free",
                                       (*error)->message, 0, 0));
    g_clear_error(error);
}

static void test_cap(void)
{
    g_autoptr(TslDataset) dataset = tsl_test_dataset(pose(cases));
    TslSettings settings = choose_settings(cases);
    const double needed = estimate(cases, (TslReadout){TSL_DETAIL_NONE, 1, 0}, true);
    g_autoptr(TslResult) uncapped = tsl_test_solve(dataset, &settings);
    g_autoptr(GError) error = NULL;

    tsl_test_cap(needed / 2);
    g_assert_null(tsl_solver_new(dataset, &settings, NULL, &error));
    assert_refused(&error);
    g_assert_null(tsl_apply(uncapped->estimate, uncapped, dataset, TSL_APPLY_POSTERIOR,
                            TSL_DETAIL_NONE, NULL, &error));
    assert_refused(&error);

    tsl_test_cap(needed + FIXED_SIZE);
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, &error);
    g_assert_no_error(error);
    tsl_solver_iterate(solver);

    /* What fits can still be adjusted, and a refusal leaves it running. */
    tsl_settings_set(&settings, TSL_SETTING_ALPHA, TSL_ALL_SOURCES, 0.5);
    g_assert_true(tsl_solver_configure(solver, &settings, NULL));
    settings.estimator = TSL_ESTIMATOR_GIBBS;
    g_assert_false(tsl_solver_configure(solver, &settings, &error));
    assert_refused(&error);
    tsl_solver_iterate(solver);
    g_autoptr(TslResult) result = tsl_solver_result(solver, TSL_DETAIL_NONE);
    tsl_test_assert_finite(result);
    tsl_test_uncap();
}

/* The window keeps several results, and its history must give way to them. */
static void test_watched_cap(void)
{
    g_autoptr(TslDataset) dataset = tsl_test_dataset(pose(cases));
    TslSettings settings = choose_settings(cases);
    g_autoptr(TslSnapshot) shown = NULL;
    g_autoptr(GError) error = NULL;

    /* Each thread reserves address space of its own when it first works. */
    tsl_result_unref(tsl_test_solve(dataset, &settings));
    settings.max_iterations = 20;
    tsl_test_cap(estimate(cases, (TslReadout){TSL_DETAIL_NONE, 1, 0}, true) + FIXED_SIZE);
    g_assert_null(tsl_timeline_new(dataset, &settings, NULL, &error));
    assert_refused(&error);

    tsl_test_cap(estimate(cases, (TslReadout){TSL_DETAIL_UNCERTAINTY, 3, 0}, true) + FIXED_SIZE);
    g_autoptr(TslTimeline) timeline = tsl_timeline_new(dataset, &settings, NULL, &error);
    for (size_t step = 0; step < 12; step++) {
        g_assert_no_error(error);
        if (step == 10)
            tsl_timeline_seek(timeline, 1);
        else
            tsl_timeline_step(timeline);
        while (tsl_timeline_catch_up(timeline, &error))
            ;
        g_assert_no_error(error);
        TslSnapshot *next = tsl_timeline_snapshot(timeline, TSL_RUN_PAUSED);
        g_clear_pointer(&shown, tsl_snapshot_unref);
        shown = next;
    }
    g_assert_cmpuint(shown->result->estimate->iteration, ==, 2);
    tsl_test_uncap();
}

int main(int argc, char **argv)
{
    /* Freed blocks then go back to the system at once, as those of a large run do. */
    mallopt(M_MMAP_THRESHOLD, 1 << 16);
    /* Meson has malloc() fill each block, which would make untouched pages count. */
    mallopt(M_PERTURB, 0);
    /* The padding of huge pages is part of the slack, and differs from run to run. */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strdup_printf("/need/peak/%s", cases[i].settings);

        g_test_add_data_func(g_strdelimit(path, " ", '-'), &cases[i], test_peak);
    }
    g_test_add_func("/need/cap", test_cap);
    g_test_add_func("/need/watched-cap", test_watched_cap);
    return g_test_run();
}
