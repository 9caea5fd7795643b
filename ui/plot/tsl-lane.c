#include "plot/tsl-lane.h"

#include <math.h>

#include "plot/tsl-axes.h"
#include "plot/tsl-tile.h"

#define BAND_STRIP 4.0
#define BAND_OPACITY 0.14

/* Samples for each pixel above which a line through them is slow, and no truer than columns. */
#define DENSE 1.5

static double level_of(const TslPlane *plane, TslRect area, float value)
{
    const double part = tsl_range_part(plane->range, (double)value);

    return area.y + 1 + (area.height - BAND_STRIP - 2) * (1 - CLAMP(part, -1, 2));
}

static void draw_columns(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area)
{
    const double pixel = 1 / tsl_canvas_scale(canvas);
    const size_t n_columns = (size_t)(area.width / pixel);
    const double per_column = window.width / (double)n_columns;

    for (size_t column = 0; column < n_columns; column++) {
        /* Neighbouring columns share a sample, which joins them up. */
        const size_t first = (size_t)(window.x + per_column * (double)column);
        const size_t last = (size_t)(window.x + per_column * (double)(column + 1));
        float least = INFINITY;
        float most = -INFINITY;

        for (size_t site = first; site <= MIN(last, plane->grid.width - 1); site++) {
            least = MIN(plane->values[site], least); /* in this order, NaN is passed over */
            most = MAX(plane->values[site], most);
        }
        if (least > most)
            continue;

        const double from = level_of(plane, area, least);
        const double to = level_of(plane, area, most);
        cairo_rectangle(canvas->cr, area.x + pixel * (double)column, fmin(from, to) - 0.6, pixel,
                        fabs(to - from) + 1.2);
    }
    cairo_fill(canvas->cr);
}

static void draw_line(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area)
{
    const size_t end = MIN((size_t)(window.x + window.width) + 2, plane->grid.width);

    for (size_t site = (size_t)fmax(window.x - 1, 0); site < end; site++) {
        const double x = area.x + area.width * ((double)site + 0.5 - window.x) / window.width;

        if (isnan(plane->values[site]))
            cairo_new_sub_path(canvas->cr);
        else
            cairo_line_to(canvas->cr, x, level_of(plane, area, plane->values[site]));
    }
    cairo_set_line_width(canvas->cr, 1.2);
    cairo_stroke(canvas->cr);
}

static void draw_bands(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area)
{
    const TslPlane labels = {.grid = plane->grid, .labels = plane->labels};
    const TslRect strip = {area.x, area.y + area.height - BAND_STRIP, area.width, BAND_STRIP};

    tsl_tile_draw(canvas, &labels, window, area, plane->values ? BAND_OPACITY : 1);
    tsl_tile_draw(canvas, &labels, window, strip, 1);
}

void tsl_lane_draw(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area,
                   TslColour colour)
{
    if (plane->labels)
        draw_bands(canvas, plane, window, area);
    else
        tsl_canvas_fill(canvas, area, tsl_colour_fade(canvas->theme.ink, 0.035));
    if (!plane->values || area.width < 1)
        return;

    tsl_canvas_push_clip(canvas, area);
    tsl_canvas_set_colour(canvas, colour);
    if (window.width > DENSE * area.width * tsl_canvas_scale(canvas))
        draw_columns(canvas, plane, window, area);
    else
        draw_line(canvas, plane, window, area);
    cairo_restore(canvas->cr);
}

void tsl_lane_draw_scale(TslCanvas *canvas, const TslPlane *plane, TslRect area, double width)
{
    const TslAxis axis = {.range = {plane->origin + plane->gain * plane->range.low,
                                    plane->origin + plane->gain * plane->range.high}};
    const TslTicks ticks = tsl_axis_ticks(&axis, fmax(area.height / (2 * TSL_LINE), 4));
    const double right = area.x + area.width;
    double free_below = area.y + area.height - BAND_STRIP;

    for (size_t i = 0; i < ticks.count; i++) {
        const double value = (tsl_ticks_value(ticks, i) - plane->origin) / plane->gain;
        const double level = level_of(plane, area, (float)value);
        g_autofree char *label = tsl_ticks_label(ticks, i);

        if (level > free_below || level < area.y + 3)
            continue;
        tsl_canvas_fill(canvas, (TslRect){right, floor(level), 3, 1},
                        tsl_colour_fade(canvas->theme.ink, 0.4));
        tsl_canvas_text(canvas, (TslPoint){right + 5, level},
                        (TslTextStyle){TSL_TEXT_SMALL, .max_width = width}, label);
        free_below = level - 0.8 * TSL_LINE;
    }
}
