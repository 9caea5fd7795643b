/* The plan, the start, and changes of the settings while a run is under way. */
#include <math.h>

#include "methods/tsl-methods.h"
#include "run/tsl-replay.h"
#include "scores/tsl-scores.h"
#include "settings/tsl-given-mixing.h"
#include "solver/tsl-solver.h"
#include "tsl-problems.h"

static const TslProblem regions = {{TSL_KIND_IMAGE, 48, 50}, 3, 2, 3, 1.3, 15, 1};

/* Pairs of a name and a value. */
static TslSettings change(TslSettings settings, const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, " ", -1);

    for (GStrv word = list; *word; word += 2) {
        TslSettingId id = 0;

        while (!g_str_equal(word[0], tsl_setting_info(id)->name))
            id++;
        g_assert_true(tsl_settings_parse(&settings, id, word[1], NULL));
    }
    return settings;
}

static TslResult *finish(TslSolver *solver)
{
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);
    return tsl_solver_result(solver, TSL_DETAIL_NONE);
}

static void test_methods(void)
{
    static const char *const cases[][2] = {
        {"prior cgm", "joint-labels"},
        {"prior student", "site-variances"},
        {"estimator mean-field", "mean-field"},
        {"estimator jmap textbook on", "mean-field"},
        {"prior gauss-markov", "smooth-regions"},
        {"shared-labels on", "shared-labels"},
        {"non-negative on", "dirichlet-unmixing"},
        {"shared-labels on full-covariance on", "segments"},
        {"estimator fastica", "fastica"},
        {"estimator gmm-parafac", "gmm-parafac"},
        {"sources 3 classes 8", "noiseless-ica"},
    };
    g_autoptr(TslDataset) dataset = tsl_test_dataset(regions);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const TslSettings settings =
            change(change(tsl_test_settings(regions), "iterations 30"), cases[i][0]);
        g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
        const TslIterationText text = tsl_step_text(&result->estimate->step);

        g_assert_cmpstr(result->plan->method->name, ==, cases[i][1]);
        g_assert_true(tsl_method_named(cases[i][1]) == result->estimate->step.method);
        g_assert_true(text.name && text.parameters.text && text.sources.text);
    }
}

/* A value for each setting that differs from the one before, under settings where it applies. */
static const char *const live_changes[TSL_N_SETTINGS][2] = {
    [TSL_SETTING_SOURCES] = {"prior cgm", "3"},
    [TSL_SETTING_PRIOR] = {"prior cgm", "igm"},
    [TSL_SETTING_POTENTIAL] = {"prior separable", "entropy"},
    [TSL_SETTING_ORDER] = {"prior ar order 1", "4"},
    [TSL_SETTING_ESTIMATOR] = {"prior cgm", "jmap"},
    [TSL_SETTING_START] = {"prior cgm", "random"},
    [TSL_SETTING_HOLD] = {"prior cgm start 1,0;0,1;1,1", "1"},
    [TSL_SETTING_COMPONENTS] = {"estimator gmm-parafac components 5 iterations 99", "7"},
    [TSL_SETTING_DOMAIN] = {"prior cgm", "differences"},
    [TSL_SETTING_HOP] = {"prior student domain time-frequency hop 16", "32"},
    [TSL_SETTING_CLASSES] = {"prior cgm", "2"},
    [TSL_SETTING_AMOUNTS] = {"non-negative on", "fractions"},
    [TSL_SETTING_VARIABILITY] = {"non-negative on variability off", "on"},
    [TSL_SETTING_FULL_COVARIANCE] = {"shared-labels on", "on"},
    [TSL_SETTING_LOCK_SPECTRA] = {"lock-spectra off", "on"},
    [TSL_SETTING_SEED] = {"start random", "5"},
    [TSL_SETTING_ITERATIONS] = {"prior cgm", "1"},
};

static bool have_same_model(const TslEstimate *a, const TslEstimate *b)
{
    return a->n_sources == b->n_sources && a->step.count == b->step.count &&
           memcmp(a->mixing, b->mixing, a->n_channels * a->n_sources * sizeof(double)) == 0;
}

static TslDataset *make_with_spectrum(void)
{
    g_autoptr(TslDataset) dataset = tsl_test_dataset(regions);

    return tsl_dataset_with_spectra(
        dataset, (const char *[]){"known", NULL},
        (const double *[]){&(double){1}, &(double){0.1}, &(double){0.5}});
}

/* Two runs go alike until one is given the new value. A setting without a row above takes the far
 * end of its range, so a new one is tested too. */
static void test_live_change(gconstpointer data)
{
    const TslSettingId id = GPOINTER_TO_UINT(data);
    const TslSettingInfo *info = tsl_setting_info(id);
    TslProblem problem = regions;

    problem.grid = id == TSL_SETTING_HOP ? TSL_SIGNAL(4000) : problem.grid;

    g_autoptr(TslDataset) dataset =

        id == TSL_SETTING_LOCK_SPECTRA ? make_with_spectrum() : tsl_test_dataset(problem);
    const TslSettings before = change(change(tsl_test_settings(regions), "iterations 12 threads 1"),
                                      live_changes[id][0] ? live_changes[id][0] : "prior cgm");
    TslSettings after = before;
    g_autoptr(TslSolver) left = tsl_solver_new(dataset, &before, NULL, NULL);
    g_autoptr(TslSolver) changed = tsl_solver_new(dataset, &before, NULL, NULL);

    if (live_changes[id][1])
        g_assert_true(tsl_settings_parse(&after, id, live_changes[id][1], NULL));
    else
        tsl_settings_set(&after, id, TSL_ALL_SOURCES, id == TSL_SETTING_THREADS ? 3 : info->max);
    g_assert_true(tsl_settings_applies(&after, id));
    for (TslSolver **solver = (TslSolver *[]){left, changed, NULL}; *solver; solver++) {
        tsl_solver_skip_start(*solver);
        for (int i = 0; i < 3; i++)
            tsl_solver_iterate(*solver);
        g_assert_true(tsl_solver_configure(*solver, *solver == left ? &before : &after, NULL));
    }

    g_autoptr(TslResult) as_it_was = finish(left);
    g_autoptr(TslResult) result = finish(changed);
    g_assert_cmpfloat(tsl_settings_get(&result->settings, id, 0), ==,
                      tsl_settings_get(&after, id, 0));
    g_assert_cmpint(have_same_model(as_it_was->estimate, result->estimate), ==,
                    id == TSL_SETTING_THREADS || id == TSL_SETTING_AMOUNTS);
}

static void test_naming_what_auto_chose(void)
{
    g_autoptr(TslDataset) dataset =
        tsl_test_dataset((TslProblem){TSL_IMAGE(60, 60), 3, 3, 4, 1, 12, 4});
    const TslSettings open = tsl_settings_default();
    const TslSettings named = change(open, "non-negative off shared-labels off");
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &open, NULL, NULL);
    g_autoptr(TslResult) first = finish(solver);

    for (const TslSettings **next = (const TslSettings *[]){&named, &open, NULL}; *next; next++) {
        g_assert_true(tsl_solver_configure(solver, *next, NULL));

        g_autoptr(TslResult) result = finish(solver);
        g_assert_true(tsl_settings_agree(&first->settings, &result->settings, TSL_SETTING_CLASSES));
        tsl_test_assert_same_sources(first, result, 0.02);
    }
}

/* A letter for each stage in turn; `begun` receives the estimate that the estimator began at. */
static char *list_stages(TslDataset *dataset, const TslSettings *settings, TslEstimate **begun)
{
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, settings, NULL, NULL);
    GString *stages = g_string_new("");

    for (bool goes_on = true; goes_on; tsl_solver_iterate(solver)) {
        g_autoptr(TslEstimate) estimate = tsl_solver_estimate(solver);
        const TslStepRecord *step = &estimate->step;
        const char letter = "egmdctfrsb"[step->stage];

        if (stages->len == 0 || stages->str[stages->len - 1] != letter)
            g_string_append_c(stages, letter);
        if (step->stage == TSL_STAGE_READY)
            *begun = tsl_estimate_ref(estimate);
        if (step->stage == TSL_STAGE_MAIN)
            g_assert_cmpint(step->made.decision, ==, tsl_estimator_info(settings)->decision);
        if (step->stage == TSL_STAGE_SAMPLE || step->stage == TSL_STAGE_SETTLING)
            g_assert_true(g_str_has_prefix(tsl_step_text(step).name, "Variational EM"));
        goes_on = tsl_solver_status(solver) == TSL_STATUS_RUNNING;
    }
    return g_string_free(stages, FALSE);
}

static void test_stages(void)
{
    static const char *const cases[][2] = {
        {"estimator vb", "gtrse"},
        {"estimator jmap", "gtfrse"},
        {"estimator gibbs iterations 45", "gtfrbe"},
        {"estimator jmap start fastica alpha 1", "grse"},
        {"estimator jmap start random alpha 1", "rse"},
        {"estimator jmap start random", "crse"},
        {"estimator gibbs start random iterations 45", "rbe"},
        {"classes auto", "gctrse"},
    };
    g_autoptr(TslDataset) dataset = tsl_test_dataset(regions);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const TslSettings settings = change(tsl_test_settings(regions), cases[i][0]);
        g_autoptr(TslEstimate) begun = NULL;
        g_autofree char *stages = list_stages(dataset, &settings, &begun);

        g_assert_cmpstr(stages, ==, cases[i][1]);
    }
}

static void test_given_start(void)
{
    static const char *const cases[] = {"estimator vb",         "estimator jmap", "estimator gibbs",
                                        "estimator mean-field", "prior student",  "classes auto",
                                        "domain differences"};
    static const double given[] = {1, 0.2, 0.7, -1, -0.3, 0.4};
    g_autoptr(TslDataset) dataset = tsl_test_dataset(regions);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        TslSettings settings =
            change(change(tsl_test_settings(regions), "iterations 3 sources auto"), cases[i]);
        g_autoptr(TslEstimate) begun = NULL;

        tsl_settings_start_from(&settings, 3, 2, given);
        g_free(list_stages(dataset, &settings, &begun));
        g_assert(begun);
        g_assert_cmpuint(begun->n_sources, ==, 2);
        g_assert_cmpfloat(tsl_column_angle(3, 2, given, begun->mixing), <, 1e-4);
    }
}

static void test_wrong_given_start(void)
{
    static const char *const cases[][2] = {
        {"start 1,0;0,1", "is 2 × 2"},
        {"start 1,0,0;0,1,0;0,0,1", "3 × 2"},
        {"start 1,0;1,0;2,0", "Column 2"},
        {"start given", "is 0 × 0"},
        {"start fastica sources 4", "another start"},
    };
    g_autoptr(TslDataset) dataset = tsl_test_dataset(regions);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const TslSettings settings = change(tsl_test_settings(regions), cases[i][0]);
        g_autoptr(GError) error = NULL;

        g_assert_null(tsl_solver_new(dataset, &settings, NULL, &error));
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
}

/* From a random start the sources come in any order and sign, so the end must rearrange them. */
static void test_watched_run_ends_alike(void)
{
    g_autoptr(TslDataset) dataset = tsl_test_dataset(regions);
    size_t n_rearranged = 0;

    for (int seed = 1; seed <= 6; seed++) {
        TslSettings settings = change(tsl_test_settings(regions), "start random");
        settings.seed = seed;

        g_autoptr(TslResult) unwatched = tsl_test_solve(dataset, &settings);
        g_autoptr(TslReplay) replay = tsl_replay_start(dataset, &settings, NULL, NULL);
        g_autoptr(TslSnapshot) end = tsl_replay_seek(replay, SIZE_MAX);
        g_autoptr(TslSnapshot) before = tsl_replay_seek(replay, end->last_iteration - 1);

        n_rearranged += tsl_replay_count_arrangements(replay);
        tsl_test_assert_same_sources(unwatched, end->result, 0);
        tsl_test_assert_same_sources(end->result, before->result, 0.02);
    }
    g_assert_cmpuint(n_rearranged, >, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plan/methods", test_methods);
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        g_autofree char *path = g_strconcat("/plan/live/", tsl_setting_info(id)->name, NULL);

        /* These change nothing on data without flaws; see observation/test-flaws.c. */
        if (!tsl_setting_info(id)->is_of_instrument)
            g_test_add_data_func(path, GUINT_TO_POINTER(id), test_live_change);
    }
    g_test_add_func("/plan/naming-what-auto-chose", test_naming_what_auto_chose);
    g_test_add_func("/plan/stages", test_stages);
    g_test_add_func("/plan/given-start", test_given_start);
    g_test_add_func("/plan/wrong-given-start", test_wrong_given_start);
    g_test_add_func("/plan/watched-run-ends-alike", test_watched_run_ends_alike);
    return g_test_run();
}
