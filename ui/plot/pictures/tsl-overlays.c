#include "plot/pictures/tsl-overlays.h"

#include <glib/gi18n-lib.h>

#include "data/tsl-scale.h"
#include "plot/pictures/tsl-lane.h"
#include "plot/pictures/tsl-navigation.h"
#include "plot/pictures/tsl-tile.h"
#include "plot/scene/tsl-fold.h"

/* Of its tile, at most. */
#define SCALE_BAR_SHARE 0.3
#define INSET 8.0
#define HANDLE_RADIUS 7.0

static const TslColour white = {1, 1, 1, 1};
static const TslColour shade = {0, 0, 0, 0.55};

static void draw_tag(TslCanvas *canvas, TslPoint at, TslAlign align, const char *text)
{
    const double width = tsl_canvas_text_width(canvas, text) + INSET;
    const double left = align == TSL_ALIGN_END ? at.x - width : at.x;

    tsl_canvas_fill(canvas, (TslRect){left, at.y - TSL_LINE / 2 - 1, width, TSL_LINE + 2}, shade);
    tsl_canvas_text(canvas, (TslPoint){left + INSET / 2, at.y}, (TslTextStyle){.colour = &white},
                    text);
}

static void draw_wipe(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout,
                      const TslTile *cell)
{
    const TslRect rect = cell->rect;
    const TslPlane before = tsl_row_tile(scene, (TslPlaneId){TSL_ROW_OBSERVED, cell->id.index});
    const double x = round(rect.x + scene->view.wipe * rect.width);

    tsl_canvas_push_clip(canvas, (TslRect){rect.x, rect.y, x - rect.x, rect.height});
    tsl_tile_draw_slice(canvas, &before, layout->slice, layout->window, rect, 1);
    cairo_restore(canvas->cr);
    tsl_canvas_push_clip(canvas, rect);
    tsl_canvas_fill(canvas, (TslRect){x - 1, rect.y, 2, rect.height}, canvas->theme.accent);
    cairo_arc(canvas->cr, x, tsl_rect_centre(rect).y, HANDLE_RADIUS, 0, 2 * G_PI);
    cairo_fill(canvas->cr);
    draw_tag(canvas, (TslPoint){x - INSET, rect.y + TSL_LINE}, TSL_ALIGN_END, _("Before"));
    draw_tag(canvas, (TslPoint){x + INSET, rect.y + TSL_LINE}, TSL_ALIGN_START, _("After"));
    cairo_restore(canvas->cr);
}

void tsl_blend_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout,
                    const TslTile *cell)
{
    const double transparency = scene->view.display.label_transparency;

    if (!tsl_canvas_shows(canvas, cell->rect))
        return;
    if (cell->id.row == TSL_ROW_CLEANED && scene->view.has_wipe)
        draw_wipe(canvas, scene, layout, cell);
    if (cell->id.row != TSL_ROW_LABELS || transparency == 0 ||
        !tsl_row_tile(scene, cell->id).labels)
        return;

    /* A coloured picture would change the colours of the classes. */
    TslPlane picture =
        tsl_scene_prior(scene).shares_labels
            ? tsl_row(TSL_ROW_OBSERVED)
                  ->plane(scene, tsl_tile_channel(scene, (TslPlaneId){TSL_ROW_OBSERVED, 0}))
            : tsl_row(TSL_ROW_SOURCES)->plane(scene, cell->id.index);
    picture.map = TSL_MAP_GREY;
    if (picture.values)
        tsl_tile_draw_slice(canvas, &picture, layout->slice, layout->window, cell->rect,
                            transparency);
}

double tsl_scale_bar_length(TslPixelUnit unit, double most, char **label)
{
    static const struct {
        TslPixelUnit kind;
        double size;
        const char *name;
    } units[] = {
        {TSL_PIXEL_METRES, 1e-9, " nm"},    {TSL_PIXEL_METRES, 1e-6, " µm"},
        {TSL_PIXEL_METRES, 1e-3, " mm"},    {TSL_PIXEL_METRES, 1, " m"},
        {TSL_PIXEL_METRES, 1e3, " km"},     {TSL_PIXEL_DEGREES, 1.0 / 3600, "″"},
        {TSL_PIXEL_DEGREES, 1.0 / 60, "′"}, {TSL_PIXEL_DEGREES, 1, "°"},
    };
    size_t best = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (units[i].kind == unit && (units[best].kind != unit || units[i].size <= most))
            best = i;

    const double count = most / units[best].size;
    const double power = pow(10, floor(log10(count)));
    const double round_count = power * (count >= 5 * power ? 5 : count >= 2 * power ? 2 : 1);
    *label = g_strdup_printf("%g%s", round_count, units[best].name);
    return round_count * units[best].size;
}

void tsl_scale_bar_draw(TslCanvas *canvas, const TslDataset *dataset, const TslLayout *layout,
                        TslRect tile)
{
    const double across = layout->window.width * dataset->pixel_size.width;
    g_autofree char *label = NULL;

    if (!tsl_has_scale(dataset))
        return;

    const double length =
        tile.width *
        tsl_scale_bar_length(dataset->pixel_size.unit, SCALE_BAR_SHARE * across, &label) / across;
    const double width = fmax(length, tsl_canvas_text_width(canvas, label)) + INSET;
    const TslRect plate = {tile.x + tile.width - width - INSET / 2,
                           tile.y + tile.height - TSL_LINE - 1.75 * INSET, width,
                           TSL_LINE + 1.25 * INSET};
    const double middle = tsl_rect_centre(plate).x;

    tsl_canvas_fill(canvas, plate, shade);
    tsl_canvas_fill(canvas, (TslRect){middle - length / 2, plate.y + TSL_LINE + 2, length, 3},
                    white);
    tsl_canvas_text(canvas, (TslPoint){middle, plate.y + TSL_LINE / 2 + 1},
                    (TslTextStyle){.align = TSL_ALIGN_CENTRE, .colour = &white}, label);
}

void tsl_probe_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout)
{
    const TslProbe probe = scene->view.probe;
    const size_t row = probe.site / layout->grid.width;
    const TslPoint corner = {(double)(probe.site % layout->grid.width),
                             (double)row - (double)(layout->slice * layout->grid.height)};

    /* A pin marks its own site. */
    if (!probe.is_fixed || (scene->view.pin.is_set && probe.width * probe.height == 1))
        return;
    for (size_t i = 0; i < layout->cells->len; i++) {
        const TslTile *cell = &g_array_index(layout->cells, TslTile, i);
        const TslPoint from = tsl_layout_from_grid(layout, cell, corner);
        const TslPoint to = tsl_layout_from_grid(
            layout, cell,
            (TslPoint){corner.x + (double)probe.width, corner.y + (double)probe.height});

        tsl_canvas_push_clip(canvas, cell->rect);
        for (size_t pass = 0; pass < 2; pass++) {
            cairo_rectangle(canvas->cr, from.x - 2, from.y - 2, to.x - from.x + 4,
                            to.y - from.y + 4);
            tsl_canvas_stroke(canvas, pass ? white : shade, pass ? 1.5 : 3.5);
        }
        cairo_restore(canvas->cr);
    }
}

/* Where the events fall in `rect`, which spans the samples `shown`. */
static TslRange place_event(const TslScene *scene, size_t index, TslRange shown, TslRect rect)
{
    const TslEvent *event = &g_array_index(scene->events, TslEvent, index);
    const double rate = tsl_scene_dataset(scene)->rate;
    const double first = (event->onset - scene->first_time) * rate + 0.5;

    return (TslRange){rect.x + rect.width * tsl_range_part(shown, first),
                      rect.x + rect.width * tsl_range_part(shown, first + event->duration * rate)};
}

void tsl_events_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout)
{
    const TslRect line = layout->events;
    const TslRange shown = {layout->window.x, layout->window.x + layout->window.width};
    const double height = line.height + layout->page.height;
    double free_from = line.x;
    double last = -1;

    tsl_canvas_push_clip(canvas, (TslRect){line.x, line.y, line.width, height});
    for (size_t i = 0; i < scene->events->len && line.height > 0; i++) {
        const TslRange span = place_event(scene, i, shown, line);
        const double x = floor(span.low);

        if (span.high < line.x || x > line.x + line.width || x == last)
            continue;
        last = x;
        tsl_canvas_fill(canvas, (TslRect){x, line.y, span.high - span.low, line.height},
                        tsl_colour_fade(canvas->theme.accent, 0.15));
        tsl_canvas_fill(canvas, (TslRect){x, line.y, 1, x >= free_from ? height : line.height / 3},
                        tsl_colour_fade(canvas->theme.accent, 0.4));
        if (x >= free_from)
            free_from = x + 5 +
                        tsl_canvas_text(canvas, (TslPoint){x + 3, line.y + line.height * 0.6},
                                        (TslTextStyle){TSL_TEXT_SMALL, .max_width = line.width / 4,
                                                       .colour = &canvas->theme.accent},
                                        g_array_index(scene->events, TslEvent, i).text);
    }
    cairo_restore(canvas->cr);
}

void tsl_overview_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout)
{
    const TslRect rect = layout->overview;
    const double length = (double)layout->grid.width;

    if (rect.height == 0)
        return;

    const TslPlaneId first = g_array_index(layout->cells, TslTile, 0).id;
    const TslPlane own = tsl_row_tile(scene, first);
    const TslPlane shown =
        tsl_plane_is_trace(&own) ? own : tsl_row(TSL_ROW_OBSERVED)->plane(scene, 0);
    const TslRect window = {rect.x + rect.width * layout->window.x / length, rect.y,
                            fmax(rect.width * layout->window.width / length, 3), rect.height};

    tsl_lane_draw(
        canvas, &(TslPlane){shown.grid, shown.values, .range = shown.range, .before = shown.before},
        (TslRect){0, 0, length, 1}, rect, tsl_colour_fade(canvas->theme.ink, 0.45));
    if (scene->view.zoom > 1) {
        tsl_canvas_fill(canvas, window, tsl_colour_fade(canvas->theme.accent, 0.25));
        cairo_rectangle(canvas->cr, window.x, window.y + 0.5, window.width, window.height - 1);
        tsl_canvas_stroke(canvas, canvas->theme.accent, 1);
    }
    tsl_canvas_text(canvas, (TslPoint){rect.x - TSL_LANE_TITLE_WIDTH, tsl_rect_centre(rect).y},
                    (TslTextStyle){TSL_TEXT_DIM, .max_width = TSL_LANE_TITLE_WIDTH - 6},
                    _("Overview"));
}

static void draw_thumbnail(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout,
                           const TslTile *tile)
{
    const TslPlane plane = tsl_row_tile(scene, tile->id);
    const TslRect rect = tile->rect;
    const TslColour colour =
        plane.is_source ? tsl_theme_source(&canvas->theme, tile->id.index) : canvas->theme.ink;
    const bool is_named =
        tile->id.row == TSL_ROW_SOURCES ||
        (tile->id.row == TSL_ROW_OBSERVED && !tsl_row_is_folded(scene, TSL_ROW_OBSERVED));

    if (layout->grid.kind == TSL_KIND_SIGNAL)
        tsl_lane_draw(canvas, &plane, layout->window, rect, colour);
    else if (!tsl_plane_is_empty(&plane))
        tsl_tile_draw_whole(canvas, &plane, layout->slice, rect);
    tsl_canvas_text(
        canvas, (TslPoint){tsl_rect_centre(rect).x, rect.y + rect.height + 3 + TSL_LINE / 2},
        (TslTextStyle){TSL_TEXT_SMALL, TSL_ALIGN_CENTRE, rect.width + 4, .colour = &colour},
        is_named ? plane.title : tsl_row_title(scene, tile->id.row));
    if (tile->id.row == scene->view.solo.row && tile->id.index == scene->view.solo.index) {
        cairo_rectangle(canvas->cr, rect.x - 1, rect.y - 1, rect.width + 2, rect.height + 2);
        tsl_canvas_stroke(canvas, canvas->theme.accent, 2);
    }
}

void tsl_strip_draw(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout)
{
    for (size_t i = 0; layout->strip && i < layout->strip->len; i++)
        draw_thumbnail(canvas, scene, layout, &g_array_index(layout->strip, TslTile, i));
}
