/* One entry of A, as it is drawn from the posterior: over the iterations, and beside its prior. */
#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>

#include "plot/charts/tsl-history.h"
#include "plot/charts/tsl-plots.h"
#include "plot/scene/tsl-histogram.h"

#define LEAST_DRAWS 40
#define PRIOR_REACH 3.2 /* in its standard deviations */
#define SIDE_BY_SIDE 420

static bool has_chains(const TslScene *scene)
{
    return tsl_scene_estimate(scene)->n_draws > 0 &&
           tsl_scene_result(scene)->settings.estimator == TSL_ESTIMATOR_GIBBS;
}

static size_t count_entries(const TslEstimate *estimate)
{
    return estimate->n_channels * estimate->n_sources;
}

static size_t chosen_entry(const TslScene *scene)
{
    return scene->view.entry % count_entries(tsl_scene_estimate(scene));
}

static char *name_entry(const TslScene *scene)
{
    const size_t n_sources = tsl_scene_estimate(scene)->n_sources;

    return g_strdup_printf("A(%zu, %zu)", chosen_entry(scene) / n_sources + 1,
                           chosen_entry(scene) % n_sources + 1);
}

static double true_entry(const TslScene *scene)
{
    const size_t n_sources = tsl_scene_estimate(scene)->n_sources;

    return tsl_scene_has_truth(scene)
               ? tsl_scene_true_mixing(scene, chosen_entry(scene) / n_sources,
                                       chosen_entry(scene) % n_sources)
               : (double)NAN;
}

static bool is_of_same_chains(const TslEstimate *earlier, const TslEstimate *present)
{
    return earlier->n_draws == present->n_draws && tsl_have_same_shape(earlier, present);
}

static double draw_of(const TslEstimate *estimate, size_t index)
{
    return estimate->draws[index];
}

static double chains_height(const TslScene *scene)
{
    return has_chains(scene) ? 176 : 0;
}

static void draw_chains(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const TslHistory history = tsl_history_latest(scene, is_of_same_chains);
    const double truth = true_entry(scene);
    g_autofree char *name = name_entry(scene);
    TslRect legend = {area.x, area.y, area.width, TSL_LINE};
    TslRange range = TSL_RANGE_EMPTY;

    for (size_t c = 0; c < estimate->n_draws; c++)
        tsl_history_measure(history, draw_of, c * count_entries(estimate) + chosen_entry(scene),
                            &range);
    tsl_range_include(&range, truth);

    const TslAxes axes = tsl_history_draw_axes(
        canvas, (TslRect){area.x, area.y + TSL_LINE + 2, area.width, area.height - TSL_LINE - 2},
        history, (TslAxis){tsl_range_pad(range, 0.06), .title = name});
    for (size_t c = 0; c < estimate->n_draws; c++) {
        const TslColour colour = tsl_colour_fade(tsl_colour_of_run(&canvas->theme, c), 0.85);
        g_autofree char *label =
            g_strdup_printf(area.width < SIDE_BY_SIDE ? "%zu" : _("Chain %zu"), c + 1);

        tsl_legend_add(canvas, &legend, TSL_KEY_LINE, colour, label);
        tsl_history_draw(canvas, &axes, history, draw_of,
                         c * count_entries(estimate) + chosen_entry(scene), colour);
    }
    tsl_legend_add_truth(canvas, scene, &legend);
    if (isfinite(truth))
        tsl_canvas_true_line(canvas, tsl_axes_point(&axes, axes.x.range.low, truth),
                             tsl_axes_point(&axes, axes.x.range.high, truth), canvas->theme.ink);
}

const TslPlot tsl_plot_chains = {
    .name = "chains",
    .title = N_("The Sampler’s Chains"),
    .help = N_("One entry of A in each chain. The draws of the burn-in are thrown away."),
    .height = chains_height,
    .draw = draw_chains,
};

/* Of double: those after the burn-in, or Laplace's. */
static GArray *gather_draws(const TslScene *scene)
{
    const TslHistory history = has_chains(scene)
                                   ? tsl_history_latest(scene, is_of_same_chains)
                                   : (TslHistory){&tsl_scene_result(scene)->estimate, .count = 1};
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));

    for (size_t i = 0; i < history.count; i++) {
        const TslEstimate *estimate = history.estimates[i];

        for (size_t c = 0; c < estimate->n_draws && estimate->step.stage == TSL_STAGE_MAIN; c++)
            g_array_append_val(values,
                               estimate->draws[c * count_entries(estimate) + chosen_entry(scene)]);
    }
    return values;
}

static double belief_height(const TslScene *scene)
{
    return tsl_scene_estimate(scene)->n_draws > 0 ? 250 : 0;
}

/* It is set on whitened channels, so in a channel's units it grows with that channel. */
static double prior_deviation(const TslScene *scene)
{
    const TslResult *result = tsl_scene_result(scene);
    const size_t row = chosen_entry(scene) / result->estimate->n_sources;
    const double deviation = tsl_result_corrected(result)->data[row]->deviation;

    return result->settings.hyper.mixing_deviation * (deviation > 0 ? deviation : 1);
}

static void draw_prior(TslCanvas *canvas, const TslAxes *axes, double deviation)
{
    const TslRange range = axes->x.range;

    tsl_canvas_push_clip(canvas, axes->frame);
    for (int step = 0; step <= (int)axes->frame.width; step++) {
        const double value = range.low + (range.high - range.low) * step / axes->frame.width;
        const TslPoint point = tsl_axes_point(axes, value, gsl_ran_gaussian_pdf(value, deviation));

        cairo_line_to(canvas->cr, point.x, point.y - 1);
    }
    tsl_canvas_stroke(canvas, canvas->theme.accent, 2);
    cairo_restore(canvas->cr);
}

static void draw_posterior(TslCanvas *canvas, const TslScene *scene, const GArray *values,
                           TslRange range, TslRect area)
{
    const double truth = true_entry(scene);
    g_autofree char *name = name_entry(scene);
    g_autofree char *title = g_strdup_printf(_("%s, after the data"), name);

    tsl_range_include(&range, truth);

    const TslAxes axes = tsl_histogram_draw(canvas, area, values,
                                            (TslAxis){tsl_range_pad(range, 0.25), .title = title});
    draw_prior(canvas, &axes, prior_deviation(scene));
    if (isfinite(truth))
        tsl_canvas_true_line(canvas, tsl_axes_point(&axes, truth, 0),
                             tsl_axes_point(&axes, truth, axes.y.range.high), canvas->theme.ink);
}

static void draw_belief(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const double deviation = prior_deviation(scene);
    const TslColour bars = tsl_colour_fade(canvas->theme.ink, TSL_BAR_OPACITY);
    g_autoptr(GArray) values = gather_draws(scene);
    g_autofree char *name = name_entry(scene);
    g_autofree char *title = g_strdup_printf(_("%s, before the data"), name);
    const bool is_wide = area.width >= SIDE_BY_SIDE;
    TslRect legend = {area.x, area.y, area.width, TSL_LINE};
    TslRect half = {area.x, area.y + TSL_LINE, is_wide ? area.width / 2 : area.width,
                    (area.height - TSL_LINE) / (is_wide ? 1 : 2)};
    TslRange range = TSL_RANGE_EMPTY;

    tsl_legend_add(canvas, &legend, TSL_KEY_LINE, canvas->theme.accent, _("prior"));
    tsl_legend_add(canvas, &legend, TSL_KEY_PATCH, bars, _("posterior"));
    tsl_legend_add_truth(canvas, scene, &legend);

    const TslAxes axes = tsl_axes_draw(
        canvas, half,
        (TslAxis){{-PRIOR_REACH * deviation, PRIOR_REACH * deviation}, .title = title},
        (TslAxis){{0, 1.2 * gsl_ran_gaussian_pdf(0, deviation)}, .title = _("Density")});
    draw_prior(canvas, &axes, deviation);
    half.x += is_wide ? half.width : 0;
    half.y += is_wide ? 0 : half.height;
    if (values->len < LEAST_DRAWS) {
        tsl_canvas_notice(canvas, half, _("Too few draws so far"));
        return;
    }
    for (size_t i = 0; i < values->len; i++)
        tsl_range_include(&range, g_array_index(values, double, i));
    draw_posterior(canvas, scene, values, range, half);

    /* On the prior's scale, the posterior is a spike. */
    const double left = tsl_axes_point(&axes, range.low, 0).x;
    const double right = tsl_axes_point(&axes, range.high, 0).x;
    tsl_canvas_fill(canvas, (TslRect){left, axes.frame.y, fmax(right - left, 2), axes.frame.height},
                    bars);
}

const TslPlot tsl_plot_belief = {
    .name = "belief",
    .title = N_("Prior and Posterior"),
    .help = N_("What is believed of one entry of A, before and after the data"),
    .height = belief_height,
    .draw = draw_belief,
};
