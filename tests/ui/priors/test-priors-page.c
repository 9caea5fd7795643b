#include "common/tsl-panel-view.h"
#include "priors/tsl-priors-page.h"
#include "tsl-fixture.h"

static TslSampler *show_priors(const TslFixture *fixture)
{
    tsl_fixture_show_page(fixture, "priors");

    TslSampler *sampler =
        tsl_priors_page_get_sampler(tsl_find_widget(fixture->window, "TslPriorsPage"));
    WAIT_UNTIL(tsl_sampler_get_sample(sampler));
    return sampler;
}

static void activate(const TslFixture *fixture, const char *action)
{
    gtk_widget_activate_action(tsl_find_widget(fixture->window, "TslPriorsPage"), action, NULL);
}

static size_t count_sweeps(TslSampler *sampler)
{
    return tsl_sampler_get_sample(sampler)->n_sweeps;
}

static double agreement_at(const TslFixture *fixture, TslSampler *sampler, double alpha)
{
    const size_t before = count_sweeps(sampler);

    gtk_range_set_value(tsl_find_widget(fixture->window, "alpha"), alpha);
    WAIT_UNTIL(count_sweeps(sampler) >= before + 30);
    return tsl_source_draw_agreement(tsl_sampler_get_sample(sampler)->image);
}

static void test_alpha_forms_regions(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslSampler *sampler = show_priors(fixture);

    g_assert_nonnull(tsl_find_widget(fixture->window, "critical, 1.01"));
    g_assert_cmpfloat(agreement_at(fixture, sampler, 0.5), <, 0.5);
    g_assert_cmpfloat(agreement_at(fixture, sampler, 1.5), >, 0.85);
    gtk_range_set_value(tsl_find_widget(fixture->window, "classes"), 4);
    g_assert_nonnull(tsl_find_widget(fixture->window, "critical, 1.10"));
}

static void test_idles(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslSampler *sampler = show_priors(fixture);

    activate(fixture, "priors.toggle");
    WAIT_UNTIL(!tsl_sampler_is_busy(sampler));
    g_assert_nonnull(tsl_find_widget(fixture->window, "Paused at*"));

    activate(fixture, "priors.toggle");
    g_assert_true(tsl_sampler_is_busy(sampler));
    tsl_fixture_show_page(fixture, "gallery");
    WAIT_UNTIL(!tsl_sampler_is_busy(sampler));
    g_assert_cmpint(tsl_sampler_get_state(sampler), ==, TSL_SAMPLER_RUNNING);

    tsl_fixture_show_page(fixture, "priors");
    WAIT_UNTIL(!tsl_sampler_is_busy(sampler));
    g_assert_nonnull(tsl_find_widget(fixture->window, "Resting at*"));
    g_assert_cmpuint(count_sweeps(sampler), >=, 300);

    activate(fixture, "priors.redraw");
    WAIT_UNTIL(count_sweeps(sampler) < 300);
}

static void test_every_prior(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslSampler *sampler = show_priors(fixture);
    TslPanelView *image = tsl_find_widget(fixture->window, "image");

    for (TslPrior prior = 0; prior < TSL_N_PRIOR_LAWS; prior++) {
        gtk_drop_down_set_selected(tsl_find_widget(fixture->window, "prior"), (guint)prior);
        WAIT_UNTIL(((TslPriorSample *)tsl_panel_view_get_panel(image)->data)->setup.prior == prior);

        TslSettings settings = tsl_settings_default();
        settings.prior = prior;
        for (TslSettingId id = TSL_SETTING_POTENTIAL; id <= TSL_SETTING_ALPHA; id++)
            g_assert_cmpint(tsl_find_widget(fixture->window, tsl_setting_info(id)->name) != NULL,
                            ==, tsl_settings_applies(&settings, id));
    }
    WAIT_UNTIL(!tsl_sampler_is_busy(sampler));
    g_assert_cmpint(tsl_sampler_get_state(sampler), ==, TSL_SAMPLER_STILL);
}

static void test_takes_settings(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslSampler *sampler = show_priors(fixture);
    TslSettings settings = tsl_settings_default();

    settings.prior = TSL_PRIOR_GAUSS_MARKOV;
    settings.n_classes[0] = 5;
    settings.alpha[0] = 0.7;
    activate(fixture, "priors.toggle");
    tsl_priors_page_set_settings(tsl_find_widget(fixture->window, "TslPriorsPage"), &settings);
    g_assert_cmpint(tsl_sampler_get_state(sampler), ==, TSL_SAMPLER_RUNNING);
    g_assert_cmpfloat(gtk_range_get_value(tsl_find_widget(fixture->window, "classes")), ==, 5);
    g_assert_cmpfloat(gtk_range_get_value(tsl_find_widget(fixture->window, "alpha")), ==, 0.7);
    g_assert_nonnull(tsl_find_widget(fixture->window, "smoothness"));
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/priors-page/alpha", test_alpha_forms_regions, NULL);
    tsl_fixture_add("/priors-page/idles", test_idles, NULL);
    tsl_fixture_add("/priors-page/every-prior", test_every_prior, NULL);
    tsl_fixture_add("/priors-page/settings", test_takes_settings, NULL);
    return g_test_run();
}
