/* The About and Keyboard Shortcuts windows. */
#include "desktop/tsl-help.h"
#include "tsl-fixture.h"

static void test_about(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_help_show_about(GTK_WINDOW(fixture->window));
    g_assert_nonnull(tsl_find_widget(tsl_find_window(ADW_TYPE_ABOUT_WINDOW), TSL_VERSION));
}

static void test_shortcuts(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_help_show_shortcuts(GTK_WINDOW(fixture->window));
    g_assert_nonnull(tsl_find_widget(tsl_find_window(GTK_TYPE_SHORTCUTS_WINDOW), "Open files"));
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/help/about", test_about, NULL);
    tsl_fixture_add("/help/shortcuts", test_shortcuts, NULL);
    return g_test_run();
}
