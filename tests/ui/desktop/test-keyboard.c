/* Tab reaches every control of every page, and comes round again. */
#include "input/tsl-data-panel.h"
#include "tsl-fixture.h"

#define MOST_STOPS 1000

/* Arrow keys, not Tab, move within a group of radio buttons. */
static bool is_other_radio(GtkWidget *widget)
{
    return GTK_IS_CHECK_BUTTON(widget) && !gtk_check_button_get_active(GTK_CHECK_BUTTON(widget)) &&
           g_str_equal(gtk_widget_get_css_name(gtk_widget_get_first_child(widget)), "radio");
}

static bool is_control(GtkWidget *widget)
{
    return (GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_EDITABLE(widget) ||
            GTK_IS_SCALE(widget) || GTK_IS_SWITCH(widget) || GTK_IS_EXPANDER(widget) ||
            (g_str_equal(gtk_widget_get_css_name(widget), "panel-view") &&
             !g_str_equal(gtk_widget_get_name(widget), "stages") &&
             !gtk_widget_get_ancestor(widget, GTK_TYPE_BUTTON))) &&
           !is_other_radio(widget);
}

static void report_unreached(GtkWidget *widget, GHashTable *reached)
{
    if (!gtk_widget_get_mapped(widget) || !gtk_widget_is_sensitive(widget) ||
        GTK_IS_WINDOW_CONTROLS(widget))
        return;
    if (is_control(widget) && !g_hash_table_contains(reached, widget)) {
        g_autoptr(GString) place = g_string_new(NULL);

        for (GtkWidget *outer = widget; outer; outer = gtk_widget_get_parent(outer))
            g_string_append_printf(place, " %s", gtk_widget_get_name(outer));
        g_test_message("Tab does not reach:%s", place->str);
        g_test_fail();
    }
    if (GTK_IS_EDITABLE(widget))
        return;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        report_unreached(child, reached);
}

static void on_painted(GdkFrameClock *clock G_GNUC_UNUSED, bool *is_painted)
{
    *is_painted = true;
}

/* The order of Tab follows the layout. */
static void wait_for_layout(GtkWidget *window)
{
    bool is_painted = false;

    WAIT_UNTIL(gtk_widget_get_mapped(window));

    GdkFrameClock *clock = gtk_widget_get_frame_clock(window);
    const gulong handler =
        g_signal_connect(clock, "after-paint", G_CALLBACK(on_painted), &is_painted);
    gtk_widget_queue_draw(window);
    WAIT_UNTIL(is_painted);
    g_signal_handler_disconnect(clock, handler);
}

static void check_window(GtkWidget *window)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    size_t n_stops = 0;

    wait_for_layout(window);
    gtk_root_set_focus(GTK_ROOT(window), NULL);
    g_signal_emit_by_name(window, "move-focus", GTK_DIR_TAB_FORWARD);

    const GtkWidget *first = gtk_root_get_focus(GTK_ROOT(window));
    g_assert_nonnull(first);
    do {
        for (GtkWidget *widget = gtk_root_get_focus(GTK_ROOT(window)); widget;
             widget = gtk_widget_get_parent(widget))
            g_hash_table_add(reached, widget);
        g_signal_emit_by_name(window, "move-focus", GTK_DIR_TAB_FORWARD);
        g_assert_cmpuint(++n_stops, <, MOST_STOPS);
    } while (gtk_root_get_focus(GTK_ROOT(window)) != first);
    report_unreached(window, reached);
}

static void test_page(TslFixture *fixture, gconstpointer page)
{
    tsl_fixture_open_example(fixture, "switching");
    tsl_fixture_run_to_the_end(fixture);
    tsl_fixture_show_page(fixture, page);
    check_window(GTK_WIDGET(fixture->window));
}

static void test_sources_begin_outside_names(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");
    tsl_fixture_show_page(fixture, "review");

    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(fixture->window));
    g_assert_true(gtk_widget_is_ancestor(focus, tsl_window_get_page(fixture->window, "review")));
    g_assert_false(GTK_IS_EDITABLE(focus));
}

static void test_data_panel(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) file =
        tsl_fixture_write_table(fixture, "leads.csv", (const char *[]){"a", "b", "c", "d"});

    tsl_fixture_open_file(fixture, file);
    gtk_widget_activate_action(GTK_WIDGET(fixture->window), "win.data", NULL);
    check_window(tsl_find_window(TSL_TYPE_DATA_PANEL));
}

int main(int argc, char **argv)
{
    static const char *const pages[] = {"gallery",  "mixer",   "priors",
                                        "separate", "compare", "review"};

    tsl_fixture_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autofree char *path = g_strconcat("/keyboard/", pages[i], NULL);

        tsl_fixture_add(path, test_page, pages[i]);
    }
    tsl_fixture_add("/keyboard/sources-begin-outside-names", test_sources_begin_outside_names,
                    NULL);
    tsl_fixture_add("/keyboard/data", test_data_panel, NULL);
    return g_test_run();
}
