#include "compare/tsl-compare-page.h"
#include "tsl-fixture.h"

static TslComparePage *page_of(const TslFixture *fixture)
{
    return TSL_COMPARE_PAGE(tsl_window_get_page(fixture->window, "compare"));
}

static const TslComparison *shown(const TslFixture *fixture)
{
    return tsl_compare_page_get_comparison(page_of(fixture));
}

static TslRunState state_of(const TslFixture *fixture)
{
    return tsl_run_set_get_state(tsl_compare_page_get_runs(page_of(fixture)));
}

static const TslResult *result_of(const TslFixture *fixture, size_t run)
{
    return tsl_scene_result(shown(fixture)->runs[run].scene);
}

static void activate(const TslFixture *fixture, const char *action)
{
    g_assert_true(gtk_widget_activate_action(GTK_WIDGET(page_of(fixture)), action, NULL));
}

static bool all_stand_at(const TslFixture *fixture, size_t iteration)
{
    for (size_t run = 0; run < shown(fixture)->n_runs; run++)
        if (!shown(fixture)->runs[run].scene ||
            result_of(fixture, run)->estimate->iteration != iteration)
            return false;
    return true;
}

static void compare_example(const TslFixture *fixture, const char *id)
{
    tsl_fixture_open_example(fixture, id);
    tsl_fixture_show_page(fixture, "compare");
    activate(fixture, "compare.priors");
    WAIT_UNTIL(shown(fixture)->n_runs > 0 && state_of(fixture) == TSL_RUN_FINISHED);
}

static void test_waits_until_shown(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");
    tsl_fixture_run_to_the_end(fixture);
    g_assert_cmpuint(tsl_run_set_count(tsl_compare_page_get_runs(page_of(fixture))), ==, 0);
    tsl_fixture_show_page(fixture, "compare");
    WAIT_UNTIL(shown(fixture)->n_runs == 2);
}

static void test_starts_from_the_result(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) file =
        tsl_fixture_write_table(fixture, "four.csv", (const char *[]){"a", "b", "c", "d"});
    TslDocument *document = tsl_fixture_open_file(fixture, file);

    tsl_fixture_run_to_the_end(fixture);
    tsl_document_set_choice(document, 1, (TslSourceChoice){.name = "Hum"});

    g_autoptr(TslResult) own = tsl_result_ref(tsl_fixture_scene(fixture)->snapshot->result);
    tsl_fixture_show_page(fixture, "compare");
    WAIT_UNTIL(shown(fixture)->n_runs == 2 && state_of(fixture) == TSL_RUN_FINISHED);
    g_assert_true(result_of(fixture, 0) == own);
    g_assert_cmpstr(tsl_comparison_plane(shown(fixture), 1, (TslPlaneId){TSL_ROW_SOURCES, 1}).title,
                    ==, "Hum");

    g_signal_emit_by_name(tsl_find_widget(page_of(fixture), "run-2"), "clicked");
    activate(fixture, "compare.use");
    g_assert_cmpint(tsl_document_get_settings(document)->estimator, ==, TSL_ESTIMATOR_FASTICA);
    g_assert_true(result_of(fixture, 0) == tsl_scene_result(tsl_fixture_scene(fixture)));
    g_assert_true(result_of(fixture, 1) == own);

    gtk_widget_activate_action(GTK_WIDGET(fixture->window), "win.undo", NULL);
    g_assert_true(tsl_scene_result(tsl_fixture_scene(fixture)) == own);
    g_assert_true(shown(fixture)->runs[0].is_current && result_of(fixture, 0) == own);
}

static void test_keeps_shared_labels(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "regions");
    tsl_document_set_setting(tsl_window_get_document(fixture->window), TSL_SETTING_SHARED_LABELS,
                             TSL_ALL_SOURCES, true);
    WAIT_UNTIL(tsl_scene_prior(tsl_fixture_scene(fixture)).shares_labels);
    g_assert_true(tsl_line_up_priors(tsl_fixture_scene(fixture)->snapshot).runs[1].shares_labels);
}

static void test_priors(TslFixture *fixture, gconstpointer example)
{
    compare_example(fixture, example);
    g_assert_nonnull(tsl_find_widget(page_of(fixture), "IGM"));
    g_assert_nonnull(tsl_find_widget(page_of(fixture), "All runs have ended"));
    g_assert_cmpint(result_of(fixture, 0)->settings.prior, ==, TSL_PRIOR_IGM);
    g_assert_cmpint(result_of(fixture, 1)->settings.prior, ==, TSL_PRIOR_CGM);
    g_assert_cmpfloat(tsl_mean_scores(result_of(fixture, 1)).label_error, <,
                      tsl_mean_scores(result_of(fixture, 0)).label_error / 2);
    g_assert_cmpfloat(shown(fixture)->runs[1].scene->snapshot->seconds, >, 0);
    g_assert_cmpuint(tsl_document_count_edits(tsl_window_get_document(fixture->window)), ==, 0);
}

static void test_estimators_without_a_truth(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    static const char *const titles[] = {"JMAP", "VEM", "Gibbs", "FastICA"};
    g_autoptr(GFile) file =
        tsl_fixture_write_table(fixture, "four.csv", (const char *[]){"a", "b", "c", "d"});

    tsl_fixture_open_file(fixture, file);
    tsl_fixture_show_page(fixture, "compare");
    activate(fixture, "compare.estimators");
    WAIT_UNTIL(state_of(fixture) == TSL_RUN_FINISHED);
    g_assert_false(tsl_comparison_has_row(shown(fixture), TSL_ROW_TRUTH));
    for (size_t run = 0; run < G_N_ELEMENTS(titles); run++) {
        g_assert_cmpstr(shown(fixture)->runs[run].title, ==, titles[run]);
        g_assert_null(shown(fixture)->runs[run].problem);
        g_assert_cmpint(result_of(fixture, run)->status, !=, TSL_STATUS_RUNNING);
    }
}

static void test_runs_move_together(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    compare_example(fixture, "switching");
    activate(fixture, "run.restart");
    WAIT_UNTIL(all_stand_at(fixture, 0));
    g_assert_cmpint(state_of(fixture), ==, TSL_RUN_PAUSED);
    activate(fixture, "run.step");
    activate(fixture, "run.step");
    WAIT_UNTIL(all_stand_at(fixture, 2));
    activate(fixture, "run.back");
    WAIT_UNTIL(all_stand_at(fixture, 1));
    activate(fixture, "run.toggle");
    g_assert_cmpint(state_of(fixture), ==, TSL_RUN_PLAYING);
    activate(fixture, "run.toggle");
    g_assert_cmpint(state_of(fixture), ==, TSL_RUN_PAUSED);
    activate(fixture, "run.toggle");
    WAIT_UNTIL(state_of(fixture) == TSL_RUN_FINISHED);
}

static void test_edit_add_and_remove(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    compare_example(fixture, "switching");

    const size_t n_iterations = result_of(fixture, 1)->estimate->iteration;
    g_signal_emit_by_name(tsl_find_widget(page_of(fixture), "run-1"), "clicked");
    WAIT_UNTIL(tsl_find_widget(page_of(fixture), "prior"));
    gtk_drop_down_set_selected(tsl_find_widget(page_of(fixture), "prior"),
                               AFTER_AUTO + TSL_PRIOR_CGM);
    WAIT_UNTIL(result_of(fixture, 0)->settings.prior == TSL_PRIOR_CGM);

    /* Started afresh, it is the very run that the second is. */
    activate(fixture, "compare.done");
    WAIT_UNTIL(state_of(fixture) == TSL_RUN_FINISHED);
    g_assert_true(all_stand_at(fixture, n_iterations));

    for (size_t i = 0; i < TSL_MOST_RUNS; i++)
        activate(fixture, "compare.add");
    g_assert_cmpuint(shown(fixture)->n_runs, ==, TSL_MOST_RUNS);
    for (size_t i = 0; i < TSL_MOST_RUNS; i++) {
        g_signal_emit_by_name(tsl_find_widget(page_of(fixture), "run-1"), "clicked");
        activate(fixture, "compare.remove");
    }
    g_assert_cmpuint(shown(fixture)->n_runs, ==, TSL_FEWEST_RUNS);
}

static void test_refused_run_is_explained(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "stencils");

    TslLineUp line_up = tsl_line_up_priors(tsl_fixture_scene(fixture)->snapshot);
    line_up.runs[0].estimator = TSL_ESTIMATOR_FASTICA;
    tsl_compare_page_load(page_of(fixture), &line_up, false);
    tsl_fixture_show_page(fixture, "compare");
    WAIT_UNTIL(state_of(fixture) == TSL_RUN_FINISHED);
    g_assert_nonnull(tsl_find_widget(page_of(fixture), "FastICA: *"));
    g_assert_true(shown(fixture)->reference == shown(fixture)->runs[1].scene);
    g_assert_cmpint(result_of(fixture, 1)->status, ==, TSL_STATUS_CONVERGED);

    /* Its settings are there to be mended. */
    g_signal_emit_by_name(tsl_find_widget(page_of(fixture), "run-1"), "clicked");
    WAIT_UNTIL(tsl_find_widget(page_of(fixture), "estimator"));
    gtk_drop_down_set_selected(tsl_find_widget(page_of(fixture), "estimator"), TSL_ESTIMATOR_JMAP);
    activate(fixture, "compare.done");
    WAIT_UNTIL(shown(fixture)->runs[0].scene &&
               result_of(fixture, 0)->settings.estimator == TSL_ESTIMATOR_JMAP);
    g_assert_null(shown(fixture)->runs[0].problem);
}

static void test_view(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslRowId rows[TSL_N_ROWS];

    compare_example(fixture, "regions");
    activate(fixture, "view.zoom-in");
    g_assert_cmpfloat(shown(fixture)->view.zoom, >, 1);
    g_assert_cmpfloat(tsl_fixture_scene(fixture)->view.zoom, ==, 1);
    activate(fixture, "view.show-all");
    g_assert_cmpfloat(shown(fixture)->view.zoom, ==, 1);

    gtk_menu_button_popup(tsl_find_widget(page_of(fixture), "rows"));
    gtk_check_button_set_active(tsl_find_widget(page_of(fixture), "sources"), FALSE);
    gtk_check_button_set_active(tsl_find_widget(page_of(fixture), "entropies"), TRUE);
    g_assert_cmpuint(tsl_comparison_list_rows(shown(fixture), 1, rows), ==, 2);
    g_assert_cmpint(rows[0], ==, TSL_ROW_LABELS);
    g_assert_cmpint(rows[1], ==, TSL_ROW_ENTROPIES);
}

static void test_other_data_while_running(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslRunSet *runs = NULL;

    tsl_fixture_open_example(fixture, "regions");
    tsl_fixture_show_page(fixture, "compare");
    activate(fixture, "compare.estimators");
    g_signal_emit_by_name(tsl_find_widget(page_of(fixture), "run-3"), "clicked");
    WAIT_UNTIL(tsl_find_widget(page_of(fixture), "prior"));
    g_set_weak_pointer(&runs, tsl_compare_page_get_runs(page_of(fixture)));
    tsl_fixture_open_example(fixture, "switching");
    WAIT_UNTIL(!runs);
    g_assert_cmpuint(shown(fixture)->n_runs, ==, 0);
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/compare/waits-until-shown", test_waits_until_shown, NULL);
    tsl_fixture_add("/compare/current", test_starts_from_the_result, NULL);
    tsl_fixture_add("/compare/shared-labels", test_keeps_shared_labels, NULL);
    tsl_fixture_add("/compare/priors/image", test_priors, "regions");
    tsl_fixture_add("/compare/priors/signal", test_priors, "switching");
    tsl_fixture_add("/compare/estimators", test_estimators_without_a_truth, NULL);
    tsl_fixture_add("/compare/together", test_runs_move_together, NULL);
    tsl_fixture_add("/compare/edit", test_edit_add_and_remove, NULL);
    tsl_fixture_add("/compare/refused", test_refused_run_is_explained, NULL);
    tsl_fixture_add("/compare/view", test_view, NULL);
    tsl_fixture_add("/compare/other-data", test_other_data_while_running, NULL);
    return g_test_run();
}
