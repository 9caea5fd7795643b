/* The list of recent files. */
#include "shell/tsl-recent.h"
#include "tsl-fixture.h"

static const char *const names[] = {"a", "b", "c", "d"};

static void attach(const TslFixture *fixture)
{
    g_autoptr(GSettings) settings = g_settings_new(TSL_APP_ID);

    g_settings_reset(settings, "recent-files");
    tsl_recent_attach(fixture->window, settings);
}

static GMenuModel *menu_of(TslWindow *window)
{
    return G_MENU_MODEL(tsl_window_get_parts(window)->recent_menu);
}

/* The last item is the section that clears the list. */
static int count_entries(TslWindow *window)
{
    return g_menu_model_get_n_items(menu_of(window)) - 1;
}

static void assert_label(TslWindow *window, int index, const char *pattern)
{
    g_autofree char *label = NULL;

    g_assert_true(g_menu_model_get_item_attribute(menu_of(window), index, "label", "s", &label));
    g_assert_true(g_pattern_match_simple(pattern, label));
}

static void open_instead(const TslFixture *fixture, int index)
{
    TslDocument *earlier = tsl_window_get_document(fixture->window);
    g_autoptr(GVariant) entry =
        g_menu_model_get_item_attribute_value(menu_of(fixture->window), index, "target", NULL);

    gtk_widget_activate_action_variant(GTK_WIDGET(fixture->window), "recent.open", entry);
    tsl_fixture_next_document(fixture, earlier);
}

static void test_reopens(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) table = tsl_fixture_write_table(fixture, "my_leads.csv", names);
    g_autofree char *project = g_build_filename(fixture->folder, "work.teasel", NULL);

    attach(fixture);
    tsl_fixture_open_example(fixture, "switching");
    g_assert_cmpint(count_entries(fixture->window), ==, 0);

    tsl_fixture_open_file(fixture, table);
    tsl_fixture_run_to_the_end(fixture);
    tsl_project_saver_save_as(tsl_window_get_parts(fixture->window)->saver, project);
    WAIT_UNTIL(count_entries(fixture->window) == 2);
    assert_label(fixture->window, 0, "work.teasel, in teasel-*");

    open_instead(fixture, 1);
    g_assert_cmpint(count_entries(fixture->window), ==, 2);
    assert_label(fixture->window, 0, "my__leads.csv, in *");

    gtk_widget_activate_action(GTK_WIDGET(fixture->window), "recent.clear", NULL);
    WAIT_UNTIL(count_entries(fixture->window) == 0);
}

static void test_keeps_files_together(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GListStore) files = g_list_store_new(G_TYPE_FILE);
    g_autoptr(GFile) left = tsl_fixture_write_table(fixture, "left.csv", names);
    g_autoptr(GFile) right = tsl_fixture_write_table(fixture, "right.csv", names);

    attach(fixture);
    g_list_store_splice(files, 0, 0, (gpointer[]){left, right}, 2);
    tsl_window_open_files(fixture->window, G_LIST_MODEL(files));
    tsl_fixture_next_document(fixture, NULL);

    /* A later window finds the list. */
    g_autoptr(GSettings) settings = g_settings_new(TSL_APP_ID);
    gtk_window_destroy(GTK_WINDOW(fixture->window));
    fixture->window = tsl_window_new(NULL);
    tsl_recent_attach(fixture->window, settings);
    assert_label(fixture->window, 0, "left.csv and 1 other file, in *");
    open_instead(fixture, 0);
    g_assert_cmpuint(
        tsl_document_get_inputs(tsl_window_get_document(fixture->window))->whole->n_data, ==, 8);
}

static void test_respects_privacy(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) table = tsl_fixture_write_table(fixture, "leads.csv", names);

    attach(fixture);
    g_object_set(gtk_settings_get_default(), "gtk-recent-files-enabled", FALSE, NULL);
    tsl_fixture_open_file(fixture, table);
    gtk_settings_reset_property(gtk_settings_get_default(), "gtk-recent-files-enabled");
    g_assert_cmpint(count_entries(fixture->window), ==, 0);
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/recent/reopen", test_reopens, NULL);
    tsl_fixture_add("/recent/together", test_keeps_files_together, NULL);
    tsl_fixture_add("/recent/privacy", test_respects_privacy, NULL);
    return g_test_run();
}
