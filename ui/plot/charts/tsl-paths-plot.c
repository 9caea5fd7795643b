#include "plot/charts/tsl-paths-plot.h"

#include <glib/gi18n-lib.h>

#include "plot/charts/tsl-plots.h"
#include "rooms/tsl-paths.h"

#define HEIGHT 300.0
#define LEAST_HEIGHT_OF_BOTH 170.0

/* In samples, and in dB. Each axis reaches so far either way, times a power of two. */
#define LEAST_DELAY 2.0
#define LEAST_LEVEL 12.0

typedef enum {
    DELAY,
    LEVEL
} Quantity;

typedef struct {
    const TslDataset *dataset;
    size_t first, count;
    TslPath paths[TSL_MAX_MICROPHONES];
} Paths;

size_t tsl_paths_microphone(const TslScene *scene)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const TslRoom *room = tsl_scene_estimate(scene)->room;
    size_t row = scene->view.scatter_channels[1];

    for (size_t i = 0; room && i < dataset->n_data &&
                       (row == room->reference || !(dataset->data[row]->deviation > 0));
         i++)
        row = (row + 1) % dataset->n_data;
    return row;
}

static Paths measure_paths(const TslScene *scene, size_t first, size_t count)
{
    const TslRoom *room = tsl_scene_estimate(scene)->room;
    Paths all = {tsl_scene_dataset(scene), first, room ? count : 0};

    for (size_t i = 0; i < all.count; i++)
        all.paths[i] = tsl_room_path(room, tsl_paths_microphone(scene), first + i);
    return all;
}

static double unit_of(const Paths *all, Quantity quantity)
{
    return quantity == DELAY && all->dataset->rate > 0 ? 1000 / all->dataset->rate : 1;
}

/* It goes by the whole sound, since a low band's delay may be anything. */
static TslAxis make_axis(const Paths *all, Quantity quantity)
{
    double reach = quantity == DELAY ? LEAST_DELAY : LEAST_LEVEL;

    for (const TslPath *path = all->paths; path < all->paths + all->count; path++)
        while (reach < 1.6 * fabs(quantity == DELAY ? path->delay : path->level) && reach < 1e6)
            reach *= 2;
    reach *= unit_of(all, quantity);
    return (TslAxis){{-reach, reach},
                     .title = quantity == LEVEL        ? _("Level (dB)")
                              : all->dataset->rate > 0 ? _("Delay (ms)")
                                                       : _("Delay (samples)")};
}

/* The line fades where the source has little power. */
static void draw_path(TslCanvas *canvas, const TslAxes *axes, const Paths *all, Quantity quantity,
                      size_t index)
{
    const TslPath *path = &all->paths[index];
    const TslColour colour = tsl_theme_source(&canvas->theme, all->first + index);
    const double unit = unit_of(all, quantity);
    TslPoint from = {NAN, NAN};

    for (const TslPathBand *band = path->bands; band < path->bands + TSL_PATH_BANDS; band++) {
        const double value = unit * (quantity == DELAY ? band->delay : band->level);
        const double most = 4 * axes->y.range.high;
        const TslPoint to =
            tsl_axes_point(axes, log10(2 * band->frequency * tsl_top_frequency(all->dataset)),
                           CLAMP(value, -most, most));

        if (isfinite(from.y + to.y))
            tsl_canvas_line(canvas, from, to,
                            tsl_colour_fade(colour, fmin(0.1 + 1.5 * sqrt(band->weight), 1)), 1.8);
        from = to;
    }
}

static void draw_quantity(TslCanvas *canvas, const Paths *all, TslAxis y, Quantity quantity,
                          const char *title, TslRect area)
{
    const double top = log10(tsl_top_frequency(all->dataset));
    const TslAxes axes = tsl_axes_draw(
        canvas, area,
        (TslAxis){{top - TSL_PATH_OCTAVES * log10(2), top}, title, .is_logarithmic = true}, y);

    tsl_canvas_push_clip(canvas, axes.frame);
    for (size_t i = 0; i < all->count; i++)
        draw_path(canvas, &axes, all, quantity, i);
    cairo_restore(canvas->cr);
}

void tsl_paths_draw(TslCanvas *canvas, const TslScene *scene, size_t first, size_t count,
                    TslRect area)
{
    const TslScene last = tsl_scene_for_axes(scene);
    const Paths all = measure_paths(scene, first, count);
    const Paths ends = scene->finale ? measure_paths(&last, first, count) : all;
    const char *title = tsl_frequency_title(all.dataset);
    const bool has_both = area.height >= LEAST_HEIGHT_OF_BOTH;
    const double upper = has_both ? round((area.height - TSL_LINE) / 2) : area.height;

    draw_quantity(canvas, &all, make_axis(&ends, DELAY), DELAY, has_both ? NULL : title,
                  (TslRect){area.x, area.y, area.width, upper});
    if (has_both)
        draw_quantity(canvas, &all, make_axis(&ends, LEVEL), LEVEL, title,
                      (TslRect){area.x, area.y + upper, area.width, area.height - upper});
}

static double paths_height(const TslScene *scene)
{
    return tsl_scene_is_room(scene) ? HEIGHT : 0;
}

static void draw_paths(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const TslChannel **channels = tsl_scene_dataset(scene)->data;

    if (!estimate->room) {
        tsl_canvas_notice(canvas, area, _("The fit has yet to begin"));
        return;
    }

    g_autofree char *pair = g_strdup_printf(
        _("Channel “%s” against “%s”"), tsl_channel_title(channels[tsl_paths_microphone(scene)]),
        tsl_channel_title(channels[estimate->room->reference]));
    area = tsl_legend_draw_sources(canvas, scene, area, NULL);
    tsl_canvas_text(canvas, (TslPoint){area.x, area.y + TSL_LINE / 2},
                    (TslTextStyle){TSL_TEXT_DIM, .max_width = area.width}, pair);
    tsl_paths_draw(canvas, scene, 0, estimate->n_sources,
                   (TslRect){area.x, area.y + TSL_LINE, area.width, area.height - TSL_LINE});
}

const TslPlot tsl_plot_paths = {
    .name = "paths",
    .title = N_("Delays and Levels"),
    .help = N_("How much later and louder one microphone hears each source than the first does; a "
               "line fades where its source is faint"),
    .height = paths_height,
    .draw = draw_paths,
};
