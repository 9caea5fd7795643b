/* The Data panel and the scree plot. */
#include "input/tsl-data-panel.h"
#include "plot/pictures/tsl-readout.h"
#include "sources/tsl-effect-view.h"
#include "tsl-fixture.h"

static const char *const plain_names[] = {"a", "b", "c", "d"};

static gpointer find_in_panel(const char *pattern)
{
    return tsl_find_widget(tsl_find_window(TSL_TYPE_DATA_PANEL), pattern);
}

static void open_panel(const TslFixture *fixture)
{
    g_assert_true(gtk_widget_activate_action(GTK_WIDGET(fixture->window), "win.data", NULL));
}

static const TslInputs *apply(const TslFixture *fixture)
{
    TslDocument *earlier = tsl_window_get_document(fixture->window);

    g_signal_emit_by_name(find_in_panel("apply"), "clicked");

    TslDocument *document = tsl_fixture_next_document(fixture, earlier);
    g_assert_null(tsl_find_window(TSL_TYPE_DATA_PANEL));
    return tsl_document_get_inputs(document);
}

static GtkCheckButton *check_of(const char *channel)
{
    return GTK_CHECK_BUTTON(gtk_widget_get_ancestor(
        tsl_find_widget(find_in_panel("TslChannelList"), channel), GTK_TYPE_CHECK_BUTTON));
}

static void test_switches_channels(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) file = tsl_fixture_write_table(fixture, "leads.csv", plain_names);

    tsl_fixture_open_file(fixture, file);
    open_panel(fixture);
    g_assert_nonnull(find_in_panel("Text, read as signals\nEach column is a channel"));
    gtk_editable_set_text(find_in_panel("exclude"), "b-c");
    g_assert_false(gtk_check_button_get_active(check_of("c")));
    gtk_check_button_set_active(check_of("c"), TRUE);
    g_assert_cmpstr(gtk_editable_get_text(find_in_panel("channels")), ==, "1,3-4");
    g_assert_cmpstr(apply(fixture)->whole->data[1]->name, ==, "c");
    g_assert_nonnull(tsl_find_widget(fixture->window, "*3 channels*1 more is switched off"));
}

static void test_first_rows(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) file = tsl_fixture_write_table(fixture, "leads.csv", plain_names);
    const size_t length =
        tsl_document_get_inputs(tsl_fixture_open_file(fixture, file))->whole->grid.width;

    open_panel(fixture);
    g_assert_true(gtk_check_button_get_active(find_in_panel("line-2")));
    gtk_check_button_set_active(find_in_panel("line-4"), TRUE);
    gtk_drop_down_set_selected(find_in_panel("role-2"), 1);
    gtk_editable_set_text(find_in_panel("rate"), "40");

    const TslDataset *whole = apply(fixture)->whole;

    g_assert_cmpuint(whole->grid.width, ==, length - 2);
    g_assert_cmpfloat(whole->rate, ==, 40);
    for (size_t i = 0; i < whole->channels->len; i++)
        g_assert_true(tsl_dataset_channel(whole, i)->is_off == (i == 1));
    g_assert_cmpstr(whole->data[whole->n_data - 1]->name, ==, "d");
}

static void test_slice_slider(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    const TslGrid grid = tsl_grid_stack((TslGrid){TSL_KIND_IMAGE, 20, 30}, 5, 1);
    g_autoptr(GFile) file = tsl_fixture_file(fixture, "stack.tif");
    g_autoptr(TslDataset) stack = tsl_dataset_new("stack", grid);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    tsl_dataset_add_channels(stack, 2, NULL);
    for (size_t i = 0; i < 2 * tsl_grid_sites(grid); i++)
        tsl_dataset_channel(stack, i % 2)->values[i / 2] = (float)g_rand_double(random);
    tsl_dataset_seal(stack);
    g_assert_true(tsl_export_dataset(stack, TSL_FORMAT_TIFF, g_file_peek_path(file), NULL, NULL));
    tsl_fixture_open_file(fixture, file);
    WAIT_UNTIL(tsl_find_widget(fixture->window, "Slice 3 of 5"));
    gtk_range_set_value(tsl_find_widget(fixture->window, "slice"), 4);
    g_assert_nonnull(tsl_find_widget(fixture->window, "Slice 5 of 5"));

    g_auto(TslLayout) layout =
        tsl_layout_make(tsl_fixture_scene(fixture), (TslRect){0, 0, 600, 400});
    const TslTile *tile = &g_array_index(layout.cells, TslTile, 0);

    g_assert_cmpfloat(layout.window.height, ==, 20);
    g_assert_cmpuint(tsl_readout_site(&layout, tile, tsl_rect_centre(tile->rect)) / 600, ==, 4);
}

static void test_bad_text_changes_nothing(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "regions");

    const TslDocument *document = tsl_window_get_document(fixture->window);
    open_panel(fixture);
    gtk_editable_set_text(find_in_panel("crop"), "900x900+0+0");
    g_signal_emit_by_name(find_in_panel("apply"), "clicked");
    WAIT_UNTIL(find_in_panel("*reaches outside*"));
    g_assert_true(tsl_window_get_document(fixture->window) == document);
}

static const TslDataset *reviewed(const TslFixture *fixture)
{
    WAIT_UNTIL(tsl_find_widget(fixture->window, "Keep or remove a source*"));
    return tsl_scene_dataset(
        tsl_effect_view_get_scene(tsl_find_widget(fixture->window, "TslEffectView")));
}

static void show_effect(const TslFixture *fixture)
{
    tsl_fixture_show_page(fixture, "review");
    gtk_toggle_button_set_active(tsl_find_widget(fixture->window, "effect-tab"), TRUE);
}

static void test_crops_to_the_view(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "regions");
    WAIT_UNTIL(gtk_widget_get_width(tsl_find_widget(fixture->window, "TslPictureArea")) > 0);
    tsl_fixture_activate(fixture, "view.zoom-in");
    open_panel(fixture);
    g_signal_emit_by_name(gtk_widget_get_parent(find_in_panel("Part in View")), "clicked");

    const TslInputs *inputs = apply(fixture);
    g_assert_cmpuint(tsl_grid_sites(inputs->copy->grid), <, tsl_grid_sites(inputs->whole->grid));
    tsl_fixture_run_to_the_end(fixture);
    show_effect(fixture);
    g_assert_true(reviewed(fixture) == inputs->whole);
}

static void test_reviews_through_filters(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "trio");
    open_panel(fixture);
    gtk_editable_set_text(find_in_panel("high-pass"), "500");

    const TslInputs *inputs = apply(fixture);
    tsl_fixture_run_to_the_end(fixture);
    show_effect(fixture);
    g_assert_cmpfloat(reviewed(fixture)->data[0]->deviation, <,
                      0.9 * inputs->whole->data[0]->deviation);
    gtk_toggle_button_set_active(tsl_find_widget(fixture->window, "filtered"), FALSE);
    g_assert_true(reviewed(fixture) == inputs->whole);
}

static void test_settles_a_doubt(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) file = tsl_fixture_write_table(fixture, "old.csv", plain_names);
    g_autofree char *table = NULL;

    g_assert_true(g_file_get_contents(g_file_peek_path(file), &table, NULL, NULL));
    table[0] = '\xb5';
    g_assert_true(g_file_set_contents(g_file_peek_path(file), table, -1, NULL));
    tsl_fixture_drop_file(fixture, file);
    WAIT_UNTIL(tsl_find_window(TSL_TYPE_DATA_PANEL));
    g_assert_nonnull(find_in_panel("old.csv: *"));
    gtk_editable_set_text(find_in_panel("encoding"), "cp1252");
    g_assert_cmpstr(apply(fixture)->whole->data[0]->name, ==, "µ");
}

static void test_known_spectra(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) file = tsl_fixture_write_table(fixture, "leads.csv", plain_names);
    g_autoptr(GFile) spectra = tsl_fixture_file(fixture, "spectra.csv");

    g_assert_true(
        g_file_set_contents(g_file_peek_path(spectra), "lead,Dye\na,1\nb,2\nc,3\nd,1\n", -1, NULL));
    g_assert_false(tsl_document_setting_applies(tsl_fixture_open_file(fixture, file),
                                                TSL_SETTING_LOCK_SPECTRA));
    open_panel(fixture);
    gtk_editable_set_text(find_in_panel("spectra"), g_file_peek_path(spectra));
    apply(fixture);
    g_assert_true(tsl_document_setting_applies(tsl_window_get_document(fixture->window),
                                               TSL_SETTING_LOCK_SPECTRA));
    g_assert_cmpstr(tsl_scene_source_name(tsl_fixture_scene(fixture), 0), ==, "Dye");
}

static void test_scree_sets_sources(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");
    gtk_menu_button_popup(tsl_find_widget(fixture->window, "scree-button"));

    GtkWidget *scree = tsl_find_widget(fixture->window, "scree");
    WAIT_UNTIL(gtk_widget_get_width(scree) > 0);

    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(scree);
    g_autoptr(GObject) click = NULL;
    for (guint i = 0;
         !GTK_IS_GESTURE_CLICK(click) ||
         gtk_gesture_single_get_button(GTK_GESTURE_SINGLE(click)) != GDK_BUTTON_PRIMARY;
         i++) {
        g_clear_object(&click);
        click = g_list_model_get_item(controllers, i);
        g_assert_nonnull(click);
    }
    /* The second of four components lies just left of the middle. */
    g_signal_emit_by_name(click, "released", 1, 0.45 * gtk_widget_get_width(scree), 0.0);
    WAIT_UNTIL(tsl_scene_estimate(tsl_fixture_scene(fixture))->n_sources == 2);
    g_assert_cmpuint(tsl_fixture_scene(fixture)->powers->len, ==, 4);
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/data/channels", test_switches_channels, NULL);
    tsl_fixture_add("/data/first-rows", test_first_rows, NULL);
    tsl_fixture_add("/data/slice-slider", test_slice_slider, NULL);
    tsl_fixture_add("/data/bad-text", test_bad_text_changes_nothing, NULL);
    tsl_fixture_add("/data/crop", test_crops_to_the_view, NULL);
    tsl_fixture_add("/data/filtered-review", test_reviews_through_filters, NULL);
    tsl_fixture_add("/data/doubt", test_settles_a_doubt, NULL);
    tsl_fixture_add("/data/spectra", test_known_spectra, NULL);
    tsl_fixture_add("/data/scree", test_scree_sets_sources, NULL);
    return g_test_run();
}
