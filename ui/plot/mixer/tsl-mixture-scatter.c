#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/canvas/tsl-formula.h"
#include "plot/mixer/tsl-mixture-scene.h"

#define N_POINTS 4000
#define HANDLE_RADIUS 10.0
#define LABEL_SIZE 16.0

/* What tsl_axes_draw() takes beside and under the frame, which is to be square. */
#define SIDE_MARGINS 55.0
#define END_MARGINS (TSL_X_AXIS_HEIGHT + TSL_LINE / 2)

static TslAxes draw_axes(TslCanvas *canvas, const TslMixtureScene *scene, TslRect area)
{
    const double side = fmax(floor(fmin(area.width - SIDE_MARGINS, area.height - END_MARGINS)), 1);
    const TslRange range = {-scene->reach, scene->reach};

    return tsl_axes_draw(
        canvas, (TslRect){area.x, area.y, side + SIDE_MARGINS, side + END_MARGINS},
        (TslAxis){range, tsl_channel_title(scene->mixture->data[scene->pair[0]]), .whole = true},
        (TslAxis){range, tsl_channel_title(scene->mixture->data[scene->pair[1]]), .whole = true});
}

TslAxes tsl_mixture_scatter_axes(const TslMixtureScene *scene, const TslTheme *theme, TslRect area)
{
    g_autoptr(TslCanvas) scratch = tsl_canvas_new_image(1, 1, 1, theme);

    return draw_axes(scratch, scene, area);
}

TslPoint tsl_mixture_arrow_tip(const TslMixtureScene *scene, const TslAxes *axes, size_t source)
{
    return tsl_axes_point(axes, TSL_ARROW_LENGTH * scene->recipe.mixing[scene->pair[0]][source],
                          TSL_ARROW_LENGTH * scene->recipe.mixing[scene->pair[1]][source]);
}

/* Bolder than in other plots, since here the cloud's shape is the lesson. */
static void draw_sites(TslCanvas *canvas, const TslMixtureScene *scene, const TslAxes *axes)
{
    const float *across = scene->mixture->data[scene->pair[0]]->values;
    const float *upward = scene->mixture->data[scene->pair[1]]->values;
    const size_t step = tsl_sampling_step(scene->mixture->grid, N_POINTS);

    for (size_t site = 0; site < tsl_grid_sites(scene->mixture->grid); site += step) {
        const TslPoint point = tsl_axes_point(axes, (double)across[site], (double)upward[site]);

        if (tsl_rect_contains(axes->frame, point))
            tsl_canvas_fill(canvas, (TslRect){point.x - 1, point.y - 1, 2, 2},
                            tsl_colour_fade(canvas->theme.ink, 0.3));
    }
}

/* Beyond the handle, or as near to that as the frame allows. */
static void draw_label(TslCanvas *canvas, const TslAxes *axes, TslPoint tip, size_t source)
{
    const TslRect frame = axes->frame;
    const TslPoint centre = tsl_rect_centre(frame);
    const double angle = atan2(tip.y - centre.y, tip.x - centre.x);
    const double distance = HANDLE_RADIUS + LABEL_SIZE * 0.8;
    const TslPoint at = {
        fmin(fmax(tip.x + distance * cos(angle) - LABEL_SIZE / 2, frame.x),
             frame.x + frame.width - LABEL_SIZE),
        fmin(fmax(tip.y + distance * sin(angle) + LABEL_SIZE / 4, frame.y + LABEL_SIZE),
             frame.y + frame.height - LABEL_SIZE / 2)};
    g_autofree char *symbol = g_strdup_printf("f_%zu", source + 1);

    tsl_formula_draw(canvas, symbol, LABEL_SIZE, at, tsl_theme_source(&canvas->theme, source));
}

static void draw_column(TslCanvas *canvas, const TslMixtureScene *scene, const TslAxes *axes,
                        size_t source)
{
    const TslColour colour = tsl_theme_source(&canvas->theme, source);
    const TslPoint tip = tsl_mixture_arrow_tip(scene, axes, source);

    cairo_new_path(canvas->cr);
    cairo_arc(canvas->cr, tip.x, tip.y, HANDLE_RADIUS, 0, 2 * G_PI);
    tsl_canvas_set_colour(canvas, tsl_colour_fade(canvas->theme.paper, 0.7));
    cairo_fill_preserve(canvas->cr);
    tsl_canvas_set_colour(canvas, tsl_colour_fade(colour, 0.2));
    cairo_fill_preserve(canvas->cr);
    tsl_canvas_stroke(canvas, tsl_colour_fade(colour, 0.8), 1.3);
    tsl_canvas_arrow(canvas, tsl_axes_point(axes, 0, 0), tip, colour);
    draw_label(canvas, axes, tip, source);
}

static void draw(TslCanvas *canvas, gconstpointer data, TslRect area)
{
    const TslMixtureScene *scene = data;
    const TslAxes axes = draw_axes(canvas, scene, area);
    const TslColour rule = tsl_colour_fade(canvas->theme.ink, 0.2);
    const TslPoint centre = tsl_axes_point(&axes, 0, 0);

    tsl_canvas_fill(canvas, (TslRect){floor(centre.x), axes.frame.y, 1, axes.frame.height}, rule);
    tsl_canvas_fill(canvas, (TslRect){axes.frame.x, floor(centre.y), axes.frame.width, 1}, rule);
    draw_sites(canvas, scene, &axes);
    for (size_t source = 0; source < scene->recipe.n_sources; source++)
        draw_column(canvas, scene, &axes, source);
}

TslPanel *tsl_mixture_scatter_new(const TslMixtureScene *scene)
{
    return tsl_mixture_panel_new(
        scene, (TslPanel){_("Channels and A’s Columns"), draw, .width = 360, .height = 350});
}
