#include "common/tsl-panel-view.h"
#include "tsl-fixture.h"

/* Whether the keys took the key. */
static bool press(const TslFixture *fixture, guint key)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(fixture->window));
    gboolean is_taken = FALSE;

    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);

        if (g_strcmp0(gtk_event_controller_get_name(GTK_EVENT_CONTROLLER(controller)), "keys") == 0)
            g_signal_emit_by_name(controller, "key-pressed", key, 0, 0, &is_taken);
    }
    return is_taken;
}

static void present(const TslFixture *fixture)
{
    g_assert_true(gtk_widget_activate_action(GTK_WIDGET(fixture->window), "win.present", NULL));
    g_assert_true(tsl_window_is_presenting(fixture->window));
}

static bool shows_settings(const TslFixture *fixture)
{
    return adw_flap_get_reveal_flap(
        tsl_find_widget(tsl_window_get_page(fixture->window, "separate"), "AdwFlap"));
}

static size_t iteration_of(const TslFixture *fixture)
{
    return tsl_scene_estimate(tsl_fixture_scene(fixture))->iteration;
}

static void test_enter_and_leave(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");
    g_assert_false(press(fixture, GDK_KEY_Escape));
    g_assert_false(press(fixture, GDK_KEY_Page_Down));
    g_assert_false(press(fixture, GDK_KEY_b));

    TslPanelView *view =
        tsl_find_widget(tsl_find_widget(fixture->window, "TslPictureArea"), "TslSceneView");
    present(fixture);
    WAIT_UNTIL(tsl_panel_view_get_magnification(view) > 1);
    g_assert_false(shows_settings(fixture));
    g_assert_null(tsl_find_widget(fixture->window, "AdwHeaderBar"));
    g_assert_null(tsl_find_widget(fixture->window, "grid"));

    g_assert_true(press(fixture, GDK_KEY_Escape));
    g_assert_false(tsl_window_is_presenting(fixture->window));
    WAIT_UNTIL(tsl_panel_view_get_magnification(view) == 1);
    g_assert_true(shows_settings(fixture));
    g_assert_nonnull(tsl_find_widget(fixture->window, "AdwHeaderBar"));
}

static void test_keys_step_the_run(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    present(fixture);
    g_assert_true(press(fixture, GDK_KEY_Page_Down));
    tsl_fixture_open_example(fixture, "switching");
    g_assert_false(shows_settings(fixture));
    tsl_fixture_run_to_the_end(fixture);

    const size_t last = iteration_of(fixture);
    press(fixture, GDK_KEY_Page_Up);
    press(fixture, GDK_KEY_Page_Up);
    WAIT_UNTIL(iteration_of(fixture) == last - 2);
    press(fixture, GDK_KEY_Page_Down);
    WAIT_UNTIL(iteration_of(fixture) == last - 1);
}

static void test_keys_step_the_lesson(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    const TslTutor *tutor = tsl_window_get_parts(fixture->window)->tutor;

    gtk_widget_activate_action(GTK_WIDGET(fixture->window), "lesson.open", "u", 0);

    const TslLessonStep *first = tsl_tutor_get_step(tutor);
    present(fixture);
    g_assert_nonnull(tsl_find_widget(fixture->window, first->texts[TSL_STEP_NOTICE]));
    g_assert_null(tsl_find_widget(fixture->window, first->texts[TSL_STEP_TEXT]));
    press(fixture, GDK_KEY_Page_Down);
    g_assert_null(tsl_find_widget(fixture->window, first->texts[TSL_STEP_TITLE]));
    g_assert_nonnull(
        tsl_find_widget(fixture->window, tsl_tutor_get_step(tutor)->texts[TSL_STEP_TITLE]));
    press(fixture, GDK_KEY_Page_Up);
    press(fixture, GDK_KEY_Page_Up);
    g_assert_true(tsl_tutor_get_step(tutor) == first);
    press(fixture, GDK_KEY_Escape);
    g_assert_nonnull(tsl_find_widget(fixture->window, first->texts[TSL_STEP_TEXT]));
}

static void test_key_starts_a_waiting_step(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    const TslTutor *tutor = tsl_window_get_parts(fixture->window)->tutor;

    present(fixture);
    gtk_widget_activate_action(GTK_WIDGET(fixture->window), "lesson.open", "u", 0);
    while (!tsl_tutor_get_step(tutor)->is_paused)
        press(fixture, GDK_KEY_Page_Down);

    const TslLessonStep *waiting = tsl_tutor_get_step(tutor);
    TslDocument *document = tsl_fixture_next_document(fixture, NULL);
    press(fixture, GDK_KEY_Page_Down);
    g_assert_true(tsl_tutor_get_step(tutor) == waiting);
    g_assert_cmpint(tsl_document_get_state(document), ==, TSL_RUN_PLAYING);
    press(fixture, GDK_KEY_Page_Down);
    g_assert_true(tsl_tutor_get_step(tutor) != waiting);
}

static void test_blanking(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    present(fixture);
    g_assert_true(press(fixture, GDK_KEY_period));
    g_assert_nonnull(tsl_find_widget(fixture->window, "blank"));
    g_assert_true(press(fixture, GDK_KEY_Escape));
    g_assert_null(tsl_find_widget(fixture->window, "blank"));
    g_assert_true(tsl_window_is_presenting(fixture->window));

    /* In a number, it is the decimal point. */
    tsl_fixture_show_page(fixture, "mixer");
    g_assert_true(gtk_widget_grab_focus(tsl_find_widget(fixture->window, "GtkText")));
    g_assert_false(press(fixture, GDK_KEY_period));
    g_assert_null(tsl_find_widget(fixture->window, "blank"));
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/presentation/enter-and-leave", test_enter_and_leave, NULL);
    tsl_fixture_add("/presentation/run", test_keys_step_the_run, NULL);
    tsl_fixture_add("/presentation/lesson", test_keys_step_the_lesson, NULL);
    tsl_fixture_add("/presentation/waiting-step", test_key_starts_a_waiting_step, NULL);
    tsl_fixture_add("/presentation/blanking", test_blanking, NULL);
    return g_test_run();
}
