#include "tsl-fixture.h"
#include "tsl-mock-pulse.h"

static GtkWidget *listen_to_channel(const TslFixture *fixture, bool has_server)
{
    tsl_mock_pulse()->has_server = has_server;
    tsl_mock_pulse()->n_samples = 0;
    tsl_fixture_open_example(fixture, "trio");

    GtkWidget *button = tsl_find_widget(fixture->window, "TslListenButton");
    gtk_widget_activate_action(button, "listen.channel", "u", 1);
    return button;
}

static bool offers_stop(GtkWidget *button)
{
    return gtk_widget_get_visible(gtk_widget_get_first_child(button));
}

static void test_plays_all(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    GtkWidget *button = listen_to_channel(fixture, true);

    WAIT_UNTIL(!offers_stop(button));
    g_assert_cmpuint(tsl_mock_pulse()->n_samples, ==,
                     tsl_scene_dataset(tsl_fixture_scene(fixture))->grid.width);
    g_assert_cmpfloat_with_epsilon((double)tsl_mock_pulse()->peak, 0.6, 1e-4);
}

static void test_stops_after_one_block(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslMockPulse *mock = tsl_mock_pulse();

    mock->is_held = true;
    GtkWidget *button = listen_to_channel(fixture, true);
    WAIT_UNTIL(mock->n_samples > 0);
    const size_t n_sent = mock->n_samples;

    g_assert_true(offers_stop(button));
    gtk_widget_activate_action(button, "listen.stop", NULL);
    g_assert_false(offers_stop(button));
    mock->is_held = false;
    WAIT_UNTIL(mock->n_open == 0);
    g_assert_cmpuint(mock->n_samples, ==, n_sent);
}

static void test_no_server(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    GtkWidget *button = listen_to_channel(fixture, false);

    WAIT_UNTIL(tsl_find_widget(fixture->window, "*no sound server*"));
    g_assert_false(offers_stop(button));
}

static void test_needs_an_audio_rate(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");
    g_assert_null(tsl_find_widget(fixture->window, "TslListenButton"));
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/listen/whole", test_plays_all, NULL);
    tsl_fixture_add("/listen/stop", test_stops_after_one_block, NULL);
    tsl_fixture_add("/listen/no-server", test_no_server, NULL);
    tsl_fixture_add("/listen/slow-signal", test_needs_an_audio_rate, NULL);
    return g_test_run();
}
