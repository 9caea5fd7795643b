#include "plot/tsl-history.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* The axis grows by this many iterations at a time, so that it mostly stands still. */
#define AXIS_STRIDE 10.0

TslHistory tsl_history_latest(const TslScene *scene, TslComparable comparable)
{
    const GPtrArray *all = scene->snapshot->history;
    size_t first = all->len;

    while (first > 0 && comparable(all->pdata[first - 1], tsl_scene_estimate(scene)))
        first--;
    if (first == all->len)
        return (TslHistory){&tsl_scene_result(scene)->estimate, 1};
    return (TslHistory){(TslEstimate *const *)all->pdata + first, all->len - first};
}

TslAxis tsl_history_axis(TslHistory history)
{
    const double first = (double)history.estimates[0]->iteration;
    const double last = (double)history.estimates[history.count - 1]->iteration;
    const double end = AXIS_STRIDE * ceil(fmax(last, first + 1) / AXIS_STRIDE);

    return (TslAxis){{first, end}, _("Iteration"), .whole = true};
}

void tsl_history_measure(TslHistory history, TslQuantity quantity, size_t index, TslRange *range)
{
    for (size_t i = 0; i < history.count; i++)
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
