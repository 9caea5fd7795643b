#include <glib/gstdio.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

#include "examples/tsl-example.h"
#include "model/tsl-copy.h"
#include "prepare/tsl-prepare.h"
#include "project/tsl-project.h"
#include "solver/tsl-solver.h"
#include "tsl-scratch.h"

#define N_SITES ((size_t)1200)
#define HEADER_SIZE 16

/* Two square waves in three channels, with one value missing. `order` spells the columns. */
static const char *write_table(const char *name, const char *order)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new("time");

    for (const char *column = order; *column; column++)
        g_string_append_printf(text, ",%c", *column);
    for (size_t site = 0; site < N_SITES; site++) {
        const double slow = site / 70 % 2 ? 1 : -1;
        const double fast = site / 11 % 2 ? 1 : -1;
        double values[] = {slow + fast / 2, fast + slow / 3, slow - fast, 0};

        for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
            values[i] += g_rand_double_range(random, -0.1, 0.1);
        values[1] = site == 5 ? (double)NAN : values[1];
        g_string_append_printf(text, "\n%.2f", (double)site / 100);
        for (const char *column = order; *column; column++)
            g_string_append_printf(text, ",%.4f", values[*column - 'a']);
    }
    return tsl_scratch_write(name, text->str, -1);
}

static void solve(TslProject *project)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TslDataset) dataset = tsl_project_read_inputs(project, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(TslDataset) copy = tsl_prepare(dataset, &project->request.preparation, NULL, NULL);
    g_autoptr(TslSolver) solver = tsl_solver_new(copy, &project->request.settings, NULL, &error);

    g_assert_no_error(error);
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING) {
        tsl_solver_iterate(solver);
        g_ptr_array_add(project->history, tsl_solver_estimate(solver));
    }
    project->is_on_copy = copy != dataset;
    project->result = tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY);
}

/* `settings` has names and values in turn, with spaces between. */
static TslProject *make_project(const char *settings)
{
    TslProject *project = tsl_project_new();
    g_auto(GStrv) words = g_strsplit(settings, " ", -1);

    project->request.paths = g_strdupv((char *[]){(char *)write_table("mix.csv", "abc"), NULL});
    project->request.settings.n_sources = 2;
    for (GStrv word = words; *word; word += 2)
        for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
            if (g_str_equal(word[0], tsl_setting_info(id)->name))
                g_assert_true(tsl_settings_parse(&project->request.settings, id, word[1], NULL));
    return project;
}

static const char *save(const TslProject *project)
{
    g_autoptr(GError) error = NULL;

    tsl_project_save(project, tsl_scratch_path("work.teasel"), NULL, &error);
    g_assert_no_error(error);
    return tsl_scratch_path("work.teasel");
}

static const char *save_plain(void)
{
    g_autoptr(TslProject) project = make_project("prior cgm classes 2");

    solve(project);
    return save(project);
}

static TslProject *reopen(const char *path, GError **error)
{
    g_autoptr(TslProject) project = tsl_project_load(path, NULL, error);
    g_autoptr(TslDataset) dataset = project ? tsl_project_read_inputs(project, NULL, error) : NULL;

    return dataset && tsl_project_restore(project, dataset, NULL, error) ? g_steal_pointer(&project)
                                                                         : NULL;
}

static void assert_same_settings(const TslSettings *settings, const TslSettings *expected)
{
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        for (size_t source = 0; source < TSL_MAX_SOURCES; source++)
            g_assert_cmpfloat(tsl_settings_get(settings, id, source), ==,
                              tsl_settings_get(expected, id, source));
    g_assert_cmpuint(settings->n_listed, ==, expected->n_listed);
}

static void assert_same_bytes(const void *bytes, const void *expected, size_t size)
{
    g_assert_true(bytes && expected ? memcmp(bytes, expected, size) == 0 : bytes == expected);
}

static void assert_same_result(const TslResult *result, const TslResult *expected)
{
    const TslSourceChoice none[TSL_MAX_SOURCES] = {0};
    const TslEstimate *estimate = expected->estimate;
    const size_t size = estimate->n_channels * estimate->n_sources * sizeof(double);
    g_autofree char *summary = tsl_summary_to_json(result, none);
    g_autofree char *expected_summary = tsl_summary_to_json(expected, none);

    g_assert_cmpstr(summary, ==, expected_summary);
    assert_same_settings(&result->settings, &expected->settings);
    assert_same_bytes(result->estimate->mixing, estimate->mixing, size);
    assert_same_bytes(result->estimate->unmixing, estimate->unmixing, size);
    assert_same_bytes(result->estimate->mixing_intervals, estimate->mixing_intervals, 2 * size);
    for (size_t source = 0; source < estimate->n_sources; source++)
        for (TslPart part = 0; part < TSL_N_PARTS; part++)
            assert_same_bytes(tsl_source_part(&result->sources[source], part),
                              tsl_source_part(&expected->sources[source], part),
                              tsl_part_size(expected, source, part));
    g_assert_cmpint(!result->domain_points, ==, !expected->domain_points);
    if (result->domain_points && expected->domain_points)
        assert_same_bytes(result->domain_points->data, expected->domain_points->data,
                          expected->domain_points->len * sizeof(float));
}

static void test_round_trip(const void *settings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TslProject) project = make_project(settings);

    project->choices[1] = (TslSourceChoice){"<\"é\\", true, true, false, true};
    solve(project);
    g_autoptr(TslProject) reopened = reopen(save(project), &error);
    g_assert_no_error(error);
    assert_same_result(reopened->result, project->result);
    assert_same_settings(&reopened->request.settings, &project->request.settings);
    g_assert_cmpstr(reopened->choices[1].name, ==, "<\"é\\");
    g_assert_true(reopened->choices[1].is_flipped && reopened->choices[1].is_removed);
    g_assert_cmpuint(reopened->history->len, ==, project->history->len);
}

static void test_odd_numbers(void)
{
    static const double numbers[] = {1e20, -1e-10, -0.0, 5e-324, HUGE_VAL, -HUGE_VAL};
    g_autoptr(GError) error = NULL;
    g_autoptr(TslProject) project = make_project("estimator fastica");

    solve(project);
    memcpy(project->result->estimate->unmixing, numbers, sizeof numbers);
    g_autoptr(TslProject) reopened = reopen(save(project), &error);
    g_assert_no_error(error);
    assert_same_result(reopened->result, project->result);
}

static void test_prepared_example(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TslProject) project = make_project("estimator fastica");

    g_clear_pointer(&project->request.paths, g_strfreev);
    project->request.example = tsl_example_at(0)->id;
    project->request.preparation.crop = (TslCrop){8, 4, 40, 30};
    solve(project);
    g_autoptr(TslProject) reopened = reopen(save(project), &error);
    g_assert_no_error(error);
    assert_same_result(reopened->result, project->result);
    g_assert_cmpuint(reopened->result->dataset->grid.width, ==, 40);
}

static void test_lost_input(void)
{
    const char *path = save_plain();
    g_autoptr(GError) error = NULL;

    g_assert_cmpint(g_rename(tsl_scratch_path("mix.csv"), tsl_scratch_path("new \xff%.csv")), ==,
                    0);
    g_assert_null(reopen(path, &error));
    g_assert_error(error, TSL_PROJECT_ERROR, TSL_PROJECT_ERROR_MISSING);
    tsl_assert_failure(&error, "mix.csv");

    const char *other = write_table("mix.csv", "acb");
    g_assert_null(reopen(path, &error));
    tsl_assert_failure(&error, "mix.csv has changed");

    g_autoptr(TslProject) project = tsl_project_load(path, NULL, NULL);
    g_autoptr(TslDataset) wrong = tsl_must_read(other, NULL);
    g_assert_false(tsl_project_restore(project, wrong, NULL, &error));
    tsl_assert_failure(&error, "does not hold the values");
    g_assert_false(tsl_project_relocate(project, other, NULL, &error));
    tsl_assert_failure(&error, "none of the files");
    g_assert_true(tsl_project_relocate(project, tsl_scratch_path("new \xff%.csv"), NULL, NULL));

    g_autoptr(TslDataset) dataset = tsl_project_read_inputs(project, NULL, NULL);
    g_assert_true(tsl_project_restore(project, dataset, NULL, NULL));
    g_autoptr(TslProject) again = reopen(save(project), &error);
    g_assert_no_error(error);
    assert_same_result(again->result, project->result);
}

static void test_moved_together(void)
{
    g_autoptr(GError) error = NULL;

    save_plain();
    g_mkdir(tsl_scratch_path("moved"), 0700);
    g_rename(tsl_scratch_path("mix.csv"), tsl_scratch_path("moved/mix.csv"));
    g_rename(tsl_scratch_path("work.teasel"), tsl_scratch_path("moved/work.teasel"));
    g_autoptr(TslProject) project = reopen(tsl_scratch_path("moved/work.teasel"), &error);
    g_assert_no_error(error);
    g_autoptr(TslProject) above = reopen(save(project), &error);
    g_assert_no_error(error);
    g_mkdir(tsl_scratch_path("beside"), 0700);
    g_assert_true(tsl_project_save(above, tsl_scratch_path("beside/b.teasel"), NULL, NULL));
    g_autoptr(TslProject) beside = reopen(tsl_scratch_path("beside/b.teasel"), &error);
    g_assert_no_error(error);
    g_assert_true(g_str_has_suffix(beside->request.paths[0], "/moved/mix.csv"));
}

static GString *load(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);

    return g_string_new_len(g_mapped_file_get_contents(file),
                            (gssize)g_mapped_file_get_length(file));
}

static void test_failed_save(void)
{
    g_autoptr(GString) before = load(save_plain());
    g_autoptr(TslProject) project = reopen(tsl_scratch_path("work.teasel"), NULL);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;

    g_assert_false(tsl_project_save(project, tsl_scratch_path("mix.csv"), NULL, &error));
    tsl_assert_failure(&error, "is an input");
    g_cancellable_cancel(cancellable);
    project->choices[0].is_kept = true;
    g_assert_false(tsl_project_save(project, tsl_scratch_path("work.teasel"), cancellable, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_autoptr(GString) after = load(tsl_scratch_path("work.teasel"));
    g_assert_true(g_string_equal(before, after));
    tsl_assert_folder(tsl_scratch_path(""), "mix.csv work.teasel");
}

static void assert_refused(const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(tsl_project_load(path, NULL, &error));
    tsl_assert_failure(&error, cause);
}

static void test_damage(void)
{
    g_autoptr(GString) bytes = load(save_plain());

    for (size_t place = 0; place < bytes->len; place += 1 + place / 8) {
        assert_refused(tsl_scratch_write("cut.teasel", bytes->str, (gssize)place), "cut.teasel");
        bytes->str[place] ^= 4;
        assert_refused(tsl_scratch_write("bad.teasel", bytes->str, (gssize)bytes->len),
                       "bad.teasel");
        bytes->str[place] ^= 4;
    }
    assert_refused(tsl_scratch_path("mix.csv"), "not a Teasel project");
    bytes->str[8] = 2;
    assert_refused(tsl_scratch_write("new.teasel", bytes->str, (gssize)bytes->len), "newer Teasel");
}

/* A well-formed file whose text has `to` in the place of the first `from`. */
static const char *rewrite(const GString *bytes, const char *from, const char *to)
{
    g_autoptr(GString) copy = g_string_new_len(bytes->str, (gssize)(bytes->len - sizeof(uint32_t)));
    const char *found = strstr(bytes->str + HEADER_SIZE, from);
    uint32_t word;

    g_assert_nonnull(found);
    g_string_erase(copy, found - bytes->str, (gssize)strlen(from));
    g_string_insert(copy, found - bytes->str, to);
    memcpy(&word, copy->str + HEADER_SIZE - sizeof word, sizeof word);
    word = GUINT32_TO_LE((uint32_t)(GUINT32_FROM_LE(word) + strlen(to) - strlen(from)));
    memcpy(copy->str + HEADER_SIZE - sizeof word, &word, sizeof word);
    word = GUINT32_TO_LE((uint32_t)crc32_z(0, (const Bytef *)copy->str, copy->len));
    g_string_append_len(copy, (const char *)&word, sizeof word);
    return tsl_scratch_write("edited.teasel", copy->str, (gssize)copy->len);
}

static void test_other_contents(void)
{
    g_autoptr(GString) bytes = load(save_plain());
    g_autoptr(TslProject) older = reopen(rewrite(bytes, "\"prior\" : \"cgm\",", ""), NULL);

    g_assert_cmpint(older->request.settings.prior, ==, tsl_settings_default().prior);
    assert_refused(rewrite(bytes, "\"seed\"", "\"colour\""), "setting “colour”");
    assert_refused(rewrite(bytes, "\"cgm\"", "\"deep\""), "“prior” to \"deep\"");
    assert_refused(rewrite(bytes, "\"reading\" : {", "\"reading\" : {\"new\": \"1\""), "not know");
    assert_refused(rewrite(bytes, "\"values\" : 4800", "\"values\" : 4804"), "“values”");
    assert_refused(rewrite(bytes, "\"order\" : 0", "\"order\" : 99"), "“order”");
    assert_refused(rewrite(bytes, "\"mixing\" : [", "\"mixing\" : [1,"), "“mixing”");
    assert_refused(rewrite(bytes, "\"result\" : {", "\"result\" : 1, \"x\": {"), "“result”");

    g_autofree char *deep = g_strnfill(1000000, '[');
    assert_refused(rewrite(bytes, "\"cgm\"", deep), "damaged");
}

static void test_flip(void)
{
    g_autoptr(TslProject) project = make_project("prior cgm classes 2 estimator laplace");
    TslSourceChoice choices[2] = {{"slow", .is_flipped = true}};

    solve(project);
    const TslResult *found = project->result;
    g_autoptr(TslResult) flipped = tsl_result_flip(project->result, choices);
    g_autoptr(TslResult) back = tsl_result_flip(flipped, choices);
    g_assert_cmpfloat(flipped->sources[0].values[0], ==, -found->sources[0].values[0]);
    g_assert_cmpfloat(flipped->sources[1].values[0], ==, found->sources[1].values[0]);
    g_assert_cmpfloat(flipped->estimate->mixing[2], ==, -found->estimate->mixing[2]);
    g_assert_cmpfloat(flipped->estimate->mixing_intervals[0].low, ==,
                      -found->estimate->mixing_intervals[0].high);
    assert_same_result(back, found);

    tsl_history_align(project->history, flipped->dataset, flipped->estimate);
    const TslEstimate *last = project->history->pdata[project->history->len - 1];
    for (size_t i = 0; i < last->n_channels * last->n_sources; i++)
        g_assert_cmpfloat_with_epsilon(last->mixing[i], flipped->estimate->mixing[i], 0.01);

    /* A run that finds the source the other way up needs no flip. */
    g_autoptr(GPtrArray) marks = tsl_marks_new(found, choices);
    const TslPlacedMarks placed = tsl_marks_place(marks, flipped);
    g_assert_nonnull(placed.marks[0]);
    g_assert_false(placed.choices[0].is_flipped);
}

static void test_apply(void)
{
    g_autoptr(TslProject) project = reopen(save_plain(), NULL);
    g_autoptr(TslDataset) shuffled = tsl_must_read(write_table("other.csv", "cdab"), NULL);
    g_autoptr(TslDataset) lacking = tsl_must_read(write_table("lacking.csv", "abd"), NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(TslResult) result = tsl_project_apply(project, shuffled, 0, NULL, &error);

    g_assert_no_error(error);
    for (size_t source = 0; source < 2; source++)
        for (size_t site = 10; site < N_SITES; site++)
            g_assert_cmpfloat_with_epsilon(result->sources[source].values[site],
                                           project->result->sources[source].values[site], 0.02F);
    g_assert_null(tsl_project_apply(project, lacking, 0, NULL, &error));
    tsl_assert_failure(&error, "needs the channel “c”");
}

/* Every later version must still open this file. */
static void test_version_1(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TslProject) project =
        reopen(g_test_get_filename(G_TEST_DIST, "project", "version-1.teasel", NULL), &error);

    g_assert_no_error(error);
    const TslResult *result = project->result;
    g_assert_cmpstr(project->request.reading.exclude, ==, "d");
    g_assert_cmpfloat(project->request.preparation.range.end, ==, 3);
    g_assert_cmpint(project->request.settings.n_classes[0], ==, TSL_AUTO);
    g_assert_cmpint(project->request.settings.seed, ==, 7);
    g_assert_cmpint(result->settings.n_classes[1], ==, 2);
    g_assert_cmpint(result->status, ==, TSL_STATUS_CONVERGED);
    g_assert_cmpuint(result->trials->len, >, 0);
    g_assert_cmpuint(project->history->len, >, 1);
    g_assert_true(project->choices[0].is_removed && project->choices[1].is_kept);
    g_assert_nonnull(result->estimate->mixing_intervals);
    g_assert_nonnull(result->sources[1].entropies);
    g_assert_nonnull(result->sources[1].deviations);
    for (size_t site = 0; site < result->dataset->grid.width; site++) {
        double rebuilt = result->estimate->offset[0];

        for (size_t source = 0; source < 2; source++)
            rebuilt +=
                result->estimate->mixing[source] * (double)result->sources[source].values[site];
        g_assert_cmpfloat_with_epsilon(rebuilt, tsl_value_at(result->dataset, 0, site), 0.2);
        g_assert_cmpint(result->sources[0].labels[site], ==, result->sources[0].values[site] > 0);
    }
}

int main(int argc, char **argv)
{
    static const char *const runs[][2] = {
        {"auto", "sources auto"},
        {"lists", "prior cgm classes 2,3 alpha auto,0.7 estimator laplace"},
        {"gibbs", "prior igm estimator gibbs iterations 60"},
        {"contours", "prior gauss-markov iterations 10"},
        {"filters", "prior ar iterations 10"},
        {"spectrogram", "prior student domain time-frequency iterations 10"},
        {"two-level", "prior two-level estimator jmap"},
        {"mixture", "estimator gmm-parafac"},
        {"fastica", "estimator fastica"},
    };

    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *name = g_strconcat("/project/round-trip/", runs[i][0], NULL);
        g_test_add_data_func(name, runs[i][1], test_round_trip);
    }
    g_test_add_func("/project/prepared-example", test_prepared_example);
    g_test_add_func("/project/lost-input", test_lost_input);
    g_test_add_func("/project/moved-together", test_moved_together);
    g_test_add_func("/project/failed-save", test_failed_save);
    g_test_add_func("/project/damage", test_damage);
    g_test_add_func("/project/other-contents", test_other_contents);
    g_test_add_func("/project/flip", test_flip);
    g_test_add_func("/project/apply", test_apply);
    g_test_add_func("/project/version-1", test_version_1);
    g_test_add_func("/project/odd-numbers", test_odd_numbers);
    return g_test_run();
}
