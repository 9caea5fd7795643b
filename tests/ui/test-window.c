/* Drives the real window through its actions and controls. Waiting has no clock of its own: the
 * test runner's time limit ends a wait for something that never comes. */
#include <glib/gstdio.h>

#include "formats/tsl-write.h"
#include "tsl-window.h"

#define WAIT_UNTIL(condition) \
    while (!(condition))      \
    g_main_context_iteration(NULL, TRUE)

typedef struct {
    TslWindow *window;
    char *folder;
} Fixture;

static void set_up(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    fixture->folder = g_dir_make_tmp("teasel-XXXXXX", NULL);
    fixture->window = tsl_window_new(NULL);
    gtk_window_present(GTK_WINDOW(fixture->window));
}

static GFile *file_in(const Fixture *fixture, const char *name)
{
    return g_file_new_build_filename(fixture->folder, name, NULL);
}

static void tear_down(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GDir) folder = g_dir_open(fixture->folder, 0, NULL);

    if (fixture->window)
        gtk_window_destroy(GTK_WINDOW(fixture->window));
    for (const char *name = NULL; (name = g_dir_read_name(folder));) {
        g_autoptr(GFile) file = file_in(fixture, name);
        g_file_delete(file, NULL, NULL);
    }
    g_rmdir(fixture->folder);
    g_free(fixture->folder);
}

/* The first widget on screen whose name, or text if it is a label, matches `pattern`. */
static gpointer find(gpointer root, const char *pattern)
{
    if (!gtk_widget_get_visible(root) || !gtk_widget_get_child_visible(root))
        return NULL;
    if (g_pattern_match_simple(pattern, GTK_IS_LABEL(root) ? gtk_label_get_text(root)
                                                           : gtk_widget_get_name(root)))
        return root;
    for (GtkWidget *child = gtk_widget_get_first_child(root); child;
         child = gtk_widget_get_next_sibling(child)) {
        GtkWidget *found = find(child, pattern);
        if (found)
            return found;
    }
    return NULL;
}

static const TslScene *scene_of(const Fixture *fixture)
{
    return tsl_document_get_scene(tsl_window_get_document(fixture->window));
}

static void activate(const Fixture *fixture, const char *action)
{
    g_assert_true(
        gtk_widget_activate_action(find(fixture->window, "TslSeparatePage"), action, NULL));
}

static void open_example(const Fixture *fixture, const char *id)
{
    gtk_widget_activate_action(GTK_WIDGET(fixture->window), "win.open-example", "s", id);
    WAIT_UNTIL(tsl_window_get_document(fixture->window));
}

static void drop_file(const Fixture *fixture, GFile *file)
{
    g_autoptr(GListModel) controllers =
        gtk_widget_observe_controllers(find(fixture->window, "AdwToastOverlay"));
    g_autoptr(GObject) target = g_list_model_get_item(controllers, 0);
    g_auto(GValue) files = G_VALUE_INIT;
    gboolean is_accepted = FALSE;

    g_value_take_boxed(g_value_init(&files, GDK_TYPE_FILE_LIST),
                       gdk_file_list_new_from_array(&file, 1));
    g_signal_emit_by_name(target, "drop", &files, 0.0, 0.0, &is_accepted);
    g_assert_true(is_accepted);
}

static void run_to_the_end(const Fixture *fixture)
{
    tsl_document_set_pace(tsl_window_get_document(fixture->window), 0);
    WAIT_UNTIL(scene_of(fixture)->snapshot->state == TSL_RUN_FINISHED);
}

static void test_runs_an_example(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_assert_nonnull(find(fixture->window, "Two Pages"));
    open_example(fixture, "regions");
    run_to_the_end(fixture);
    g_assert_null(find(fixture->window, "Two Pages"));
    g_assert_nonnull(find(fixture->window, "Converged after * iterations"));
    g_assert_cmpfloat(tsl_scene_estimate(scene_of(fixture))->amari, <, 0.02);
}

static void test_opens_a_table(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(TslDataset) mixture = tsl_example_dataset(tsl_example_find("switching", NULL), NULL);
    g_autoptr(GFile) file = file_in(fixture, "<b>&.csv");
    const TslColumn columns[] = {
        {"<left>", TSL_ELEMENT_FLOAT, .values = mixture->data[0]->values},
        {"R&D", TSL_ELEMENT_FLOAT, .values = mixture->data[1]->values},
    };

    g_assert_true(tsl_write_csv(g_file_peek_path(file), columns, G_N_ELEMENTS(columns),
                                mixture->grid.width, NULL, NULL));
    drop_file(fixture, file);
    WAIT_UNTIL(find(fixture->window, "2000 samples\n2 channels*"));
    WAIT_UNTIL(tsl_scene_result(scene_of(fixture))->sources[0].labels);
    g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(fixture->window)), ==, "<b>&.csv");
    /* Auto shows what it chose. */
    g_assert_cmpint(gtk_spin_button_get_value_as_int(find(fixture->window, "sources")), ==, 2);
}

static void test_stops_steps_and_restarts(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    open_example(fixture, "switching");
    WAIT_UNTIL(tsl_scene_estimate(scene_of(fixture))->iteration > 0);
    activate(fixture, "run.toggle");
    g_assert_nonnull(find(fixture->window, "Stopped at iteration *"));
    activate(fixture, "run.restart");
    WAIT_UNTIL(find(fixture->window, "Stopped at iteration 0"));
    activate(fixture, "run.step");
    WAIT_UNTIL(find(fixture->window, "Stopped at iteration 1"));
    g_assert_cmpuint(scene_of(fixture)->snapshot->history->len, ==, 2);
}

static void test_settings_apply_live(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    open_example(fixture, "regions");
    gtk_spin_button_set_value(find(fixture->window, "classes"), 4);
    WAIT_UNTIL(tsl_scene_estimate(scene_of(fixture))->sources[2].n_classes == 4);

    gtk_range_set_value(find(fixture->window, "alpha"), 0.5);
    WAIT_UNTIL(tsl_scene_estimate(scene_of(fixture))->sources[2].alpha == 2.5);

    gtk_check_button_set_active(
        GTK_CHECK_BUTTON(gtk_widget_get_parent(find(fixture->window, "For each source"))), TRUE);
    gtk_spin_button_set_value(find(fixture->window, "classes"), 2);
    WAIT_UNTIL(tsl_scene_estimate(scene_of(fixture))->sources[0].n_classes == 2);
    g_assert_cmpuint(tsl_scene_estimate(scene_of(fixture))->sources[1].n_classes, ==, 4);

    gtk_drop_down_set_selected(find(fixture->window, "prior"), TSL_PRIOR_IGM);
    g_assert_null(find(fixture->window, "alpha"));
    gtk_spin_button_set_value(find(fixture->window, "sources"), 2);
    gtk_drop_down_set_selected(find(fixture->window, "estimator"), TSL_ESTIMATOR_JMAP);
    WAIT_UNTIL(tsl_scene_result(scene_of(fixture))->settings.estimator == TSL_ESTIMATOR_JMAP);
    g_assert_cmpuint(tsl_scene_estimate(scene_of(fixture))->n_sources, ==, 2);
    g_assert_cmpint(tsl_scene_result(scene_of(fixture))->settings.prior, ==, TSL_PRIOR_IGM);
}

static void test_refused_setting_goes_back(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    open_example(fixture, "regions");
    gtk_spin_button_set_value(find(fixture->window, "sources"), TSL_MAX_SOURCES);
    WAIT_UNTIL(find(fixture->window, "AdwToastWidget"));
    g_assert_cmpint(gtk_spin_button_get_value_as_int(find(fixture->window, "sources")), ==, 3);
    run_to_the_end(fixture);
    g_assert_cmpuint(tsl_scene_estimate(scene_of(fixture))->n_sources, ==, 3);
}

static void test_bad_file_keeps_what_was_open(Fixture *fixture, gconstpointer contents)
{
    g_autoptr(GFile) file = file_in(fixture, "<bad> & worse");

    open_example(fixture, "switching");
    const TslDocument *document = tsl_window_get_document(fixture->window);
    g_assert_true(g_file_set_contents(g_file_peek_path(file), contents, -1, NULL));
    drop_file(fixture, file);
    WAIT_UNTIL(find(fixture->window, "AdwToastWidget"));
    g_assert_nonnull(find(find(fixture->window, "AdwToastWidget"), "*<bad> & worse*"));
    g_assert_true(tsl_window_get_document(fixture->window) == document);
}

static void export_and_wait(const Fixture *fixture, const char *kind, const char *target)
{
    g_autoptr(GFile) file = file_in(fixture, target);

    tsl_window_export(fixture->window, tsl_export_find(kind), file);
    WAIT_UNTIL(!find(fixture->window, "TslActivity"));
}

static int width_of_png(const Fixture *fixture, const char *name)
{
    g_autoptr(GFile) file = file_in(fixture, name);
    g_autoptr(GdkTexture) picture = gdk_texture_new_from_file(file, NULL);

    return picture ? gdk_texture_get_width(picture) : 0;
}

static void test_exports_images(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    open_example(fixture, "regions");
    run_to_the_end(fixture);
    export_and_wait(fixture, "source", ".");
    export_and_wait(fixture, "labels", ".");
    export_and_wait(fixture, "view", "whole.png");
    g_assert_cmpint(width_of_png(fixture, "Regions-source-1.png"), ==, 160);
    g_assert_cmpint(width_of_png(fixture, "Regions-labels-3.png"), ==, 160);
    g_assert_cmpint(width_of_png(fixture, "whole.png"), >, 2000);

    export_and_wait(fixture, "view", "nowhere/lost.png");
    g_assert_nonnull(find(fixture->window, "*lost.png*"));
}

static AdwMessageDialog *find_dialog(void)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();

    for (const GList *item = windows; item; item = item->next)
        if (ADW_IS_MESSAGE_DIALOG(item->data))
            return item->data;
    return NULL;
}

static void test_export_asks_before_replacing(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    const char *name = "Switching-Signals-labels-2.png";
    g_autoptr(GFile) file = file_in(fixture, name);

    open_example(fixture, "switching");
    run_to_the_end(fixture);
    g_assert_true(g_file_set_contents(g_file_peek_path(file), "mine", -1, NULL));
    export_and_wait(fixture, "labels", ".");
    g_assert_cmpint(width_of_png(fixture, name), ==, 0);

    adw_message_dialog_response(find_dialog(), "replace");
    gtk_window_destroy(GTK_WINDOW(find_dialog()));
    WAIT_UNTIL(find(fixture->window, "Exported 3 files*"));
    g_assert_cmpint(width_of_png(fixture, name), >, 1000);
}

static void test_closing_ends_the_work(Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = NULL;

    open_example(fixture, "shapes");
    g_set_weak_pointer(&document, tsl_window_get_document(fixture->window));
    WAIT_UNTIL(tsl_scene_estimate(scene_of(fixture))->iteration > 1);
    tsl_window_open_example(fixture->window, tsl_example_find("pages", NULL));

    gtk_window_destroy(GTK_WINDOW(g_steal_pointer(&fixture->window)));
    g_assert_null(document);
}

static void skip(void)
{
    g_test_skip("There is no display");
}

static void add(const char *path, void (*test)(Fixture *, gconstpointer), const char *data)
{
    if (gdk_display_get_default())
        g_test_add(path, Fixture, data, set_up, test, tear_down);
    else
        g_test_add_func(path, skip);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    if (gtk_init_check())
        adw_init();
    add("/window/close", test_closing_ends_the_work, NULL);
    add("/window/example", test_runs_an_example, NULL);
    add("/window/table", test_opens_a_table, NULL);
    add("/window/transport", test_stops_steps_and_restarts, NULL);
    add("/window/settings", test_settings_apply_live, NULL);
    add("/window/refused-setting", test_refused_setting_goes_back, NULL);
    add("/window/damaged-file", test_bad_file_keeps_what_was_open, "\x89PNG\r\n\x1a\nbroken");
    add("/window/unusable-data", test_bad_file_keeps_what_was_open, "a,b\n1,1\n1,1\n1,1\n1,1\n");
    add("/window/export", test_exports_images, NULL);
    add("/window/export-replace", test_export_asks_before_replacing, NULL);
    return g_test_run();
}
