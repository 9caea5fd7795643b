#include "plot/charts/tsl-scree.h"

#include <glib/gi18n-lib.h>

#include "plot/scene/tsl-axes.h"

/* The elbow is among the first few, and they must be far enough apart to click. */
#define USUAL_COUNT 24

/* Lower than this is rounding. */
#define LEAST_POWER 1e-9

static size_t count_shown(const TslScene *scene)
{
    return MIN(scene->powers->len, MAX(USUAL_COUNT, 2 * tsl_scene_estimate(scene)->n_sources));
}

static double level_of(const TslScene *scene, size_t index)
{
    const double share = g_array_index(scene->powers, double, index) / scene->powers->len;

    return 10 * log10(fmax(share, LEAST_POWER));
}

static TslAxes draw_axes(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const size_t count = count_shown(scene);
    const TslRange levels = {level_of(scene, count - 1), level_of(scene, 0)};

    return tsl_axes_draw(
        canvas, area,
        (TslAxis){{0.5, (double)count + 0.5}, _("Principal component"), .whole = true},
        (TslAxis){tsl_range_pad(levels, 0.06), .title = _("Share of variance (dB)")});
}

void tsl_scree_draw(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslAxes axes = draw_axes(canvas, scene, area);
    const TslColour dim = tsl_colour_fade(canvas->theme.ink, 0.4);

    for (size_t i = 0; i < count_shown(scene); i++) {
        const TslPoint point = tsl_axes_point(&axes, (double)i + 1, level_of(scene, i));
        const TslColour colour =
            i < tsl_scene_estimate(scene)->n_sources ? canvas->theme.accent : dim;

        tsl_canvas_line(canvas, (TslPoint){point.x, axes.frame.y + axes.frame.height}, point,
                        tsl_colour_fade(colour, 0.35), 2);
        tsl_canvas_set_colour(canvas, colour);
        cairo_arc(canvas->cr, point.x, point.y, 3.5, 0, 2 * G_PI);
        cairo_fill(canvas->cr);
    }
}

size_t tsl_scree_pick(const TslScene *scene, const TslTheme *theme, TslRect area, double x)
{
    /* The frame depends on the widths of the ticks' labels, which only a canvas can measure. */
    g_autoptr(TslCanvas) canvas = tsl_canvas_new_image(1, 1, 1, theme);
    const TslRect frame = draw_axes(canvas, scene, area).frame;
    const double count = (double)count_shown(scene);

    return (size_t)fmin(fmax(ceil(count * (x - frame.x) / frame.width), 1), count);
}
