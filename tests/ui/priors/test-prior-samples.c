/* The samples of the Priors page and their panels, without a display. */
#include <gsl/gsl_statistics_float.h>
#include <math.h>

#include "plot/canvas/tsl-formula.h"
#include "plot/priors/tsl-prior-panels.h"

static TslLawSetup setup_of(TslPrior prior)
{
    TslSettings settings = tsl_settings_default();

    settings.prior = prior;
    return tsl_law_setup_from(&settings);
}

static double agreement_after(const TslLawSetup *setup, size_t n_sweeps)
{
    g_autoptr(TslPriorSample) sample = tsl_prior_sample_draw(setup, NULL);

    while (sample->n_sweeps < n_sweeps) {
        g_autoptr(TslPriorSample) earlier = sample;
        sample = tsl_prior_sample_draw(setup, earlier);
    }
    return tsl_source_draw_agreement(sample->image);
}

/* At the critical value, the share of agreeing pairs in a large field is (1 + 1 / √K) / 2. */
static void test_critical_agreement(void)
{
    TslLawSetup setup = setup_of(TSL_PRIOR_CGM);

    setup.knobs[TSL_KNOB_CLASSES] = 2;
    g_assert_cmpfloat_with_epsilon(agreement_after(&setup, 0), 0.5, 0.01);
    setup.knobs[TSL_KNOB_ALPHA] = tsl_critical_alpha(2);
    g_assert_cmpfloat_with_epsilon(agreement_after(&setup, 300), (1 + 1 / sqrt(2)) / 2, 0.025);
}

static void test_signal_is_a_markov_chain(void)
{
    const TslLawSetup setup = setup_of(TSL_PRIOR_CGM);
    g_autoptr(TslPriorSample) sample = tsl_prior_sample_draw(&setup, NULL);
    const double pull = exp(setup.knobs[TSL_KNOB_ALPHA]);

    g_assert_cmpfloat_with_epsilon(tsl_source_draw_agreement(sample->signal), pull / (pull + 2),
                                   0.015);
}

static void test_knobs_shape_the_law(void)
{
    TslLawSetup setup = setup_of(TSL_PRIOR_AR);

    setup.knobs[TSL_KNOB_RADIUS] = 0.6;
    g_autoptr(TslPriorSample) smooth = tsl_prior_sample_draw(&setup, NULL);
    const size_t length = smooth->signal->grid.width;
    g_assert_cmpfloat_with_epsilon(
        gsl_stats_float_lag1_autocorrelation(smooth->signal->values, 1, length), 0.6, 0.02);

    setup.prior = TSL_PRIOR_SEPARABLE;
    setup.potential = TSL_POTENTIAL_POWER;
    for (int exponent = 1; exponent <= 2; exponent++) {
        setup.knobs[TSL_KNOB_EXPONENT] = exponent;
        g_autoptr(TslPriorSample) drawn = tsl_prior_sample_draw(&setup, NULL);
        g_assert_cmpfloat_with_epsilon(gsl_stats_float_sd(drawn->signal->values, 1, length), 1,
                                       0.03);
        g_assert_cmpfloat_with_epsilon(gsl_stats_float_kurtosis(drawn->signal->values, 1, length),
                                       exponent == 1 ? 3 : 0, 0.7);
    }
}

static TslCanvas *new_canvas(double width, double height, GString *svg_text)
{
    const TslTheme theme = tsl_theme_default(false);
    TslCanvas *canvas = tsl_canvas_new_image(width, height, 1, &theme);

    canvas->svg_text = svg_text;
    return canvas;
}

static void assert_draws(const TslLawSetup *setup)
{
    g_autoptr(TslPriorSample) sample = tsl_prior_sample_draw(setup, NULL);

    for (TslPriorPanelId id = 0; id < TSL_N_PRIOR_PANELS; id++) {
        g_autoptr(TslPanel) panel = tsl_prior_panel_new(sample, id);
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(TslCanvas) canvas = new_canvas(panel->width, panel->height, text);

        panel->draw(canvas, panel->data, (TslRect){0, 0, panel->width, panel->height});
        const TslPriorParts prior = tsl_law_setup_parts(setup);
        const bool is_shown =
            id != TSL_PRIOR_PANEL_HIDDEN || prior.follows_neighbours ||
            (tsl_prior_has_potential(&prior) && !tsl_prior_is_white_gaussian(&prior));
        g_assert_cmpint(panel->height > 0, ==, is_shown);
        g_assert_cmpint(text->len > 0, ==, is_shown);
        g_assert_false(g_regex_match_simple("…|nan|inf|frac|[{}^]", text->str, 0, 0));
        panel->draw(canvas, panel->data, (TslRect){0, 0, 5, 5});
        g_assert_cmpint(cairo_status(canvas->cr), ==, CAIRO_STATUS_SUCCESS);
    }
}

static void test_every_panel_at_the_knobs_ends(void)
{
    for (TslPrior prior = 0; prior < TSL_N_PRIOR_LAWS; prior++) {
        TslLawSetup setup = setup_of(prior);
        const TslPotential last =
            tsl_law_setup_parts(&setup).takes_potential ? TSL_POTENTIAL_RATIONAL : 0;

        for (size_t i = 0; i < 2 * ((size_t)last + 1); i++) {
            setup.potential = (TslPotential)(i / 2);
            for (TslKnob knob = 0; knob < TSL_N_KNOBS; knob++)
                setup.knobs[knob] = i % 2 ? tsl_knob_info(knob)->max : tsl_knob_info(knob)->min;
            assert_draws(&setup);
        }
    }
}

static void test_formulas(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(TslCanvas) canvas = new_canvas(400, 100, text);
    const TslFormulaBox plain = tsl_formula_measure(canvas, "x", 20);
    const char *long_one = "exp(α ∑_{k = 1}^K \\frac{1}{2} x_k^2 < 0.5)";

    g_assert_cmpfloat(tsl_formula_measure(canvas, "x_k", 20).descent, >, plain.descent);
    g_assert_cmpfloat(tsl_formula_measure(canvas, "x^k", 20).ascent, >, plain.ascent);
    g_assert_cmpfloat(
        tsl_formula_measure(canvas, long_one, tsl_formula_fit(canvas, long_one, 20, 90, 90)).width,
        <=, 90);

    tsl_formula_draw(canvas, long_one, 20, (TslPoint){0, 50}, canvas->theme.ink);
    g_assert_true(g_regex_match_simple("italic[^>]*>α<", text->str, 0, 0));
    g_assert_false(g_regex_match_simple("italic[^>]*>exp<", text->str, 0, 0));
    g_assert_true(g_pattern_match_simple("*>exp<*>∑<*>&lt;<*>0.5<*", text->str));

    for (const char *broken = "}{(_^\\frac\"x^"; *broken; broken++)
        g_assert_true(isfinite(tsl_formula_measure(canvas, broken, 20).width));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prior-samples/critical", test_critical_agreement);
    g_test_add_func("/prior-samples/signal", test_signal_is_a_markov_chain);
    g_test_add_func("/prior-samples/knobs", test_knobs_shape_the_law);
    g_test_add_func("/prior-samples/panels", test_every_panel_at_the_knobs_ends);
    g_test_add_func("/prior-samples/formulas", test_formulas);
    return g_test_run();
}
