/* The timeline, stepping by parts, and a sampler's draws, through their controls. */
#include "tsl-fixture.h"

static const TslSnapshot *shown(const TslFixture *fixture)
{
    return tsl_fixture_scene(fixture)->snapshot;
}

static void drag_to(const TslFixture *fixture, size_t iteration)
{
    gboolean was_handled = FALSE;

    g_signal_emit_by_name(tsl_find_widget(fixture->window, "timeline"), "change-value",
                          GTK_SCROLL_JUMP, (double)iteration, &was_handled);
    WAIT_UNTIL(shown(fixture)->result->estimate->iteration == iteration);
}

static void change_and_finish(const TslFixture *fixture, TslSettingId id, double value)
{
    TslDocument *document = tsl_window_get_document(fixture->window);

    tsl_document_set_setting(document, id, TSL_ALL_SOURCES, value);
    WAIT_UNTIL(tsl_settings_get(&shown(fixture)->requested, id, 0) == value);
    WAIT_UNTIL(shown(fixture)->state == TSL_RUN_FINISHED);
}

static void test_rewinding(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");
    tsl_fixture_run_to_the_end(fixture);
    TslDocument *document = tsl_window_get_document(fixture->window);
    const size_t first_end = shown(fixture)->last_iteration;
    const TslSettings first = *tsl_document_get_settings(document);

    change_and_finish(fixture, TSL_SETTING_PRIOR, TSL_PRIOR_IGM);
    const size_t second_end = shown(fixture)->last_iteration;
    g_assert_cmpuint(second_end, >, first_end);

    drag_to(fixture, first_end - 1);
    g_assert_cmpint(tsl_document_get_settings(document)->prior, ==, first.prior);
    g_assert_cmpuint(shown(fixture)->history->len, ==, first_end);
    g_assert_cmpuint(shown(fixture)->last_iteration, ==, second_end);
    g_assert_nonnull(
        tsl_find_widget(fixture->window, "Paused · EM with forward-backward, iteration *"));

    tsl_fixture_activate(fixture, "run.back");
    WAIT_UNTIL(shown(fixture)->result->estimate->iteration == first_end - 2);
    tsl_document_set_setting(document, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, 2);
    WAIT_UNTIL(shown(fixture)->requested.n_classes[0] == 2);
    g_assert_cmpuint(shown(fixture)->last_iteration, ==, first_end - 2);
    g_assert_cmpint(shown(fixture)->requested.prior, ==, first.prior);
}

static void test_parts(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    static const char *const meanings[] = {"The classes, the noise and A’s free columns*",
                                           "Each label is weighed*", "Each class pulls*"};

    tsl_fixture_open_example(fixture, "switching");
    tsl_fixture_run_to_the_end(fixture);
    tsl_fixture_activate(fixture, "run.back");
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        g_assert_null(tsl_find_widget(fixture->window, meanings[i]));
        tsl_fixture_activate(fixture, "run.step-part");
        WAIT_UNTIL(tsl_find_widget(fixture->window, meanings[i]));
    }
    g_assert_cmpint(shown(fixture)->state, ==, TSL_RUN_FINISHED);
}

static void test_draws(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");
    tsl_fixture_run_to_the_end(fixture);
    g_assert_null(tsl_find_widget(fixture->window, "draws"));
    change_and_finish(fixture, TSL_SETTING_ESTIMATOR, TSL_ESTIMATOR_GIBBS);

    g_autoptr(TslResult) mean = tsl_result_ref(shown(fixture)->result);
    gtk_drop_down_set_selected(tsl_find_widget(fixture->window, "draws"), 1);
    WAIT_UNTIL(shown(fixture)->result != mean);
    g_assert_cmpuint(shown(fixture)->result->estimate->iteration, ==, mean->estimate->iteration);
    g_assert_cmpfloat(shown(fixture)->result->sources[0].sdr, <, mean->sources[0].sdr - 1);
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/run-bar/rewinding", test_rewinding, NULL);
    tsl_fixture_add("/run-bar/parts", test_parts, NULL);
    tsl_fixture_add("/run-bar/draws", test_draws, NULL);
    return g_test_run();
}
