#include "plot/charts/tsl-history.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/scene/tsl-stages.h"

/* The axis grows by this many iterations at a time, so that it mostly stands still. */
#define AXIS_STRIDE 10.0

TslHistory tsl_history_latest(const TslScene *scene, TslComparable comparable)
{
    const TslEstimate *present = tsl_scene_estimate(scene);
    const GPtrArray *all = (scene->finale ? scene->finale : scene->snapshot)->history;
    TslEstimate *const *estimates = (TslEstimate *const *)all->pdata;
    const size_t now = MIN(scene->snapshot->history->len, all->len);
    size_t first = now;
    size_t end = now;

    while (first > 0 && comparable(estimates[first - 1], present))
        first--;
    while (end < all->len && comparable(estimates[end], present))
        end++;

    TslHistory history = {estimates + first, now - first, .n_known = end - first};
    if (first == now)
        history = (TslHistory){&tsl_scene_result(scene)->estimate, 1, .n_known = 1};
    history.iterations = scene->finale
                             ? (TslRange){0, (double)scene->finale->result->estimate->iteration}
                             : (TslRange){(double)history.estimates[0]->iteration,
                                          (double)history.estimates[history.count - 1]->iteration};
    history.stages = (scene->finale ? scene->finale : scene->snapshot)->stages;
    return history;
}

TslAxes tsl_history_draw_axes(TslCanvas *canvas, TslRect area, TslHistory history, TslAxis y)
{
    const double first = history.iterations.low;
    const double last = history.iterations.high;
    const double end = AXIS_STRIDE * ceil(fmax(last, first + 1) / AXIS_STRIDE);

    /* The stages' names have a line of their own, above the curves. */
    const double lift = TSL_LINE / 2 - 2;
    const TslAxes axes =
        tsl_axes_draw(canvas, (TslRect){area.x, area.y + lift, area.width, area.height - lift},
                      (TslAxis){{first, end}, _("Step"), .whole = true}, y);
    const TslRect bands = {axes.frame.x, area.y - 1, axes.frame.width,
                           axes.frame.y + axes.frame.height - area.y + 1};

    tsl_stages_draw(canvas, history.stages, axes.x.range, bands);
    return axes;
}

void tsl_history_measure(TslHistory history, TslQuantity quantity, size_t index, TslRange *range)
{
    for (size_t i = 0; i < history.n_known; i++)
        tsl_range_include(range, quantity(history.estimates[i], index));
}

void tsl_history_draw(TslCanvas *canvas, const TslAxes *axes, TslHistory history,
                      TslQuantity quantity, size_t index, TslColour colour)
{
    const size_t step = 1 + history.count / (size_t)fmax(2 * axes->frame.width, 1);
    TslPoint point = {NAN, NAN};

    for (size_t i = (history.count - 1) % step; i < history.count; i += step) {
        const TslEstimate *estimate = history.estimates[i];

        point = tsl_axes_point(axes, (double)estimate->iteration, quantity(estimate, index));
        if (isfinite(point.y))
            cairo_line_to(canvas->cr, point.x, point.y);
    }
    tsl_canvas_stroke(canvas, colour, 1.5);
    if (isfinite(point.y)) {
        cairo_arc(canvas->cr, point.x, point.y, 2.5, 0, 2 * G_PI);
        cairo_fill(canvas->cr);
    }
}

TslColour tsl_colour_of_run(const TslTheme *theme, size_t run)
{
    /* Not the sources' colours, and only those that can be read on light and on dark paper. */
    static const size_t classes[2][4] = {{0, 6, 2, 4}, {5, 1, 2, 4}};

    return tsl_colour_of_class(classes[theme->dark][run % G_N_ELEMENTS(classes[0])]);
}
