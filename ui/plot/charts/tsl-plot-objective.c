#include "plot/charts/tsl-plots.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/charts/tsl-history.h"

/* In nats a site. A smaller change should look like none. */
#define LEAST_SPAN 1e-4

static double objective_height(const TslScene *scene G_GNUC_UNUSED)
{
    return 144;
}

static bool has_same_objective(const TslEstimate *earlier, const TslEstimate *present)
{
    /* A sample's objective is not the whole's. */
    return g_strcmp0(earlier->objective_name, present->objective_name) == 0 &&
           earlier->step.is_start == present->step.is_start;
}

static double objective_of(const TslEstimate *estimate, size_t index G_GNUC_UNUSED)
{
    return estimate->objective;
}

static void draw_objective(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const char *name = tsl_scene_estimate(scene)->objective_name;
    const TslHistory history = tsl_history_latest(scene, has_same_objective);
    TslRect legend = {area.x, area.y, area.width, TSL_LINE};
    TslRange range = TSL_RANGE_EMPTY;

    if (name)
        tsl_legend_add(canvas, &legend, TSL_KEY_LINE, canvas->theme.accent, _(name));
    tsl_history_measure(history, objective_of, 0, &range);
    range.low = fmin(range.low, range.high - LEAST_SPAN);

    const TslAxes axes = tsl_history_draw_axes(
        canvas, (TslRect){area.x, area.y + TSL_LINE, area.width, area.height - TSL_LINE}, history,
        (TslAxis){.range = tsl_range_pad(range, 0.08)});
    tsl_history_draw(canvas, &axes, history, objective_of, 0, canvas->theme.accent);
}

const TslPlot tsl_plot_objective = {
    .name = "objective",
    .title = N_("Objective"),
    .help = N_("What the estimator climbs; higher is better"),
    .height = objective_height,
    .draw = draw_objective,
};
