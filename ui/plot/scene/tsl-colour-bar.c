#include "plot/scene/tsl-colour-bar.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/scene/tsl-axes.h"

#define LONGEST_BAR 120.0
#define BAR_HEIGHT 8.0
#define N_STOPS 16

static TslColour colour_of_plane(const TslTheme *theme G_GNUC_UNUSED, gconstpointer data,
                                 double part)
{
    const TslPlane *plane = data;

    return plane->shading == TSL_SHADING_GREY
               ? tsl_map_colour(plane->map, plane->tint, tsl_curve_apply(plane->curve, part))
               : tsl_colour_of_heat(part);
}

static char *format_end(const TslPlane *plane, double value)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};

    if (plane->shading == TSL_SHADING_GREY)
        return tsl_format_number(plane->origin + plane->gain * value);
    if (!tsl_plane_is_logarithmic(plane))
        return g_strdup_printf("%.2g%s%s", value, value > 0 && *plane->note ? " " : "",
                               value > 0 ? plane->note : "");

    const long exponent = lround(log10(value));
    const long size = labs(exponent);
    return g_strconcat("10", exponent < 0 ? "⁻" : "", size > 9 ? raised[size / 10 % 10] : "",
                       raised[size % 10], NULL);
}

static void draw_ramp(TslCanvas *canvas, TslRamp colour_at, gconstpointer data, TslRect bar)
{
    cairo_pattern_t *ramp = cairo_pattern_create_linear(bar.x, 0, bar.x + bar.width, 0);

    for (int stop = 0; stop <= N_STOPS; stop++) {
        const double part = (double)stop / N_STOPS;
        const TslColour colour = colour_at(&canvas->theme, data, part);
        cairo_pattern_add_color_stop_rgb(ramp, part, colour.red, colour.green, colour.blue);
    }
    cairo_set_source(canvas->cr, ramp);
    cairo_rectangle(canvas->cr, bar.x, bar.y, bar.width, bar.height);
    cairo_fill(canvas->cr);
    cairo_pattern_destroy(ramp);
}

void tsl_ramp_draw(TslCanvas *canvas, TslRamp ramp, gconstpointer data, const char *low,
                   const char *high, TslRect room)
{
    const double left = room.x + tsl_canvas_text_width(canvas, low) + 4;
    const double right = room.x + room.width - tsl_canvas_text_width(canvas, high) - 12;
    const double middle = round(tsl_rect_centre(room).y);
    const TslRect bar = {left, middle - BAR_HEIGHT / 2, fmin(right - left, LONGEST_BAR),
                         BAR_HEIGHT};
    const TslTextStyle style = {.role = TSL_TEXT_DIM};

    if (bar.width < BAR_HEIGHT)
        return;
    tsl_canvas_text(canvas, (TslPoint){room.x, middle}, style, low);
    tsl_canvas_fill(canvas, (TslRect){bar.x - 0.5, bar.y - 0.5, bar.width + 1, bar.height + 1},
                    tsl_colour_fade(canvas->theme.ink, 0.3));
    draw_ramp(canvas, ramp, data, bar);
    tsl_canvas_text(canvas, (TslPoint){bar.x + bar.width + 4, middle}, style, high);
}

void tsl_colour_bar_draw(TslCanvas *canvas, const TslPlane *plane, TslRect room)
{
    if (plane->shading == TSL_SHADING_MARKS)
        tsl_legend_add(canvas, &room, TSL_KEY_LINE, canvas->theme.ink, _("new region"));
    if (!plane->values)
        return;

    g_autofree char *low = format_end(plane, plane->range.low);
    g_autofree char *high = format_end(plane, plane->range.high);
    tsl_ramp_draw(canvas, colour_of_plane, plane, low, high, room);
}
