#include "tsl-fixture.h"

static const TslSettings *asked(const TslFixture *fixture)
{
    return tsl_document_get_settings(tsl_window_get_document(fixture->window));
}

static void choose(const TslFixture *fixture, const char *setting, int position)
{
    gtk_drop_down_set_selected(tsl_find_widget(fixture->window, setting), (guint)position);
}

static void test_auto_shows_its_choice(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");
    choose(fixture, "prior", AFTER_AUTO + TSL_PRIOR_AR);
    WAIT_UNTIL(tsl_scene_result(tsl_fixture_scene(fixture))->settings.prior == TSL_PRIOR_AR);
    g_assert_nonnull(tsl_find_widget(fixture->window, "order"));
    g_assert_null(tsl_find_widget(fixture->window, "classes"));

    choose(fixture, "prior", AFTER_AUTO + TSL_PRIOR_AUTO);
    WAIT_UNTIL(tsl_fixture_scene(fixture)->snapshot->requested.prior == TSL_PRIOR_AUTO);
    const TslPrior chosen = tsl_scene_result(tsl_fixture_scene(fixture))->settings.prior;
    const char *label = tsl_setting_info(TSL_SETTING_PRIOR)->choices[chosen].label;
    g_autofree char *named = g_strconcat("Auto: ", label, NULL);
    g_autofree char *ticked = g_strconcat(label, "*✓", NULL);

    WAIT_UNTIL(tsl_find_widget(fixture->window, named));
    g_assert_cmpint(asked(fixture)->prior, ==, TSL_PRIOR_AUTO);
    g_assert_null(tsl_find_widget(fixture->window, "order"));
    gtk_menu_button_popup(tsl_find_widget(fixture->window, "trials"));
    g_assert_nonnull(tsl_find_widget(fixture->window, ticked));
}

static void test_refused_choice_is_explained(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "shapes");
    choose(fixture, "prior", AFTER_AUTO + TSL_PRIOR_GAUSS_MARKOV);
    choose(fixture, "estimator", TSL_ESTIMATOR_GIBBS);
    g_assert_cmpint(asked(fixture)->estimator, ==, TSL_ESTIMATOR_VB);

    GtkWidget *list = tsl_find_widget(fixture->window, "estimator");
    g_assert_cmpuint(gtk_drop_down_get_selected(GTK_DROP_DOWN(list)), ==, TSL_ESTIMATOR_VB);
    WAIT_UNTIL(gtk_widget_get_width(list) > 0);
    gtk_toggle_button_set_active(tsl_find_widget(list, "GtkToggleButton"), TRUE);
    WAIT_UNTIL(tsl_find_widget(list, "In an image’s smooth regions*"));
    g_assert_false(gtk_widget_is_sensitive(tsl_find_widget(list, "Gibbs sampling")));
    g_assert_true(gtk_widget_is_sensitive(tsl_find_widget(list, "Joint MAP")));
}

static void test_advanced_settings(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");
    gtk_expander_set_expanded(tsl_find_widget(fixture->window, "GtkExpander"), TRUE);
    gtk_switch_set_active(tsl_find_widget(fixture->window, "textbook"), TRUE);
    /* Halfway from 0.000001 to 10000. */
    gtk_range_set_value(tsl_find_widget(fixture->window, "noise-scale"), 0.5);
    WAIT_UNTIL(tsl_fixture_scene(fixture)->snapshot->requested.hyper.noise_scale > 0.01);
    g_assert_cmpfloat_with_epsilon(asked(fixture)->hyper.noise_scale, 0.1, 1e-12);
    g_assert_true(tsl_scene_result(tsl_fixture_scene(fixture))->settings.is_textbook);
}

static void test_warning_is_shown(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");
    choose(fixture, "prior", AFTER_AUTO + TSL_PRIOR_GAUSSIAN);
    WAIT_UNTIL(tsl_find_widget(fixture->window, "A is not identifiable*"));

    /* The bar may cut it short, so its menu has all of it. */
    gtk_menu_button_popup(
        tsl_find_widget(tsl_find_widget(fixture->window, "TslVerdictBar"), "GtkMenuButton"));
    g_assert_cmpint(gtk_label_get_ellipsize(tsl_find_widget(
                        tsl_find_widget(fixture->window, "GtkPopover"), "A is not identifiable*")),
                    ==, PANGO_ELLIPSIZE_NONE);
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/sidebar/auto", test_auto_shows_its_choice, NULL);
    tsl_fixture_add("/sidebar/refused-choice", test_refused_choice_is_explained, NULL);
    tsl_fixture_add("/sidebar/advanced", test_advanced_settings, NULL);
    tsl_fixture_add("/sidebar/warning", test_warning_is_shown, NULL);
    return g_test_run();
}
