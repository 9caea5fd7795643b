#include "plot/charts/tsl-plots.h"

#include <glib/gi18n-lib.h>

#include "plot/charts/tsl-history.h"

/* More lines than this are a tangle; then only the scatter's two channels are traced. */
#define MOST_LINES 32

#define INTERVAL_OPACITY 0.25

static double entries_height(const TslScene *scene)
{
    return tsl_scene_is_room(scene) ? 0 : 156;
}

static bool traces_all(const TslEstimate *estimate)
{
    return estimate->n_channels * estimate->n_sources <= MOST_LINES;
}

static bool is_traced(const TslScene *scene, size_t channel)
{
    return traces_all(tsl_scene_estimate(scene)) || channel == scene->view.scatter_channels[0] ||
           channel == scene->view.scatter_channels[1];
}

static void draw_interval(TslCanvas *canvas, const TslAxes *axes, TslInterval interval,
                          TslColour colour)
{
    const double top = tsl_axes_point(axes, 0, interval.high).y;
    const double bottom = tsl_axes_point(axes, 0, interval.low).y;

    if (isfinite(top + bottom))
        tsl_canvas_fill(canvas, (TslRect){axes->frame.x, top, axes->frame.width, bottom - top},
                        tsl_colour_fade(colour, INTERVAL_OPACITY));
}

static void draw_entries(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const size_t n_sources = estimate->n_sources;
    const size_t n_entries = estimate->n_channels * n_sources;
    const TslHistory history = tsl_history_latest(scene, tsl_have_same_shape);
    const bool has_truth = tsl_scene_has_truth(scene);
    const size_t *pair = scene->view.scatter_channels;
    g_autofree char *title = traces_all(estimate)
                                 ? g_strdup(_("Entry of A"))
                                 : g_strdup_printf(_("A, rows %zu, %zu"), pair[0] + 1, pair[1] + 1);
    const TslInterval *intervals = estimate->mixing_intervals;
    TslRect legend;
    TslRange range = TSL_RANGE_EMPTY;

    for (size_t i = 0; i < n_entries; i++) {
        if (!is_traced(scene, i / n_sources))
            continue;
        tsl_history_measure(history, tsl_mixing_entry, i, &range);
        if (intervals) {
            tsl_range_include(&range, intervals[i].low);
            tsl_range_include(&range, intervals[i].high);
        }
        if (has_truth)
            tsl_range_include(&range, tsl_scene_true_mixing(scene, i / n_sources, i % n_sources));
    }

    const TslAxes axes =
        tsl_history_draw_axes(canvas, tsl_legend_draw_sources(canvas, scene, area, &legend),
                              history, (TslAxis){tsl_range_pad(range, 0.06), .title = title});
    tsl_legend_add_truth(canvas, scene, &legend);
    if (intervals)
        tsl_legend_add(canvas, &legend, TSL_KEY_PATCH,
                       tsl_colour_fade(canvas->theme.ink, INTERVAL_OPACITY), _("90%"));
    for (size_t i = 0; i < n_entries; i++) {
        const TslColour colour = tsl_theme_source(&canvas->theme, i % n_sources);

        if (!is_traced(scene, i / n_sources))
            continue;
        if (intervals)
            draw_interval(canvas, &axes, intervals[i], colour);
        if (has_truth) {
            const double value = tsl_scene_true_mixing(scene, i / n_sources, i % n_sources);
            tsl_canvas_true_line(canvas, tsl_axes_point(&axes, axes.x.range.low, value),
                                 tsl_axes_point(&axes, axes.x.range.high, value),
                                 tsl_colour_fade(colour, 0.7));
        }
        tsl_history_draw(canvas, &axes, history, tsl_mixing_entry, i, colour);
    }
}

const TslPlot tsl_plot_entries = {
    .name = "entries",
    .title = N_("A over the Iterations"),
    .help = N_("Each entry of the mixing matrix, in the colour of its source"),
    .height = entries_height,
    .draw = draw_entries,
};
