#include "plot/bayes/tsl-plot-posterior.h"

#include <glib/gi18n-lib.h>

#include "plot/bayes/tsl-relief.h"
#include "plot/charts/tsl-history.h"
#include "plot/charts/tsl-plots.h"
#include "settings/tsl-given-mixing.h"

/* Around a map. */
#define LEFT 48.0
#define RIGHT 14.0
#define TOP (TSL_LINE + 6)
#define FOOT (TSL_X_AXIS_HEIGHT + 2 * TSL_LINE + 4)
#define LEAST_SIDE 130.0

#define MOST_MODES 5
#define MOST_DOTS ((size_t)400) /* for each chain */
#define LEAST_APART 2.0         /* degrees between the columns of a start */
/* In standard deviations: the ellipse that holds 90% of a Gaussian. */
#define ELLIPSE_REACH 2.146

#define WHITE ((TslColour){1, 1, 1, 1})
#define SKY ((TslColour){0.1, 0.75, 1, 1})
#define SHADOW ((TslColour){0, 0, 0, 0.75})

typedef struct {
    TslCanvas *canvas;
    const TslLandscape *landscape;
    TslAxes axes;
    const TslCloseUp *close_up; /* or NULL for the whole */
} Map;

static double side_for(TslRect area, double n_maps)
{
    return floor(fmax(fmin(area.width / n_maps - LEFT - RIGHT, area.height - TOP - FOOT), 1));
}

static bool has_close_up(TslRect area)
{
    return side_for(area, 2) >= fmax(LEAST_SIDE, 0.55 * side_for(area, 1));
}

TslRect tsl_posterior_frame(TslRect area)
{
    const double n_maps = has_close_up(area) ? 2 : 1;
    const double side = side_for(area, n_maps);

    return (TslRect){round(area.x + LEFT + (area.width - n_maps * (side + LEFT + RIGHT)) / 2),
                     round(area.y + TOP + (area.height - TOP - FOOT - side) / 2), side, side};
}

static TslPoint place(const Map *map, TslAngles angles)
{
    if (map->close_up)
        angles = tsl_angles_near(angles, map->close_up->centre);
    return tsl_axes_point(&map->axes, angles.first, angles.second);
}

static TslPoint place_mixing(const Map *map, const double *mixing)
{
    return place(map, tsl_landscape_locate(map->landscape, mixing));
}

/* With a rim, to stand out from any band. */
static void stroke_mark(TslCanvas *canvas, TslColour colour, double width)
{
    const bool is_light = colour.red + 2 * colour.green + colour.blue > 2.4;

    tsl_canvas_set_colour(canvas, is_light ? SHADOW : WHITE);
    cairo_set_line_width(canvas->cr, width + 1.6);
    cairo_stroke_preserve(canvas->cr);
    tsl_canvas_stroke(canvas, colour, width);
}

static void add_circle(TslCanvas *canvas, TslPoint at, double radius)
{
    cairo_new_sub_path(canvas->cr);
    cairo_arc(canvas->cr, at.x, at.y, radius, 0, 2 * G_PI);
}

static void draw_cross(TslCanvas *canvas, TslPoint at)
{
    for (int side = -1; side <= 1; side += 2) {
        cairo_move_to(canvas->cr, at.x - 5, at.y - 5 * side);
        cairo_line_to(canvas->cr, at.x + 5, at.y + 5 * side);
    }
    stroke_mark(canvas, WHITE, 1.4);
}

static void draw_peak(TslCanvas *canvas, TslPoint at)
{
    cairo_move_to(canvas->cr, at.x, at.y - 7);
    cairo_line_to(canvas->cr, at.x + 6, at.y + 4);
    cairo_line_to(canvas->cr, at.x - 6, at.y + 4);
    cairo_close_path(canvas->cr);
    stroke_mark(canvas, WHITE, 1);
}

static void draw_modes(const Map *map)
{
    const GArray *modes = tsl_landscape_modes(map->landscape);

    for (size_t i = 0; i < MIN(modes->len, MOST_MODES); i++) {
        const TslAngles at = g_array_index(modes, TslMode, i).at;

        draw_peak(map->canvas, place(map, at));
        draw_peak(map->canvas, place(map, (TslAngles){at.second, at.first}));
    }
}

static void draw_truth(const Map *map, const TslScene *scene)
{
    if (!tsl_scene_has_truth(scene))
        return;

    const TslAngles at =
        tsl_landscape_locate(map->landscape, tsl_scene_dataset(scene)->truth->mixing);
    draw_cross(map->canvas, place(map, at));
    draw_cross(map->canvas, place(map, (TslAngles){at.second, at.first}));
}

/* A path that leaves the whole map at one edge comes in again at the other. */
static void draw_path(const Map *map, TslHistory history, TslColour colour)
{
    TslPoint last = {NAN, NAN};

    for (size_t i = 0; i < history.count; i++) {
        const TslEstimate *estimate = history.estimates[i];
        const TslPoint at = place_mixing(map, estimate->mixing);
        const double leap = fmax(fabs(at.x - last.x), fabs(at.y - last.y));

        if (estimate->step.stage == TSL_STAGE_MIXTURE ||
            (estimate->n_draws > 0 && estimate->step.made.decision == TSL_LABELS_DRAWN &&
             estimate->step.stage == TSL_STAGE_MAIN))
            continue;
        if (isnan(leap))
            add_circle(map->canvas, at, 3.5);
        if (isnan(leap) || (!map->close_up && leap > map->axes.frame.width / 2))
            cairo_move_to(map->canvas->cr, at.x, at.y);
        cairo_line_to(map->canvas->cr, at.x, at.y);
        last = at;
    }
    stroke_mark(map->canvas, colour, 2);
}

static void draw_dots(const Map *map, TslHistory history, TslColour colour)
{
    for (size_t i = 0; i < history.count; i += 1 + history.count / MOST_DOTS) {
        const TslEstimate *estimate = history.estimates[i];

        for (size_t c = 0; c < estimate->n_draws && estimate->step.stage == TSL_STAGE_MAIN; c++)
            add_circle(map->canvas,
                       place_mixing(map, estimate->draws + 2 * c * estimate->n_channels), 1.2);
    }
    tsl_canvas_set_colour(map->canvas, tsl_colour_fade(SHADOW, 0.7));
    cairo_set_line_width(map->canvas->cr, 1);
    cairo_stroke_preserve(map->canvas->cr);
    tsl_canvas_set_colour(map->canvas, colour);
    cairo_fill(map->canvas->cr);
}

static void draw_ellipse(const Map *map, const TslEstimate *estimate, TslColour colour)
{
    const TslAngles centre = tsl_landscape_locate(map->landscape, estimate->mixing);
    const TslPoint middle = place(map, centre);
    const double count = (double)estimate->n_draws;
    double xx = 0, xy = 0, yy = 0;

    for (size_t i = 0; i < estimate->n_draws; i++) {
        const TslAngles drawn = tsl_angles_near(
            tsl_landscape_locate(map->landscape, estimate->draws + 2 * i * estimate->n_channels),
            centre);
        const TslPoint at = map->close_up ? place(map, drawn)
                                          : tsl_axes_point(&map->axes, drawn.first, drawn.second);

        xx += pow(at.x - middle.x, 2) / count;
        xy += (at.x - middle.x) * (at.y - middle.y) / count;
        yy += pow(at.y - middle.y, 2) / count;
    }
    for (int degree = 0; degree <= 360 && xx > 0; degree += 5) {
        const double u = ELLIPSE_REACH * cos(degree * G_PI / 180);
        const double v = ELLIPSE_REACH * sin(degree * G_PI / 180);

        cairo_line_to(map->canvas->cr, middle.x + u * sqrt(xx),
                      middle.y + u * xy / sqrt(xx) + v * sqrt(fmax(yy - xy * xy / xx, 0)));
    }
    stroke_mark(map->canvas, colour, 1.8);
}

static bool is_by(const TslRoute *route, TslEstimator estimator)
{
    return tsl_scene_result(route->scene)->settings.estimator == estimator;
}

static void draw_routes(const Map *map, const TslRoute *routes, size_t n_routes)
{
    TslCanvas *canvas = map->canvas;

    tsl_canvas_push_clip(canvas, map->axes.frame);
    for (const TslRoute *route = routes; route < routes + n_routes; route++)
        if (is_by(route, TSL_ESTIMATOR_GIBBS))
            draw_dots(map, tsl_history_latest(route->scene, tsl_have_same_shape), route->colour);
    if (!map->close_up)
        draw_modes(map);
    for (const TslRoute *route = routes; route < routes + n_routes; route++) {
        const TslEstimate *estimate = tsl_scene_estimate(route->scene);

        if (!map->close_up || !is_by(route, TSL_ESTIMATOR_GIBBS))
            draw_path(map, tsl_history_latest(route->scene, tsl_have_same_shape), route->colour);
        if (is_by(route, TSL_ESTIMATOR_LAPLACE) && estimate->n_draws > 0)
            draw_ellipse(map, estimate, route->colour);
        add_circle(canvas, place_mixing(map, estimate->mixing), 1.8);
        stroke_mark(canvas, route->colour, 3.6);
    }
    draw_truth(map, routes->scene);
    cairo_restore(canvas->cr);
}

static void draw_axes(const Map *map, const char *title)
{
    const TslRect frame = map->axes.frame;
    const TslTicks ticks =
        map->close_up ? tsl_axis_ticks(&map->axes.y, frame.height / 40) : (TslTicks){0, 50, 4};
    const TslTextStyle across = {TSL_TEXT_DIM, TSL_ALIGN_CENTRE,
                                 .max_width = frame.width + 2 * RIGHT};
    TslTextStyle upward = across;

    upward.upward = true;
    tsl_axes_draw_x(map->canvas, &map->axes);
    for (size_t i = 0; i < ticks.count; i++) {
        g_autofree char *label = tsl_ticks_label(ticks, i);
        const double y = tsl_axes_point(&map->axes, 0, tsl_ticks_value(ticks, i)).y;

        tsl_canvas_text(map->canvas, (TslPoint){frame.x - 4, y},
                        (TslTextStyle){TSL_TEXT_SMALL, .align = TSL_ALIGN_END}, label);
    }
    tsl_canvas_text(map->canvas, (TslPoint){frame.x - LEFT + 10, tsl_rect_centre(frame).y}, upward,
                    _("Column 2 (°)"));
    tsl_canvas_text(map->canvas, (TslPoint){tsl_rect_centre(frame).x, frame.y - TOP / 2}, across,
                    title);
}

static void draw_whole(Map *map, const TslScene *scene)
{
    g_autofree char *title = g_strdup_printf(tsl_scene_prior(scene).ties_neighbours &&
                                                     tsl_scene_result(scene)->settings.alpha[0] != 0
                                                 ? _("%zu sites, each alone")
                                                 : _("%zu sites"),
                                             tsl_landscape_count_sites(map->landscape));

    map->axes.x = map->axes.y = (TslAxis){{0, 180}, .title = _("Column 1 (°)")};
    tsl_relief_draw(map->canvas,
                    (TslRelief){tsl_landscape_heights(map->landscape), TSL_LANDSCAPE_NODES, true},
                    map->axes.frame);
    draw_axes(map, title);
}

static void draw_close_up(Map map, const TslScene *scene, const TslRoute *routes, size_t n_routes)
{
    map.axes.frame.x += map.axes.frame.width + LEFT + RIGHT;
    if (!tsl_step_has_prior(&tsl_scene_estimate(scene)->step)) {
        tsl_canvas_fill(map.canvas, map.axes.frame, tsl_colour_fade(map.canvas->theme.ink, 0.05));
        tsl_canvas_notice(map.canvas, map.axes.frame, _("A close-up comes with the run"));
        return;
    }

    const TslCloseUp near = tsl_landscape_close_up(map.landscape, tsl_scene_estimate(scene));
    map.close_up = &near;
    map.axes.x.range = (TslRange){near.centre.first - near.reach, near.centre.first + near.reach};
    map.axes.y.range = (TslRange){near.centre.second - near.reach, near.centre.second + near.reach};
    tsl_relief_draw(map.canvas, (TslRelief){near.heights, TSL_CLOSE_UP_NODES, false},
                    map.axes.frame);
    draw_axes(&map, _("Close-up"));
    draw_routes(&map, routes, n_routes);
}

static void add_mark(TslCanvas *canvas, TslRect *room, void (*draw)(TslCanvas *, TslPoint),
                     const char *text)
{
    const TslPoint at = {room->x + 7, tsl_rect_centre(*room).y};
    const double width = 26 + tsl_canvas_text_width(canvas, text);

    draw(canvas, at);
    tsl_canvas_text(canvas, (TslPoint){at.x + 10, at.y}, (TslTextStyle){.role = TSL_TEXT_DIM},
                    text);
    room->x += width;
    room->width -= width;
}

static void draw_legend(TslCanvas *canvas, const TslRoute *routes, size_t n_routes, TslRect room)
{
    TslRect below = {room.x, room.y + TSL_LINE + 2, room.width, TSL_LINE};

    add_mark(canvas, &room, draw_peak, _("mode"));
    if (tsl_scene_has_truth(routes->scene))
        add_mark(canvas, &room, draw_cross, _("true"));
    for (const TslRoute *route = routes; route < routes + n_routes; route++) {
        g_autofree char *text =
            g_strdup_printf(is_by(route, TSL_ESTIMATOR_LAPLACE) ? "%s, 90%%" : "%s", route->title);

        tsl_legend_add(canvas, &room,
                       is_by(route, TSL_ESTIMATOR_GIBBS) ? TSL_KEY_DOT : TSL_KEY_LINE,
                       route->colour, text);
    }

    const double used =
        8 + tsl_canvas_text(canvas, (TslPoint){below.x, tsl_rect_centre(below).y},
                            (TslTextStyle){.role = TSL_TEXT_DIM}, _("ln posterior"));
    below.x += used;
    below.width -= used;
    tsl_relief_draw_key(canvas, below);
}

static double height_of(const TslLandscape *landscape, const TslRoute *route)
{
    const TslEstimate *estimate = tsl_scene_estimate(route->scene);

    /* Joint MAP's classes are too narrow to stand for the posterior. */
    if (!tsl_has_landscape(tsl_scene_result(route->scene)) || is_by(route, TSL_ESTIMATOR_JMAP) ||
        !tsl_step_has_prior(&estimate->step))
        return -HUGE_VAL;
    return tsl_landscape_height_at(landscape, tsl_landscape_locate(landscape, estimate->mixing));
}

void tsl_posterior_draw(TslCanvas *canvas, const TslRoute *routes, size_t n_routes, TslRect area)
{
    g_autoptr(TslLandscape) first = NULL;
    const TslRoute *best = NULL;

    for (const TslRoute *route = routes; route < routes + n_routes; route++) {
        first = first ? first : tsl_scene_landscape(route->scene);
        if (first && (!best || height_of(first, route) > height_of(first, best)))
            best = route;
    }

    g_autoptr(TslLandscape) landscape = first ? tsl_scene_landscape(best->scene) : NULL;
    if (!landscape) {
        tsl_canvas_notice(canvas, area,
                          _("The landscape needs two sources, and a prior on each site"));
        return;
    }

    const TslRect frame = tsl_posterior_frame(area);
    const double left = n_routes > 1 ? area.x + RIGHT : frame.x - LEFT;
    Map map = {canvas, landscape, .axes.frame = frame};
    draw_whole(&map, best->scene);
    draw_routes(&map, routes, n_routes);
    if (has_close_up(area))
        draw_close_up(map, best->scene, routes, n_routes);
    draw_legend(canvas, routes, n_routes,
                (TslRect){left, frame.y + frame.height + TSL_X_AXIS_HEIGHT,
                          area.x + area.width - left, TSL_LINE});
}

bool tsl_posterior_start_at(const TslScene *scene, TslRect area, TslPoint point,
                            TslSettings *settings)
{
    const TslRect frame = tsl_posterior_frame(area);
    const TslAngles angles = {180 * (point.x - frame.x) / frame.width,
                              180 * (1 - (point.y - frame.y) / frame.height)};
    const size_t n_channels = tsl_scene_estimate(scene)->n_channels;

    if (!tsl_rect_contains(frame, point) ||
        fabs(remainder(angles.first - angles.second, 180)) < LEAST_APART)
        return false;

    g_autoptr(TslLandscape) landscape = tsl_scene_landscape(scene);
    g_autofree double *mixing = g_new(double, 2 * n_channels);
    if (!landscape)
        return false;
    tsl_landscape_mixing_at(landscape, angles, mixing);
    tsl_settings_start_from(settings, n_channels, 2, mixing);
    settings->n_sources = 2;
    settings->n_held = 0;
    return true;
}

static double posterior_height(const TslScene *scene)
{
    return tsl_has_landscape(tsl_scene_result(scene)) ? 280 : 0;
}

static void draw_posterior(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslEstimator estimator = tsl_scene_result(scene)->settings.estimator;
    const TslRoute route = {scene, tsl_choice_short_name(TSL_SETTING_ESTIMATOR, estimator), SKY};

    tsl_posterior_draw(canvas, &route, 1, area);
}

const TslPlot tsl_plot_posterior = {
    .name = "posterior",
    .title = N_("Posterior over A"),
    .help = N_("How probable each pair of directions is for A’s columns, after whitening. Click to "
               "start the run there."),
    .height = posterior_height,
    .draw = draw_posterior,
};
