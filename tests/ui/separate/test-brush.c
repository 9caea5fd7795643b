/* Painting labels, and what is made of the classes. */
#include "plot/scene/tsl-names.h"
#include "settings/tsl-painting.h"
#include "settings/tsl-presets.h"
#include "tsl-fixture.h"

#define BRUSH 2 /* among the tools */

static const TslResult *result_of(const TslFixture *fixture)
{
    return tsl_scene_result(tsl_fixture_scene(fixture));
}

static void follow(const TslFixture *fixture, TslDocument *document)
{
    const char *painting = tsl_document_get_settings(document)->painting;

    WAIT_UNTIL(result_of(fixture)->settings.painting == painting &&
               result_of(fixture)->settings.has_full_covariance);
    tsl_fixture_run_to_the_end(fixture);
}

/* With the label map alone in the centre, and the brush in hand. */
static TslDocument *segment(const TslFixture *fixture)
{
    tsl_fixture_open_example(fixture, "minerals");

    TslDocument *document = tsl_window_get_document(fixture->window);
    TslSettings settings = *tsl_document_get_settings(document);

    tsl_preset_apply(TSL_PRESET_SEGMENT, &settings);
    tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, 3);
    tsl_document_set_settings(document, &settings);
    follow(fixture, document);

    TslView view = tsl_fixture_scene(fixture)->view;
    view.has_solo = true;
    view.solo = (TslPlaneId){TSL_ROW_LABELS, 0};
    tsl_document_set_view(document, &view);
    gtk_drop_down_set_selected(tsl_find_widget(fixture->window, "tool"), BRUSH);
    return document;
}

static void paint(const TslFixture *fixture, const char *button)
{
    GtkWidget *area = tsl_find_widget(fixture->window, "TslPictureArea");
    GtkWidget *pictures = tsl_find_widget(area, "Tsl*View");
    GObject *drag = tsl_find_controller(pictures, GTK_TYPE_GESTURE_DRAG);

    WAIT_UNTIL(gtk_widget_get_width(pictures) > 0);
    gtk_toggle_button_set_active(tsl_find_widget(fixture->window, button), TRUE);
    g_signal_emit_by_name(drag, "drag-begin", gtk_widget_get_width(pictures) / 2.0,
                          gtk_widget_get_height(pictures) / 2.0);
    g_signal_emit_by_name(drag, "drag-update", 30.0, 10.0);
    g_signal_emit_by_name(drag, "drag-end", 30.0, 10.0);
}

/* Returns how many sites are painted. */
static size_t assert_held(const TslResult *result, size_t label)
{
    const TslGrid grid = result->dataset->grid;
    g_autofree uint8_t *held = tsl_painting_render(result->settings.painting, grid, 1);
    size_t count = 0;

    for (size_t site = 0; held && site < tsl_grid_sites(grid); site++) {
        count += held[site] > 0;
        g_assert_true(held[site] == 0 || result->sources[0].labels[site] + 1U == label);
    }
    return count;
}

static void test_strokes(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autofree char *path = g_build_filename(fixture->folder, "work.teasel", NULL);
    TslDocument *document = segment(fixture);

    paint(fixture, "brush-1");
    follow(fixture, document);
    g_assert_cmpuint(assert_held(result_of(fixture), 1), >, 5);
    paint(fixture, "brush-3");
    follow(fixture, document);
    g_assert_cmpuint(assert_held(result_of(fixture), 3), >, 5);

    g_object_unref(tsl_document_undo(document, TSL_UNDO));
    follow(fixture, document);
    g_assert_cmpuint(assert_held(result_of(fixture), 1), >, 5);

    gtk_menu_button_popup(tsl_find_widget(fixture->window, "edit-classes"));
    gtk_editable_set_text(tsl_find_widget(fixture->window, "class-name-2"), "Clay & <sand>");
    gtk_drop_down_set_selected(tsl_find_widget(fixture->window, "class-merge-3"), 2);
    gtk_menu_button_popdown(tsl_find_widget(fixture->window, "edit-classes"));

    size_t classes[TSL_MAX_CLASSES];
    size_t counts[TSL_MAX_CLASSES];
    WAIT_UNTIL(tsl_list_classes(tsl_fixture_scene(fixture), classes) == 2);
    g_autofree char *name = tsl_class_label(tsl_fixture_scene(fixture), 1);
    g_assert_cmpstr(name, ==, "Clay & <sand>");
    tsl_count_classes(result_of(fixture), 0, counts);
    g_assert_cmpuint(counts[2], ==, 0);

    g_autoptr(TslProject) project = tsl_document_to_project(document);
    g_assert_true(tsl_project_save(project, path, NULL, NULL));

    g_autoptr(TslProject) saved = tsl_project_load(path, NULL, NULL);
    g_assert_nonnull(saved->request.settings.painting);
    g_assert_cmpstr(saved->request.settings.painting, ==, project->request.settings.painting);
    g_assert_cmpstr(saved->choices[0].classes[1].name, ==, name);
    g_assert_cmpuint(saved->choices[0].classes[2].merged_into, ==, 2);
}

static void test_other_classes(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = segment(fixture);

    tsl_document_set_choice(document, 0,
                            (TslSourceChoice){.classes[0].name = g_intern_string("Clay")});
    tsl_document_set_setting(document, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, 4);
    WAIT_UNTIL(tsl_scene_most_classes(tsl_fixture_scene(fixture)) == 4);
    g_assert_null(tsl_document_get_choice(document, 0).classes[0].name);

    g_object_unref(tsl_document_undo(document, TSL_UNDO));
    WAIT_UNTIL(tsl_scene_most_classes(tsl_fixture_scene(fixture)) == 3);
    g_assert_cmpstr(tsl_document_get_choice(document, 0).classes[0].name, ==, "Clay");
}

static void test_card_keeps_classes(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = segment(fixture);

    tsl_document_set_choice(document, 0,
                            (TslSourceChoice){.classes[0].name = g_intern_string("Clay")});
    tsl_fixture_show_page(fixture, "review");
    gtk_toggle_button_set_active(tsl_find_widget(fixture->window, "keep"), TRUE);
    g_assert_true(tsl_document_get_choice(document, 0).is_kept);
    g_assert_cmpstr(tsl_document_get_choice(document, 0).classes[0].name, ==, "Clay");
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/brush/other-classes", test_other_classes, NULL);
    tsl_fixture_add("/brush/card-keeps-classes", test_card_keeps_classes, NULL);
    /* Last, since GTK leaves a timer on a window that is destroyed just after a popover. */
    tsl_fixture_add("/brush/strokes-and-classes", test_strokes, NULL);
    return g_test_run();
}
