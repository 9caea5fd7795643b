#include "formats/tsl-write.h"
#include "tsl-fixture.h"

static void test_runs_an_example(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_assert_nonnull(tsl_find_widget(fixture->window, "Two Pages"));
    tsl_fixture_open_example(fixture, "regions");
    tsl_fixture_run_to_the_end(fixture);
    g_assert_null(tsl_find_widget(fixture->window, "Two Pages"));
    g_assert_nonnull(tsl_find_widget(fixture->window, "Converged after * iterations"));
    g_assert_cmpfloat(tsl_scene_estimate(tsl_fixture_scene(fixture))->amari, <, 0.02);
}

static void test_opens_a_table(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(TslDataset) mixture = tsl_example_dataset(tsl_example_find("switching", NULL), NULL);
    g_autoptr(GFile) file = tsl_fixture_file(fixture, "<b>&.csv");
    const TslColumn columns[] = {
        {"<left>", TSL_ELEMENT_FLOAT, .values = mixture->data[0]->values},
        {"R&D", TSL_ELEMENT_FLOAT, .values = mixture->data[1]->values},
    };

    g_assert_true(tsl_write_csv(g_file_peek_path(file), columns, G_N_ELEMENTS(columns),
                                mixture->grid.width, NULL, NULL));
    tsl_fixture_drop_file(fixture, file);
    WAIT_UNTIL(tsl_find_widget(fixture->window, "2000 samples\n2 channels*"));
    WAIT_UNTIL(tsl_scene_estimate(tsl_fixture_scene(fixture))->step.stage == TSL_STAGE_MAIN);
    g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(fixture->window)), ==, "<b>&.csv");
    /* Auto shows what it chose. */
    g_assert_cmpint(gtk_spin_button_get_value_as_int(tsl_find_widget(fixture->window, "sources")),
                    ==, 2);
}

static void test_stops_steps_and_restarts(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");
    WAIT_UNTIL(tsl_scene_estimate(tsl_fixture_scene(fixture))->iteration > 0);
    tsl_fixture_activate(fixture, "run.toggle");
    g_assert_nonnull(tsl_find_widget(fixture->window, "Paused · *"));
    tsl_fixture_activate(fixture, "run.restart");
    WAIT_UNTIL(tsl_find_widget(fixture->window, "Paused · First guess: the principal axes"));
    tsl_fixture_activate(fixture, "run.step");
    WAIT_UNTIL(tsl_find_widget(fixture->window, "Paused · First guess: FastICA, step 1"));
    g_assert_cmpuint(tsl_fixture_scene(fixture)->snapshot->history->len, ==, 2);
}

static void test_settings_apply_live(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "regions");
    gtk_spin_button_set_value(tsl_find_widget(fixture->window, "classes"), 4);
    WAIT_UNTIL(tsl_scene_estimate(tsl_fixture_scene(fixture))->sources[2].n_classes == 4);

    gtk_range_set_value(tsl_find_widget(fixture->window, "alpha"), 0.5);
    WAIT_UNTIL(tsl_scene_estimate(tsl_fixture_scene(fixture))->sources[2].alpha == 2.5);

    gtk_check_button_set_active(GTK_CHECK_BUTTON(gtk_widget_get_parent(
                                    tsl_find_widget(fixture->window, "For each source"))),
                                TRUE);
    gtk_spin_button_set_value(tsl_find_widget(fixture->window, "classes"), 2);
    WAIT_UNTIL(tsl_scene_estimate(tsl_fixture_scene(fixture))->sources[0].n_classes == 2);
    g_assert_cmpuint(tsl_scene_estimate(tsl_fixture_scene(fixture))->sources[1].n_classes, ==, 4);

    gtk_drop_down_set_selected(tsl_find_widget(fixture->window, "prior"),
                               AFTER_AUTO + TSL_PRIOR_IGM);
    g_assert_null(tsl_find_widget(fixture->window, "alpha"));
    gtk_spin_button_set_value(tsl_find_widget(fixture->window, "sources"), 2);
    gtk_drop_down_set_selected(tsl_find_widget(fixture->window, "estimator"), TSL_ESTIMATOR_JMAP);
    WAIT_UNTIL(tsl_scene_result(tsl_fixture_scene(fixture))->settings.estimator ==
               TSL_ESTIMATOR_JMAP);
    g_assert_cmpuint(tsl_scene_estimate(tsl_fixture_scene(fixture))->n_sources, ==, 2);
    g_assert_cmpint(tsl_scene_result(tsl_fixture_scene(fixture))->settings.prior, ==,
                    TSL_PRIOR_IGM);
}

static void test_refused_setting_goes_back(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "regions");
    gtk_spin_button_set_value(tsl_find_widget(fixture->window, "sources"), TSL_MAX_SOURCES);
    WAIT_UNTIL(tsl_find_widget(fixture->window, "AdwToastWidget"));
    g_assert_cmpint(gtk_spin_button_get_value_as_int(tsl_find_widget(fixture->window, "sources")),
                    ==, 3);
    tsl_fixture_run_to_the_end(fixture);
    g_assert_cmpuint(tsl_scene_estimate(tsl_fixture_scene(fixture))->n_sources, ==, 3);
}

static void test_bad_file_keeps_what_was_open(TslFixture *fixture, gconstpointer contents)
{
    g_autoptr(GFile) file = tsl_fixture_file(fixture, "<bad> & worse");

    tsl_fixture_open_example(fixture, "switching");
    const TslDocument *document = tsl_window_get_document(fixture->window);
    g_assert_true(g_file_set_contents(g_file_peek_path(file), contents, -1, NULL));
    tsl_fixture_drop_file(fixture, file);
    WAIT_UNTIL(tsl_find_widget(fixture->window, "AdwToastWidget"));
    g_assert_nonnull(
        tsl_find_widget(tsl_find_widget(fixture->window, "AdwToastWidget"), "*<bad> & worse*"));
    g_assert_true(tsl_window_get_document(fixture->window) == document);
}

static void test_closing_ends_the_work(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = NULL;

    tsl_fixture_open_example(fixture, "shapes");
    g_set_weak_pointer(&document, tsl_window_get_document(fixture->window));
    WAIT_UNTIL(tsl_scene_estimate(tsl_fixture_scene(fixture))->iteration > 1);
    tsl_window_open_example(fixture->window, tsl_example_find("pages", NULL));

    gtk_window_destroy(GTK_WINDOW(g_steal_pointer(&fixture->window)));
    g_assert_null(document);
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/window/close", test_closing_ends_the_work, NULL);
    tsl_fixture_add("/window/example", test_runs_an_example, NULL);
    tsl_fixture_add("/window/table", test_opens_a_table, NULL);
    tsl_fixture_add("/window/transport", test_stops_steps_and_restarts, NULL);
    tsl_fixture_add("/window/settings", test_settings_apply_live, NULL);
    tsl_fixture_add("/window/refused-setting", test_refused_setting_goes_back, NULL);
    tsl_fixture_add("/window/damaged-file", test_bad_file_keeps_what_was_open,
                    "\x89PNG\r\n\x1a\nbroken");
    tsl_fixture_add("/window/unusable-data", test_bad_file_keeps_what_was_open,
                    "a,b\n1,1\n1,1\n1,1\n1,1\n");
    return g_test_run();
}
