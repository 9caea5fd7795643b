#include "tsl-fixture.h"

#include <glib/gstdio.h>

#include "formats/tsl-write.h"

void tsl_fixture_set_up(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    fixture->folder = g_dir_make_tmp("teasel-XXXXXX", NULL);
    fixture->window = tsl_window_new(NULL);
    gtk_window_present(GTK_WINDOW(fixture->window));
}

GFile *tsl_fixture_file(const TslFixture *fixture, const char *name)
{
    return g_file_new_build_filename(fixture->folder, name, NULL);
}

static void remove_tree(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        remove_tree(inner);
    }
    g_remove(path);
}

void tsl_fixture_tear_down(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    if (fixture->window)
        gtk_window_destroy(GTK_WINDOW(fixture->window));
    remove_tree(fixture->folder);
    g_free(fixture->folder);
}

gpointer tsl_find_widget(gpointer root, const char *pattern)
{
    if (!gtk_widget_get_visible(root) || !gtk_widget_get_child_visible(root))
        return NULL;
    if (g_pattern_match_simple(pattern, GTK_IS_LABEL(root) ? gtk_label_get_text(root)
                                                           : gtk_widget_get_name(root)))
        return root;
    for (GtkWidget *child = gtk_widget_get_first_child(root); child;
         child = gtk_widget_get_next_sibling(child)) {
        GtkWidget *found = tsl_find_widget(child, pattern);
        if (found)
            return found;
    }
    return NULL;
}

GObject *tsl_find_controller(gpointer widget, GType type)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);

    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (G_OBJECT_TYPE(controller) == type)
            return controller;
    }
    g_assert_not_reached();
}

gpointer tsl_find_window(GType type)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();

    for (const GList *item = windows; item; item = item->next)
        if (G_OBJECT_TYPE(item->data) == type && gtk_widget_get_visible(item->data))
            return item->data;
    return NULL;
}

void tsl_answer(const char *heading, const char *response)
{
    WAIT_UNTIL(tsl_find_window(ADW_TYPE_MESSAGE_DIALOG));

    g_autoptr(AdwMessageDialog) dialog = g_object_ref(tsl_find_window(ADW_TYPE_MESSAGE_DIALOG));
    g_assert_cmpstr(adw_message_dialog_get_heading(dialog), ==, heading);
    adw_message_dialog_response(dialog, response);
    gtk_window_destroy(GTK_WINDOW(dialog));
}

GFile *tsl_fixture_write_table(const TslFixture *fixture, const char *name,
                               const char *const *channels)
{
    g_autoptr(TslDataset) mixture = tsl_example_dataset(tsl_example_find("switching", NULL), NULL);
    g_autofree TslColumn *columns = g_new(TslColumn, mixture->n_data);
    GFile *file = tsl_fixture_file(fixture, name);

    for (size_t i = 0; i < mixture->n_data; i++)
        columns[i] =
            (TslColumn){channels[i], TSL_ELEMENT_FLOAT, .values = mixture->data[i]->values};
    g_assert_true(tsl_write_csv(g_file_peek_path(file), columns, mixture->n_data,
                                mixture->grid.width, NULL, NULL));
    return file;
}

TslDocument *tsl_fixture_next_document(const TslFixture *fixture, TslDocument *earlier)
{
    WAIT_UNTIL(tsl_window_get_document(fixture->window) != earlier);
    return tsl_window_get_document(fixture->window);
}

TslDocument *tsl_fixture_open_file(const TslFixture *fixture, GFile *file)
{
    TslDocument *earlier = tsl_window_get_document(fixture->window);

    tsl_fixture_drop_file(fixture, file);
    return tsl_fixture_next_document(fixture, earlier);
}

void tsl_fixture_show_page(const TslFixture *fixture, const char *name)
{
    g_assert_true(gtk_widget_activate_action(GTK_WIDGET(fixture->window), "win.page", "s", name));
}

const TslScene *tsl_fixture_scene(const TslFixture *fixture)
{
    return tsl_document_get_scene(tsl_window_get_document(fixture->window));
}

void tsl_fixture_activate(const TslFixture *fixture, const char *action)
{
    g_assert_true(gtk_widget_activate_action(tsl_find_widget(fixture->window, "TslSeparatePage"),
                                             action, NULL));
}

void tsl_fixture_open_example(const TslFixture *fixture, const char *id)
{
    gtk_widget_activate_action(GTK_WIDGET(fixture->window), "win.open-example", "s", id);
    WAIT_UNTIL(tsl_window_get_document(fixture->window));
}

void tsl_fixture_drop_file(const TslFixture *fixture, GFile *file)
{
    g_autoptr(GListModel) controllers =
        gtk_widget_observe_controllers(tsl_find_widget(fixture->window, "AdwToastOverlay"));
    g_autoptr(GObject) target = g_list_model_get_item(controllers, 0);
    g_auto(GValue) files = G_VALUE_INIT;
    gboolean is_accepted = FALSE;

    g_value_take_boxed(g_value_init(&files, GDK_TYPE_FILE_LIST),
                       gdk_file_list_new_from_array(&file, 1));
    g_signal_emit_by_name(target, "drop", &files, 0.0, 0.0, &is_accepted);
    g_assert_true(is_accepted);
}

void tsl_fixture_run_to_the_end(const TslFixture *fixture)
{
    tsl_document_set_pace(tsl_window_get_document(fixture->window), 0);
    WAIT_UNTIL(tsl_fixture_scene(fixture)->snapshot->state == TSL_RUN_FINISHED);
}

void tsl_fixture_add(const char *path, void (*test)(TslFixture *, gconstpointer), const char *data)
{
    g_test_add(path, TslFixture, data, tsl_fixture_set_up, test, tsl_fixture_tear_down);
}

void tsl_fixture_init(int *argc, char ***argv)
{
    g_test_init(argc, argv, NULL);
    adw_init();
}
