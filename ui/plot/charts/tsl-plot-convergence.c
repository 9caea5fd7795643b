#include "plot/charts/tsl-plots.h"

#include <glib/gi18n-lib.h>

#include "plot/charts/tsl-history.h"

static double convergence_height(const TslScene *scene)
{
    return tsl_scene_has_truth(scene) && !tsl_scene_is_room(scene) ? 150 : 0;
}

static double angle_of(const TslEstimate *estimate, size_t index G_GNUC_UNUSED)
{
    return estimate->step.stage == TSL_STAGE_MIXTURE ? (double)NAN
                                                     : tsl_angle_on_axis(estimate->angle);
}

static void draw_convergence(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslHistory history = tsl_history_latest(scene, tsl_have_same_shape);
    TslRange range = TSL_RANGE_EMPTY;

    tsl_history_measure(history, angle_of, 0, &range);

    const TslAxes axes = tsl_history_draw_axes(canvas, area, history, tsl_angle_axis(range));
    tsl_history_draw(canvas, &axes, history, angle_of, 0, canvas->theme.accent);
}

const TslPlot tsl_plot_convergence = {
    .name = "convergence",
    .title = N_("A’s Way to the Truth"),
    .help = N_("The mean angle between A’s columns and the true ones, on a logarithmic axis"),
    .height = convergence_height,
    .draw = draw_convergence,
};
