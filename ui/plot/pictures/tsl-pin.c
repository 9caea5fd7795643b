#include "plot/pictures/tsl-pin.h"

#include <glib/gi18n-lib.h>

#include "plot/charts/tsl-plots.h"
#include "plot/charts/tsl-why.h"
#include "plot/pictures/tsl-navigation.h"
#include "plot/pictures/tsl-readout.h"
#include "plot/scene/tsl-fold.h"

#define MARK_SIDE 11.0

static bool has_label(const TslScene *scene, TslPin pin)
{
    return pin.is_set && tsl_why_height(scene, pin.source, pin.site) > 0;
}

TslPin tsl_pin_at(const TslScene *scene, const TslLayout *layout, TslPoint point)
{
    const TslTile *cell = tsl_layout_cell_at(layout, point);
    const TslResult *result = tsl_scene_result(scene);
    TslPin pin = {.source = MIN(scene->view.pin.source, result->estimate->n_sources - 1)};

    /* Only a map of time and frequency has a place for such a label. */
    if (!cell || (result->hop > 0 && !tsl_row_is_time_frequency(scene, cell->id.row)))
        return pin;
    if (tsl_row_tile(scene, cell->id).is_source)
        pin.source = cell->id.index;
    pin.site = tsl_plane_site(&(TslPlane){result->hidden_grid, .hop = result->hop},
                              tsl_readout_site(layout, cell, point),
                              1 - (point.y - cell->rect.y) / cell->rect.height);
    pin.is_set = true;
    pin.is_set = has_label(scene, pin);
    return pin;
}

TslPin tsl_pin_in_middle(const TslScene *scene, const TslLayout *layout)
{
    TslPin pin = {0};

    for (size_t i = 0; !pin.is_set && i < layout->cells->len; i++)
        pin = tsl_pin_at(scene, layout,
                         tsl_rect_centre(g_array_index(layout->cells, TslTile, i).rect));
    return pin;
}

static size_t step_within(size_t place, int step, size_t count)
{
    return (size_t)CLAMP((double)place + step, 0, (double)count - 1);
}

TslPin tsl_pin_move(const TslScene *scene, int right, int down)
{
    const TslResult *result = tsl_scene_result(scene);
    const TslGrid grid = tsl_grid_slice(result->hidden_grid);
    TslPin pin = scene->view.pin;
    const size_t in_slice = pin.site % tsl_grid_sites(grid);

    pin.site = pin.site - in_slice +
               step_within(in_slice / grid.width, result->hop > 0 ? -down : down, grid.height) *
                   grid.width +
               step_within(pin.site % grid.width, right, grid.width);
    return pin;
}

TslProbe tsl_probe_move(const TslScene *scene, int right, int down)
{
    const TslGrid grid = tsl_grid_slice(tsl_scene_dataset(scene)->grid);
    TslProbe probe = scene->view.probe;
    const size_t in_slice = probe.site % tsl_grid_sites(grid);

    probe.site =
        probe.site - in_slice +
        step_within(in_slice / grid.width, down, grid.height - probe.height + 1) * grid.width +
        step_within(in_slice % grid.width, right, grid.width - probe.width + 1);
    return probe;
}

/* Black around white shows on any picture. */
static void draw_square(TslCanvas *canvas, TslPoint at)
{
    const TslColour colours[] = {{0, 0, 0, 0.8}, {1, 1, 1, 1}};

    for (size_t i = 0; i < G_N_ELEMENTS(colours); i++) {
        cairo_rectangle(canvas->cr, floor(at.x) + 0.5 - floor(MARK_SIDE / 2),
                        floor(at.y) + 0.5 - floor(MARK_SIDE / 2), MARK_SIDE - 1, MARK_SIDE - 1);
        tsl_canvas_stroke(canvas, colours[i], i == 0 ? 4 : 2);
    }
}

void tsl_pin_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout)
{
    const TslResult *result = tsl_scene_result(scene);
    const size_t column = scene->view.pin.site % result->hidden_grid.width;
    const size_t row = scene->view.pin.site / result->hidden_grid.width;
    const TslPoint place = {
        (double)(column * MAX(result->hop, 1)) + 0.5,
        result->hop > 0 ? 1 - (double)row / (double)result->hop
                        : (double)row - (double)(layout->slice * layout->grid.height) + 0.5};

    for (size_t i = 0; has_label(scene, scene->view.pin) && i < layout->cells->len; i++) {
        const TslTile *cell = &g_array_index(layout->cells, TslTile, i);
        const TslRect rect = cell->rect;
        const TslPoint at = tsl_layout_from_grid(layout, cell, place);

        if (layout->grid.kind == TSL_KIND_IMAGE || tsl_row_is_time_frequency(scene, cell->id.row)) {
            if (tsl_rect_contains(rect, at))
                draw_square(canvas, at);
        } else if (tsl_rect_contains(rect, (TslPoint){at.x, rect.y})) {
            tsl_canvas_fill(canvas, (TslRect){at.x - 0.75, rect.y, 1.5, rect.height},
                            canvas->theme.accent);
        }
    }
}

static double why_height(const TslScene *scene)
{
    const TslPin pin = scene->view.pin;

    return pin.is_set ? tsl_why_height(scene, pin.source, pin.site) : 0;
}

static void draw_why(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    if (why_height(scene) > 0)
        tsl_why_draw(canvas, scene, scene->view.pin.source, scene->view.pin.site, area);
}

const TslPlot tsl_plot_why = {
    .name = "why",
    .title = N_("Why This Label?"),
    .help = N_("The data at the marked site, times its neighbours’ vote, give the posterior"),
    .height = why_height,
    .draw = draw_why,
};
