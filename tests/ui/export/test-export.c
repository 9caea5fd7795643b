#include <string.h>

#include "common/tsl-panel-view.h"
#include "export/tsl-figure-dialog.h"
#include "tsl-fixture.h"

static TslExportMenu *menu_of(const TslFixture *fixture)
{
    return tsl_window_get_parts(fixture->window)->export_menu;
}

static void open_finished(const TslFixture *fixture, const char *id)
{
    tsl_fixture_open_example(fixture, id);
    tsl_fixture_run_to_the_end(fixture);
}

static TslPanelView *find_view(const TslFixture *fixture, const char *parent)
{
    GtkWidget *view = tsl_find_widget(tsl_find_widget(fixture->window, parent), "TslSceneView");

    WAIT_UNTIL(gtk_widget_get_width(view) > 0);
    return TSL_PANEL_VIEW(view);
}

static TslFigureDialog *open_dialog(const TslFixture *fixture, const char *action)
{
    g_assert_true(gtk_widget_activate_action(GTK_WIDGET(fixture->window), action, NULL));
    return tsl_find_window(TSL_TYPE_FIGURE_DIALOG);
}

/* Without a row, the dialog's figure. */
static void export_and_wait(const TslFixture *fixture, const char *row, const char *target)
{
    g_autoptr(GFile) file = tsl_fixture_file(fixture, target);

    if (row)
        tsl_export_menu_write_row(menu_of(fixture), tsl_export_find(row), g_file_peek_path(file));
    else
        tsl_export_menu_write_dialog(menu_of(fixture), g_file_peek_path(file));
    WAIT_UNTIL(!tsl_find_widget(fixture->window, "TslActivity"));
}

static int width_of_png(const TslFixture *fixture, const char *name)
{
    g_autoptr(GFile) file = tsl_fixture_file(fixture, name);
    g_autoptr(GdkTexture) picture = gdk_texture_new_from_file(file, NULL);

    return picture ? gdk_texture_get_width(picture) : 0;
}

static char *read_text(const TslFixture *fixture, const char *name)
{
    g_autoptr(GFile) file = tsl_fixture_file(fixture, name);
    char *text = NULL;

    g_assert_true(g_file_load_contents(file, NULL, &text, NULL, NULL, NULL));
    return text;
}

static void test_exports_each_source(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    open_finished(fixture, "regions");
    export_and_wait(fixture, "source", ".");
    export_and_wait(fixture, "labels", ".");
    g_assert_cmpint(width_of_png(fixture, "Regions-source-1.png"), ==, 160);
    g_assert_cmpint(width_of_png(fixture, "Regions-labels-3.png"), ==, 160);
}

static void test_asks_before_replacing(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    const char *name = "Switching-Signals-labels-2.png";
    g_autoptr(GFile) file = tsl_fixture_file(fixture, name);

    open_finished(fixture, "switching");
    g_assert_true(g_file_set_contents(g_file_peek_path(file), "mine", -1, NULL));
    export_and_wait(fixture, "labels", ".");
    g_assert_cmpint(width_of_png(fixture, name), ==, 0);

    tsl_answer("Replace Files?", "replace");
    WAIT_UNTIL(tsl_find_widget(fixture->window, "Exported 3 files*"));
    g_assert_cmpint(width_of_png(fixture, name), >, 1000);
}

static void test_sheet_follows_the_dialog(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    open_finished(fixture, "regions");

    TslFigureDialog *dialog = open_dialog(fixture, "export.view");
    g_assert_false(tsl_figure_dialog_get_figure(dialog)->theme.dark);
    gtk_spin_button_set_value(tsl_find_widget(dialog, "pixels"), 1234);
    export_and_wait(fixture, NULL, "whole");
    g_assert_cmpint(width_of_png(fixture, "whole.png"), ==, 1234);
    g_assert_null(tsl_find_window(TSL_TYPE_FIGURE_DIALOG));

    open_dialog(fixture, "export.view");
    gtk_widget_activate_action(GTK_WIDGET(dialog), "figure.tick-all", "b", FALSE);
    g_assert_nonnull(tsl_find_widget(dialog, "Tick at least one panel."));
    gtk_check_button_set_active(
        GTK_CHECK_BUTTON(gtk_widget_get_parent(tsl_find_widget(dialog, "Objective"))), TRUE);
    gtk_check_button_set_active(tsl_find_widget(dialog, "letters"), TRUE);
    gtk_drop_down_set_selected(tsl_find_widget(dialog, "format"), TSL_FIGURE_SVG);
    export_and_wait(fixture, NULL, "one.svg");

    g_autofree char *svg = read_text(fixture, "one.svg");
    g_assert_nonnull(strstr(svg, ">(a) Objective<"));
    g_assert_null(strstr(svg, "Mixing Matrix"));

    /* The choices stay, and go into the project. */
    g_autoptr(TslProject) project =
        tsl_document_to_project(tsl_window_get_document(fixture->window));
    g_assert_nonnull(strstr(project->looks, "\"objective\""));
    open_dialog(fixture, "export.view");
    g_assert_cmpstr(tsl_figure_dialog_get_choices(dialog)->panels, ==, "objective");
    g_assert_true(tsl_figure_dialog_get_choices(dialog)->has_letters);
    export_and_wait(fixture, NULL, "nowhere/lost.svg");
    g_assert_nonnull(tsl_find_widget(fixture->window, "*lost.svg*"));
}

static void test_focused_panel(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(fixture->window));

    open_finished(fixture, "switching");
    gdk_clipboard_set_text(clipboard, "earlier");

    GtkWidget *view = GTK_WIDGET(find_view(fixture, "TslPlotPane"));
    g_assert_true(gtk_widget_activate_action(view, "panel.copy", NULL));
    WAIT_UNTIL(tsl_find_widget(fixture->window, "Copied*"));
    g_assert_true(
        gdk_content_formats_contain_gtype(gdk_clipboard_get_formats(clipboard), GDK_TYPE_TEXTURE));

    g_assert_true(gtk_widget_grab_focus(view));
    g_assert_cmpstr(
        tsl_figure_dialog_get_figure(open_dialog(fixture, "export.panel"))->sheet->title, ==,
        "Mixing Matrix A");
}

static void test_animation(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    open_finished(fixture, "switching");

    TslFigureDialog *dialog = open_dialog(fixture, "export.animation");
    gtk_spin_button_set_value(tsl_find_widget(dialog, "n_frames"), 3);
    export_and_wait(fixture, NULL, "run.gif");

    g_autofree char *gif = read_text(fixture, "run.gif");
    g_assert_true(g_str_has_prefix(gif, "GIF89a"));

    open_dialog(fixture, "export.animation");
    gtk_drop_down_set_selected(tsl_find_widget(dialog, "format"), TSL_FIGURE_FRAMES);
    gtk_spin_button_set_value(tsl_find_widget(dialog, "n_frames"), 2);
    export_and_wait(fixture, NULL, ".");
    g_assert_cmpint(width_of_png(fixture, "Switching-Signals-frame-0002.png"), >, 1000);
    g_assert_cmpint(width_of_png(fixture, "Switching-Signals-frame-0003.png"), ==, 0);
}

static void test_other_page(TslFixture *fixture, gconstpointer page)
{
    tsl_fixture_show_page(fixture, page);
    WAIT_UNTIL(open_dialog(fixture, "export.view"));
    export_and_wait(fixture, NULL, "page.png");
    g_assert_cmpint(width_of_png(fixture, "page.png"), >, 1000);
}

static void test_presenting_magnifies(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    open_finished(fixture, "regions");

    TslPanelView *view = find_view(fixture, "TslPictureArea");
    gtk_widget_add_css_class(GTK_WIDGET(fixture->window), "presenting");
    g_assert_true(tsl_panel_view_to_area(view, 300, 0).x == 200 ||
                  tsl_panel_view_to_area(view, 300, 0).x == 240); /* on a small screen */
    gtk_widget_remove_css_class(GTK_WIDGET(fixture->window), "presenting");
    g_assert_cmpfloat(tsl_panel_view_to_area(view, 300, 0).x, ==, 300);
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/export/each-source", test_exports_each_source, NULL);
    tsl_fixture_add("/export/replace", test_asks_before_replacing, NULL);
    tsl_fixture_add("/export/sheet", test_sheet_follows_the_dialog, NULL);
    tsl_fixture_add("/export/panel", test_focused_panel, NULL);
    tsl_fixture_add("/export/animation", test_animation, NULL);
    tsl_fixture_add("/export/priors", test_other_page, "priors");
    tsl_fixture_add("/export/mixer", test_other_page, "mixer");
    tsl_fixture_add("/export/presenting", test_presenting_magnifies, NULL);
    return g_test_run();
}
