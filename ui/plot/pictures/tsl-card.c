#include "plot/pictures/tsl-card.h"

#include <glib/gi18n-lib.h>

#include "plot/canvas/tsl-power.h"
#include "plot/charts/tsl-columns.h"
#include "plot/pictures/tsl-lane.h"
#include "plot/pictures/tsl-layout.h"
#include "plot/pictures/tsl-tile.h"
#include "plot/scene/tsl-rows.h"

#define GAP 8.0

static void draw_power(TslCanvas *canvas, const TslDataset *dataset, const TslPlane *plane,
                       TslColour colour, TslRect area)
{
    double levels[TSL_MAX_POWER_BINS];
    const size_t count = tsl_power_measure(plane->grid, plane->values, levels);
    const double top = tsl_top_frequency(dataset);
    TslRange range = TSL_RANGE_EMPTY;

    for (size_t i = 0; i < count; i++)
        tsl_range_include(&range, levels[i]);

    const TslAxes axes =
        tsl_axes_draw(canvas, area, (TslAxis){{0, top}, .title = tsl_frequency_title(dataset)},
                      (TslAxis){tsl_range_pad(range, 0.04), .title = _("dB")});
    for (size_t i = 0; i < count; i++) {
        const TslPoint point =
            tsl_axes_point(&axes, top * (double)(i + 1) / (double)count, levels[i]);

        cairo_line_to(canvas->cr, point.x, point.y);
    }
    tsl_canvas_stroke(canvas, colour, 1.2);
}

static void draw_picture(TslCanvas *canvas, const TslPlane *plane, size_t slice, TslRect room)
{
    const TslRect all = {0, 0, (double)plane->grid.width,
                         (double)tsl_grid_slice(plane->grid).height};
    const double scale = fmin(room.width / all.width, room.height / all.height);
    const TslPoint centre = tsl_rect_centre(room);

    tsl_tile_draw_slice(canvas, plane, slice, all,
                        (TslRect){round(centre.x - scale * all.width / 2),
                                  round(centre.y - scale * all.height / 2),
                                  round(scale * all.width), round(scale * all.height)},
                        1);
}

void tsl_card_draw(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const size_t source = scene->view.solo.index;

    if (source >= tsl_scene_estimate(scene)->n_sources || !tsl_scene_has_sources(scene))
        return;

    const TslColour colour = tsl_theme_source(&canvas->theme, source);
    const double half = round((area.width - GAP) / 2);
    TslPlane plane = tsl_row(TSL_ROW_SOURCES)->plane(scene, source);
    TslRect power = {area.x, area.y + area.height / 2, half, area.height / 2};
    TslRect weights = {area.x + half + GAP, power.y, half, power.height};

    if (plane.grid.kind == TSL_KIND_IMAGE) {
        draw_picture(canvas, &plane, tsl_view_slice(&scene->view, plane.grid),
                     (TslRect){area.x, area.y, half, area.height});
        power = weights;
        weights.y = area.y;
    } else {
        /* The trace alone is easier to recognise. */
        plane.labels = NULL;
        plane.deviations = NULL;
        tsl_lane_draw(canvas, &plane, (TslRect){0, 0, (double)plane.grid.width, 1},
                      (TslRect){area.x, area.y, area.width, area.height / 2 - GAP}, colour);
    }
    draw_power(canvas, tsl_scene_dataset(scene), &plane, colour, power);
    if (tsl_columns_are_spectra(scene))
        tsl_columns_draw_spectra(canvas, scene, source, 1, weights);
    else
        tsl_column_draw_bars(canvas, scene, source, weights);
}
