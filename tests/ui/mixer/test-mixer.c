#include "common/tsl-panel-view.h"
#include "common/tsl-widgets.h"
#include "formats/tsl-write.h"
#include "mixer/tsl-mixer-page.h"
#include "plot/mixer/tsl-mixture-scene.h"
#include "project/tsl-recipe-json.h"
#include "tsl-fixture.h"

static TslMixing *get_mixing(const TslFixture *fixture)
{
    return tsl_mixer_page_get_mixing(tsl_find_widget(fixture->window, "TslMixerPage"));
}

static const TslDataset *await_mixture(const TslFixture *fixture)
{
    WAIT_UNTIL(!tsl_mixing_is_busy(get_mixing(fixture)));
    return tsl_mixing_get_mixture(get_mixing(fixture));
}

/* `recipe` may be NULL, for the page's first. */
static const TslDataset *show_mixer(const TslFixture *fixture, const char *recipe)
{
    TslRecipe parsed;

    tsl_fixture_show_page(fixture, "mixer");
    if (recipe) {
        g_assert_true(tsl_recipe_parse(&parsed, recipe, ".", NULL));
        tsl_mixer_page_set_recipe(tsl_find_widget(fixture->window, "TslMixerPage"), &parsed);
    }
    return await_mixture(fixture);
}

static void type_entry(const TslFixture *fixture, const char *name, const char *typed,
                       const char *shown)
{
    gpointer cell = tsl_find_widget(fixture->window, name);

    gtk_editable_set_text(cell, typed);
    gtk_spin_button_update(cell);
    g_assert_cmpstr(gtk_editable_get_text(cell), ==, shown);
}

static void test_cells_and_noise(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    show_mixer(fixture, NULL);
    type_entry(fixture, "a-1-1", "0", "0.00");
    type_entry(fixture, "a-1-2", "-2,0", "−2.00");
    type_entry(fixture, "a-1-2", "nan", "−2.00");
    gtk_range_set_value(tsl_find_widget(fixture->window, "noise"), 0);

    const TslDataset *mixture = await_mixture(fixture);
    const size_t n_sites = tsl_grid_sites(mixture->grid);
    for (size_t site = 0; site < n_sites; site++)
        g_assert_cmpfloat(mixture->data[0]->values[site], ==,
                          -2 * mixture->truth->sources[n_sites + site]);
}

static void test_out_of_step(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    for (int is_sound = 0; is_sound < 2; is_sound++) {
        show_mixer(fixture, is_sound ? "{\"sources\": [\"flute\", \"bass\"]}" : NULL);
        gtk_range_set_value(tsl_find_widget(fixture->window, "lag"), 0.5);
        await_mixture(fixture);

        const TslRecipe *made = tsl_mixing_get_mixed_recipe(get_mixing(fixture));
        g_assert_cmpfloat(made->misalignment, ==, is_sound ? 0 : 0.5);
        g_assert_cmpfloat(made->echo, ==, is_sound ? 0.5 : 0);
    }
}

static void test_dragging(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    show_mixer(fixture,
               "{\"sources\": [\"star\", \"moon\"], \"mixing\": [[1, 0], [0.123, 1], [0.5, 0.5]]}");
    gtk_spin_button_set_value(tsl_find_widget(fixture->window, "upward"), 3);

    TslPanelView *view = tsl_find_widget(fixture->window, "TslArrowView");
    WAIT_UNTIL(gtk_widget_get_width(GTK_WIDGET(view)) > 0);
    const TslMixtureScene *scene = tsl_panel_view_get_panel(view)->data;
    const TslTheme theme = tsl_widget_theme(GTK_WIDGET(view));
    const TslAxes axes = tsl_mixture_scatter_axes(scene, &theme, tsl_panel_view_get_area(view));
    const TslPoint from = tsl_mixture_arrow_tip(scene, &axes, 0);
    const TslPoint to = tsl_axes_point(&axes, -0.6 * TSL_ARROW_LENGTH, 1.2 * TSL_ARROW_LENGTH);
    GObject *drag = tsl_find_controller(view, GTK_TYPE_GESTURE_DRAG);

    g_signal_emit_by_name(drag, "drag-begin", from.x + 4, from.y - 3);
    g_signal_emit_by_name(drag, "drag-update", to.x - from.x, to.y - from.y);
    g_signal_emit_by_name(drag, "drag-end", to.x - from.x, to.y - from.y);

    const double expected[] = {-0.6, 0, 0.123, 1, 1.2, 0.5};
    const TslDataset *mixture = await_mixture(fixture);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        g_assert_cmpfloat(mixture->truth->mixing[i], ==, expected[i]);
    g_assert_cmpfloat(gtk_spin_button_get_value(tsl_find_widget(fixture->window, "a-3-1")), ==,
                      1.2);
}

static void test_sources_and_channels(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    show_mixer(fixture, NULL);
    GtkWidget *list = tsl_find_widget(fixture->window, "TslSourceList");

    gtk_widget_activate_action(list, "sources.add", NULL);
    gtk_widget_activate_action(list, "sources.add", NULL);
    gtk_widget_activate_action(list, "sources.choose", "(us)", 1, "laplace");
    gtk_widget_activate_action(list, "sources.remove", "u", 0);
    gtk_spin_button_set_value(tsl_find_widget(fixture->window, "channels"), 2);
    g_assert_cmpstr(await_mixture(fixture)->name, ==, "Laplace Noise + Tiles + Flower");
    g_assert_cmpuint(await_mixture(fixture)->n_data, ==, 2);
    g_assert_nonnull(tsl_find_widget(fixture->window, "Fewer than the sources*"));
    g_assert_null(tsl_find_widget(fixture->window, "TslListenButton"));

    gtk_drop_down_set_selected(tsl_find_widget(fixture->window, "medium"), TSL_MEDIUM_SOUNDS);
    g_assert_true(await_mixture(fixture)->is_sound);
    g_assert_nonnull(tsl_find_widget(fixture->window, "TslListenButton"));
    gtk_drop_down_set_selected(tsl_find_widget(fixture->window, "medium"), TSL_MEDIUM_PICTURES);
    g_assert_cmpstr(await_mixture(fixture)->name, ==, "Laplace Noise + Tiles + Flower");
}

static void drop(const TslFixture *fixture, GFile *file)
{
    g_auto(GValue) files = G_VALUE_INIT;
    gboolean is_accepted = FALSE;

    g_value_take_boxed(g_value_init(&files, GDK_TYPE_FILE_LIST),
                       gdk_file_list_new_from_array(&file, 1));
    g_signal_emit_by_name(
        tsl_find_controller(tsl_find_widget(fixture->window, "TslMixerPage"), GTK_TYPE_DROP_TARGET),
        "drop", &files, 0.0, 0.0, &is_accepted);
}

static void test_own_files(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    const TslDataset *first = show_mixer(fixture, NULL);
    g_autoptr(GFile) picture = tsl_fixture_file(fixture, "<b>&.png");
    g_autoptr(GFile) sound = tsl_fixture_file(fixture, "hum.wav");

    g_assert_true(tsl_write_png_values(g_file_peek_path(picture),
                                       (TslGrid){TSL_KIND_IMAGE, 50, 256}, first->data[0]->values,
                                       NULL, NULL));
    g_assert_true(
        tsl_write_wav(g_file_peek_path(sound), first->data[0]->values, 1000, 8000, NULL, NULL));
    drop(fixture, picture);
    g_assert_cmpuint(await_mixture(fixture)->grid.height, ==, 50);
    g_assert_nonnull(tsl_find_widget(fixture->window, "<b>&.png"));

    drop(fixture, sound);
    WAIT_UNTIL(tsl_find_widget(fixture->window, "*pictures cannot be mixed*"));
    g_assert_cmpstr(await_mixture(fixture)->name, ==, "<b>&.png + Rings");
    g_assert_null(tsl_find_widget(fixture->window, "hum.wav"));
}

static double separate(const TslFixture *fixture)
{
    TslDocument *earlier = tsl_window_get_document(fixture->window);

    gtk_widget_activate_action(tsl_find_widget(fixture->window, "TslMixerPage"), "mixer.separate",
                               NULL);
    tsl_fixture_next_document(fixture, earlier);
    tsl_fixture_run_to_the_end(fixture);
    g_assert_true(tsl_scene_has_truth(tsl_fixture_scene(fixture)));
    return tsl_scene_result(tsl_fixture_scene(fixture))->sources[0].label_error;
}

static void test_separate_and_shuffle(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    show_mixer(fixture, "{\"sources\": [\"star\", \"rings\"], \"size\": 96, \"noise\": 0.25}");
    g_assert_cmpfloat(separate(fixture), <, 0.01);

    tsl_fixture_show_page(fixture, "mixer");
    gtk_toggle_button_set_active(tsl_find_widget(fixture->window, "shuffle"), TRUE);
    g_assert_cmpfloat(separate(fixture), >, 0.04);
}

static void test_closing_while_mixing(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    show_mixer(fixture, NULL);
    gpointer mixing = get_mixing(fixture);

    g_object_add_weak_pointer(mixing, &mixing);
    gtk_spin_button_set_value(tsl_find_widget(fixture->window, "size"), 1024);
    gtk_window_destroy(GTK_WINDOW(g_steal_pointer(&fixture->window)));
    WAIT_UNTIL(!mixing);
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/mixer/closing", test_closing_while_mixing, NULL);
    tsl_fixture_add("/mixer/cells-and-noise", test_cells_and_noise, NULL);
    tsl_fixture_add("/mixer/out-of-step", test_out_of_step, NULL);
    tsl_fixture_add("/mixer/dragging", test_dragging, NULL);
    tsl_fixture_add("/mixer/sources-and-channels", test_sources_and_channels, NULL);
    tsl_fixture_add("/mixer/own-files", test_own_files, NULL);
    tsl_fixture_add("/mixer/separate-and-shuffle", test_separate_and_shuffle, NULL);
    return g_test_run();
}
