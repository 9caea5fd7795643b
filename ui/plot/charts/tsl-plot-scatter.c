#include "plot/charts/tsl-plots.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/charts/tsl-scatter.h"
#include "plot/scene/tsl-axes.h"
#include "plot/scene/tsl-points.h"
#include "plot/scene/tsl-rows.h"
#include "run/tsl-steer.h"

/* Standard deviations from the mean to the farthest edge, and to an arrow's tip. */
#define REACH 4.5
#define ARROW_REACH 2.2

/* Standard deviations from a component's mean to its ellipse. */
#define ELLIPSE_REACH 2.0
#define ELLIPSE_CORNERS 48

static double scatter_height(const TslScene *scene)
{
    return tsl_scene_dataset(scene)->n_data > 1 && !tsl_scene_is_room(scene) ? 232 : 0;
}

static char *title_of(const TslScene *scene, size_t axis)
{
    const TslPlane plane =
        tsl_plane_of_channel(tsl_scene_dataset(scene), scene->view.scatter_channels[axis]);

    g_autofree char *name =
        *plane.note ? g_strdup_printf("%s (%s)", plane.title, plane.note) : g_strdup(plane.title);

    if (!tsl_scene_result(scene)->domain_points)
        return g_steal_pointer(&name);
    if (tsl_scene_prior(scene).domain == TSL_DOMAIN_DIFFERENCES)
        return g_strdup_printf(_("%s, differences"), name);
    return g_strdup_printf(_("%s, coefficients"), name);
}

static GArray *sample_channel(const TslScene *scene, size_t axis)
{
    g_autofree double *weights = g_new0(double, tsl_scene_dataset(scene)->n_data);

    weights[scene->view.scatter_channels[axis]] = 1;
    return tsl_points_project(scene, weights);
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

static void draw_ellipse(TslCanvas *canvas, const TslScene *scene, const TslAxes *axes,
                         size_t component)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const size_t m = estimate->n_channels;
    const size_t x = scene->view.scatter_channels[0];
    const size_t y = scene->view.scatter_channels[1];
    const double *mean = estimate->mixture.means + component * m;
    const double *covariance = estimate->mixture.covariances + component * m * m;
    /* The Cholesky factor takes a circle to the ellipse. */
    const double across = sqrt(covariance[x * m + x]);
    const double shear = across > 0 ? covariance[x * m + y] / across : 0;
    const double upward = sqrt(fmax(covariance[y * m + y] - shear * shear, 0));
    const double share =
        estimate->mixture.weights[component] * (double)estimate->mixture.n_components;
    const double strength = estimate->step.stage == TSL_STAGE_MIXTURE ? 1 : 0.4;

    for (int corner = 0; corner < ELLIPSE_CORNERS; corner++) {
        const double u = ELLIPSE_REACH * cos(2 * G_PI * corner / ELLIPSE_CORNERS);
        const double v = ELLIPSE_REACH * sin(2 * G_PI * corner / ELLIPSE_CORNERS);
        const TslPoint point =
            tsl_axes_point(axes, mean[x] + across * u, mean[y] + shear * u + upward * v);

        cairo_line_to(canvas->cr, point.x, point.y);
    }
    cairo_close_path(canvas->cr);
    tsl_canvas_stroke(
        canvas, tsl_colour_fade(canvas->theme.accent, strength * fmin(0.4 + 0.6 * share, 1)), 1.3);
}

static TslPoint tip_of(const TslAxes *axes, TslPoint mean, TslPoint column, double reach)
{
    return tsl_axes_point(axes, mean.x + reach * column.x, mean.y + reach * column.y);
}

/* Outside the values the sources have no common scale, so each arrow reaches as far. */
static double reach_of(const TslScene *scene, const TslAxes *axes, TslPoint column)
{
    if (!tsl_scene_result(scene)->domain_points)
        return ARROW_REACH;
    return 0.8 / hypot(column.x / axes->x.range.high, column.y / axes->y.range.high);
}

static TslPoint column_of(const TslScene *scene, size_t source)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const size_t *pair = scene->view.scatter_channels;

    return (TslPoint){estimate->mixing[pair[0] * estimate->n_sources + source],
                      estimate->mixing[pair[1] * estimate->n_sources + source]};
}

static void draw_columns(TslCanvas *canvas, const TslScene *scene, const TslAxes *axes,
                         TslPoint mean)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const size_t *pair = scene->view.scatter_channels;

    for (size_t source = 0; source < estimate->n_sources; source++) {
        const TslColour colour = tsl_theme_source(&canvas->theme, source);
        const TslPoint column = column_of(scene, source);

        if (tsl_scene_has_truth(scene)) {
            const TslPoint truth = {tsl_scene_true_mixing(scene, pair[0], source),
                                    tsl_scene_true_mixing(scene, pair[1], source)};
            const double far = 6 * reach_of(scene, axes, truth);

            tsl_canvas_true_line(canvas, tip_of(axes, mean, truth, -far),
                                 tip_of(axes, mean, truth, far), colour);
        }
        const TslPoint tip = tip_of(axes, mean, column, reach_of(scene, axes, column));

        tsl_canvas_arrow(canvas, tip_of(axes, mean, column, 0), tip, colour);
        if (source < tsl_count_locked(tsl_scene_result(scene))) {
            cairo_rectangle(canvas->cr, tip.x - 5, tip.y - 5, 10, 10);
            tsl_canvas_stroke(canvas, colour, 1.5);
        }
    }
}

static TslScatterFrame draw_frame(TslCanvas *canvas, const TslScene *scene, const GArray *across,
                                  const GArray *upward, TslRect area)
{
    const TslDataset *dataset = tsl_result_corrected(tsl_scene_result(scene));
    const TslChannel *x = dataset->data[scene->view.scatter_channels[0]];
    const TslChannel *y = dataset->data[scene->view.scatter_channels[1]];
    g_autofree char *x_title = title_of(scene, 0);
    g_autofree char *y_title = title_of(scene, 1);
    const bool is_centred = tsl_scene_result(scene)->domain_points != NULL;
    TslScatterFrame frame = {
        tsl_axes_draw(
            canvas, (TslRect){area.x, area.y + TSL_LINE, area.width, area.height - TSL_LINE},
            (TslAxis){is_centred ? tsl_points_reach(across) : range_of(x), .title = x_title},
            (TslAxis){is_centred ? tsl_points_reach(upward) : range_of(y), .title = y_title}),
        is_centred ? (TslPoint){0, 0} : (TslPoint){x->mean, y->mean},
    };

    frame.axes.x.title = frame.axes.y.title = NULL;
    return frame;
}

TslScatterFrame tsl_scatter_measure(const TslScene *scene, const TslTheme *theme, TslRect area)
{
    g_autoptr(TslCanvas) canvas = tsl_canvas_new_image(1, 1, 1, theme);
    g_autoptr(GArray) across = sample_channel(scene, 0);
    g_autoptr(GArray) upward = sample_channel(scene, 1);

    return draw_frame(canvas, scene, across, upward, area);
}

TslPoint tsl_scatter_tip(const TslScene *scene, const TslScatterFrame *frame, size_t source)
{
    const TslPoint column = column_of(scene, source);

    return tip_of(&frame->axes, frame->mean, column, reach_of(scene, &frame->axes, column));
}

void tsl_scatter_aim(const TslScene *scene, const TslScatterFrame *frame, size_t source,
                     TslPoint tip, double *column)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const TslAxes *axes = &frame->axes;
    const TslPoint root = tsl_axes_point(axes, frame->mean.x, frame->mean.y);
    const double reach = reach_of(scene, axes, column_of(scene, source));

    for (size_t row = 0; row < estimate->n_channels; row++)
        column[row] = estimate->mixing[row * estimate->n_sources + source];
    column[scene->view.scatter_channels[0]] =
        (tip.x - root.x) / axes->frame.width * (axes->x.range.high - axes->x.range.low) / reach;
    column[scene->view.scatter_channels[1]] =
        (root.y - tip.y) / axes->frame.height * (axes->y.range.high - axes->y.range.low) / reach;
}

static void draw_scatter(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    g_autoptr(GArray) across = sample_channel(scene, 0);
    g_autoptr(GArray) upward = sample_channel(scene, 1);
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const bool has_columns = estimate->step.stage != TSL_STAGE_MIXTURE;
    const TslScatterFrame frame = draw_frame(canvas, scene, across, upward, area);
    const TslAxes axes = frame.axes;
    const TslPoint mean = frame.mean;
    TslRect legend = {area.x, area.y, area.width, TSL_LINE};

    if (has_columns) {
        tsl_legend_draw_sources(canvas, scene, area, &legend);
        tsl_legend_add_truth(canvas, scene, &legend);
    }
    if (estimate->mixture.n_components > 0)
        tsl_legend_add(canvas, &legend, TSL_KEY_LINE, canvas->theme.accent, _("mixture"));

    tsl_canvas_push_clip(canvas, axes.frame);
    tsl_axes_draw_points(canvas, &axes, across, upward);
    for (size_t component = 0; component < estimate->mixture.n_components; component++)
        draw_ellipse(canvas, scene, &axes, component);
    if (has_columns && isfinite(mean.x + mean.y))
        draw_columns(canvas, scene, &axes, mean);
    cairo_restore(canvas->cr);
}

const TslPlot tsl_plot_scatter = {
    .name = "scatter",
    .title = N_("Channels and A’s Columns"),
    .help = N_("Each dot is a site; each arrow is the direction in which one source moves it. Drag "
               "a tip to start from there."),
    .height = scatter_height,
    .draw = draw_scatter,

};
