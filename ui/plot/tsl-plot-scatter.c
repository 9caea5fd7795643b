#include "plot/tsl-plots.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/tsl-axes.h"
#include "plot/tsl-rows.h"

#define N_POINTS 4000

/* Standard deviations from the mean to the farthest edge, and to an arrow's tip. */
#define REACH 4.5
#define ARROW_REACH 2.2

#define HEAD_LENGTH 9.0

static double scatter_height(const TslScene *scene)
{
    return tsl_scene_dataset(scene)->n_data > 1 ? 232 : 0;
}

static char *title_of(const TslScene *scene, size_t axis)
{
    const TslPlane plane =
        tsl_plane_of_channel(tsl_scene_dataset(scene), scene->view.scatter_channels[axis]);

    return *plane.note ? g_strdup_printf("%s (%s)", plane.title, plane.note)
                       : g_strdup(plane.title);
}

static TslRange range_of(const TslChannel *channel)
{
    const double reach = REACH * channel->deviation;
    TslRange range = {fmax(channel->min, channel->mean - reach),
                      fmin(channel->max, channel->mean + reach)};

    tsl_range_include(&range, channel->mean - ARROW_REACH * channel->deviation);
    tsl_range_include(&range, channel->mean + ARROW_REACH * channel->deviation);
    return tsl_range_pad(range, 0);
}

static void draw_points(TslCanvas *canvas, const TslAxes *axes, TslGrid grid, const TslChannel *x,
                        const TslChannel *y)
{
    const size_t step = tsl_sampling_step(grid, N_POINTS);
    const double opacity = tsl_grid_sites(grid) < N_POINTS / 8 ? 0.6 : 0.2;

    for (size_t site = 0; site < tsl_grid_sites(grid); site += step) {
        const TslPoint point = tsl_axes_point(axes, x->origin + (double)x->values[site],
                                              y->origin + (double)y->values[site]);
        if (tsl_rect_contains(axes->frame, point))
            tsl_canvas_fill(canvas, (TslRect){point.x - 0.8, point.y - 0.8, 1.6, 1.6},
                            tsl_colour_fade(canvas->theme.ink, opacity));
    }
}

static void draw_arrow(TslCanvas *canvas, TslPoint from, TslPoint to, TslColour colour)
{
    const double length = hypot(to.x - from.x, to.y - from.y);
    const double head = fmin(HEAD_LENGTH, length);
    cairo_t *cr = canvas->cr;

    if (!(length >= 1))
        return;
    cairo_save(cr);
    cairo_translate(cr, from.x, from.y);
    cairo_rotate(cr, atan2(to.y - from.y, to.x - from.x));
    tsl_canvas_line(canvas, (TslPoint){0, 0}, (TslPoint){length - head, 0}, colour, 2.4);
    cairo_move_to(cr, length, 0);
    cairo_line_to(cr, length - head, head / 2);
    cairo_line_to(cr, length - head, -head / 2);
    cairo_fill(cr);
    cairo_restore(cr);
}

static TslPoint tip_of(const TslAxes *axes, TslPoint mean, TslPoint column, double reach)
{
    return tsl_axes_point(axes, mean.x + reach * column.x, mean.y + reach * column.y);
}

static void draw_columns(TslCanvas *canvas, const TslScene *scene, const TslAxes *axes,
                         TslPoint mean)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const size_t *pair = scene->view.scatter_channels;

    for (size_t source = 0; source < estimate->n_sources; source++) {
        const TslColour colour = tsl_theme_source(&canvas->theme, source);
        const TslPoint column = {estimate->mixing[pair[0] * estimate->n_sources + source],
                                 estimate->mixing[pair[1] * estimate->n_sources + source]};

        if (tsl_scene_has_truth(scene)) {
            const TslPoint truth = {tsl_scene_true_mixing(scene, pair[0], source),
                                    tsl_scene_true_mixing(scene, pair[1], source)};
            tsl_canvas_true_line(canvas, tip_of(axes, mean, truth, -3 * REACH),
                                 tip_of(axes, mean, truth, 3 * REACH), colour);
        }
        draw_arrow(canvas, tip_of(axes, mean, column, 0), tip_of(axes, mean, column, ARROW_REACH),
                   colour);
    }
}

static void draw_scatter(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const TslChannel *x = dataset->data[scene->view.scatter_channels[0]];
    const TslChannel *y = dataset->data[scene->view.scatter_channels[1]];
    g_autofree char *x_title = title_of(scene, 0);
    g_autofree char *y_title = title_of(scene, 1);
    const TslAxes axes = tsl_axes_draw(canvas, tsl_legend_draw_sources(canvas, scene, area),
                                       (TslAxis){range_of(x), .title = x_title},
                                       (TslAxis){range_of(y), .title = y_title});

    tsl_canvas_push_clip(canvas, axes.frame);
    draw_points(canvas, &axes, dataset->grid, x, y);
    if (isfinite(x->mean + y->mean))
        draw_columns(canvas, scene, &axes, (TslPoint){x->mean, y->mean});
    cairo_restore(canvas->cr);
}

const TslPlot tsl_plot_scatter = {
    .title = N_("Channels and A’s Columns"),
    .help = N_("Each dot is a site; each arrow is the direction in which one source moves it"),
    .height = scatter_height,
    .draw = draw_scatter,
    .uses_channel_pair = true,
};
