#include "plot/pictures/tsl-flag-marks.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "plot/scene/tsl-axes.h"

/* The least side of a mark, so that a single site shows however small it is drawn. */
#define LEAST_SIDE 2.0
#define OPACITY 0.55

static TslColour colour_of(const TslCanvas *canvas, TslFlag flag)
{
    return tsl_colour_fade(tsl_theme_diverging(&canvas->theme, flag == TSL_FLAG_GLITCH ? 1 : -1),
                           OPACITY);
}

/* The sites of the window along one axis, in groups that are each drawn as one. */
typedef struct {
    size_t first, end, step;
    double origin, scale; /* site i begins at origin + i x scale */
} Groups;

static Groups group_sites(double start, double length, size_t n_sites, double from, double extent)
{
    const double scale = extent / length;

    return (Groups){(size_t)fmax(start, 0), MIN((size_t)fmax(ceil(start + length), 0), n_sites),
                    (size_t)ceil(LEAST_SIDE / scale), from - start * scale, scale};
}

static bool holds(const TslPlane *plane, TslFlag flag, size_t top, size_t bottom, size_t left,
                  size_t right)
{
    for (size_t row = top; row < bottom; row++)
        if (memchr(plane->flags + row * plane->grid.width + left, (int)flag, right - left))
            return true;
    return false;
}

static void draw_kind(TslCanvas *canvas, const TslPlane *plane, TslFlag flag, Groups across,
                      Groups down)
{
    for (size_t top = down.first; top < down.end; top += down.step) {
        const size_t bottom = MIN(top + down.step, down.end);
        size_t start = across.first; /* of the present run of marks */

        for (size_t left = across.first; start < across.end; left += across.step) {
            if (left < across.end &&
                holds(plane, flag, top, bottom, left, MIN(left + across.step, across.end)))
                continue;
            if (left > start)
                cairo_rectangle(canvas->cr, across.origin + (double)start * across.scale,
                                down.origin + (double)top * down.scale,
                                (double)(left - start) * across.scale,
                                (double)down.step * down.scale);
            start = left + across.step;
        }
    }

    const TslColour colour = colour_of(canvas, flag);
    cairo_set_source_rgba(canvas->cr, colour.red, colour.green, colour.blue, colour.alpha);
    cairo_fill(canvas->cr);
}

void tsl_flag_marks_draw(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area)
{
    if (!plane->flags || area.width < 1 || area.height < 1 || !tsl_canvas_shows(canvas, area))
        return;

    const Groups across =
        group_sites(window.x, window.width, plane->grid.width, area.x, area.width);
    const Groups down =
        plane->grid.kind == TSL_KIND_IMAGE
            ? group_sites(window.y, window.height, plane->grid.height, area.y, area.height)
            : group_sites(0, 1, 1, area.y, area.height);

    tsl_canvas_push_clip(canvas, area);
    draw_kind(canvas, plane, TSL_FLAG_CLIPPED, across, down);
    draw_kind(canvas, plane, TSL_FLAG_GLITCH, across, down);
    cairo_restore(canvas->cr);
}

void tsl_flag_marks_add_legend(TslCanvas *canvas, const TslObservation *observation, TslRect *room)
{
    if (observation && observation->n_glitches > 0)
        tsl_legend_add(canvas, room, TSL_KEY_PATCH, colour_of(canvas, TSL_FLAG_GLITCH),
                       _("No measurement"));
    if (observation && observation->n_clipped > 0)
        tsl_legend_add(canvas, room, TSL_KEY_PATCH, colour_of(canvas, TSL_FLAG_CLIPPED),
                       _("Clipped"));
}
