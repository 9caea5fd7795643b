#include "plot/pictures/tsl-pictures.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/charts/tsl-plots.h"
#include "plot/pictures/tsl-flag-marks.h"
#include "plot/pictures/tsl-lane.h"
#include "plot/pictures/tsl-overlays.h"
#include "plot/pictures/tsl-pin.h"
#include "plot/pictures/tsl-readout.h"
#include "plot/pictures/tsl-tile.h"
#include "plot/scene/tsl-axes.h"
#include "plot/scene/tsl-colour-bar.h"
#include "plot/scene/tsl-fold.h"
#include "plot/scene/tsl-nodes.h"

#define LOCATOR_SIZE 36.0
#define NARROW_TILE 120.0

static TslColour colour_of(const TslCanvas *canvas, const TslPlane *plane, const TslTile *cell)
{
    return plane->is_source ? tsl_theme_source(&canvas->theme, cell->id.index)
                            : tsl_colour_fade(canvas->theme.ink, 0.85);
}

/* A score that is too long for its caption is set smaller, down to this, before it is left out. */
#define LEAST_SHRINKING 0.7
#define NOTE_SIZE 12

static void draw_tile_cell(TslCanvas *canvas, const TslLayout *layout, const TslTile *cell,
                           const TslPlane *plane, TslColour colour)
{
    const TslRect rect = cell->rect;
    const TslTextStyle style = {.max_width = rect.width, .colour = &colour};
    const double caption_y = rect.y + rect.height + 2 + TSL_LINE / 2;

    tsl_canvas_fill(canvas, (TslRect){rect.x - 1, rect.y - 1, rect.width + 2, rect.height + 2},
                    tsl_colour_fade(canvas->theme.ink, 0.07));
    if (!tsl_plane_is_empty(plane))
        tsl_tile_draw_slice(canvas, plane, layout->slice, layout->window, rect, 1);
    else
        tsl_canvas_notice(canvas, rect, _("Not found yet"));

    /* Under a narrow tile, a number leaves room for the score. */
    const bool is_brief = *plane->symbol && *plane->note && rect.width < NARROW_TILE;
    if (layout->more_caption > 0 && tsl_canvas_text_width(canvas, plane->title) > rect.width) {
        tsl_canvas_paragraph(canvas,
                             (TslRect){rect.x, caption_y - TSL_LINE / 2, rect.width,
                                       TSL_LINE + layout->more_caption},
                             style, plane->title);
        return;
    }

    const double used = tsl_canvas_text(canvas, (TslPoint){rect.x, caption_y}, style,
                                        is_brief ? plane->symbol : plane->title);
    const double shrinking = (rect.width - used - 5) / tsl_canvas_text_width(canvas, plane->note);
    if (shrinking >= fmax(LEAST_SHRINKING, canvas->least_type / NOTE_SIZE))
        tsl_canvas_text(canvas, (TslPoint){rect.x + rect.width, caption_y},
                        (TslTextStyle){TSL_TEXT_DIM, .align = TSL_ALIGN_END,
                                       .size = floor(NOTE_SIZE * fmin(shrinking, 1))},
                        plane->note);
}

static void draw_lane_cell(TslCanvas *canvas, const TslLayout *layout, const TslTile *cell,
                           const TslPlane *plane, TslColour colour)
{
    const double room = TSL_LANE_TITLE_WIDTH + layout->more_title - 6;
    const bool wraps = canvas->least_type > 0 && tsl_canvas_text_width(canvas, plane->title) > room;
    const double shift = *plane->note || wraps ? TSL_LINE / 2 - 2 : 0;
    const TslPlane fitted = tsl_lane_fit(*plane, layout->window);
    const TslPoint at = {cell->rect.x - room - 6, tsl_rect_centre(cell->rect).y};

    tsl_lane_draw(canvas, &fitted, layout->window, cell->rect, colour);
    if (tsl_plane_is_empty(plane))
        tsl_canvas_notice(canvas, cell->rect, _("Not found yet"));
    else if (tsl_plane_is_trace(plane) || plane->hop > 0)
        tsl_lane_draw_scale(canvas, &fitted, cell->rect, TSL_LANE_SCALE_WIDTH + 6);
    if (wraps) {
        tsl_canvas_paragraph(canvas, (TslRect){at.x, at.y - TSL_LINE, room, 2 * TSL_LINE},
                             (TslTextStyle){.colour = &colour}, plane->title);
        return;
    }
    tsl_canvas_text(canvas, (TslPoint){at.x, at.y - shift},
                    (TslTextStyle){.max_width = room, .colour = &colour}, plane->title);
    tsl_canvas_text(canvas, (TslPoint){at.x, at.y + shift},
                    (TslTextStyle){TSL_TEXT_SMALL, .max_width = room}, plane->note);
}

void tsl_pictures_draw_cell(TslCanvas *canvas, const TslLayout *layout, const TslTile *cell,
                            const TslPlane *plane, TslColour colour)
{
    TslRect with_caption = cell->rect;

    with_caption.height += TSL_CAPTION_HEIGHT;
    if (!tsl_canvas_shows(canvas, with_caption))
        return;
    if (layout->grid.kind == TSL_KIND_IMAGE)
        draw_tile_cell(canvas, layout, cell, plane, colour);
    else
        draw_lane_cell(canvas, layout, cell, plane, colour);
    tsl_flag_marks_draw(canvas, plane, layout->window, cell->rect);
}

/* A figure has no slider to say which slice it shows. */
static char *make_title(const TslScene *scene, TslRowId row)
{
    const TslGrid grid = tsl_scene_dataset(scene)->grid;

    if (scene->view.has_no_strip)
        return g_strdup(grid.kind == TSL_KIND_IMAGE ? _("Picture") : _("Trace"));
    if (!scene->view.is_printed || !tsl_grid_is_stack(grid))
        return g_strdup(tsl_row_title(scene, row));

    g_autofree char *slice = tsl_describe_slice(grid, tsl_view_slice(&scene->view, grid));

    return g_strdup_printf("%s · %s", tsl_row_title(scene, row), slice);
}

static char *number_source(const TslScene *scene G_GNUC_UNUSED, size_t source)
{
    return g_strdup_printf("%zu", source + 1);
}

/* Returns whether all have room. Without `draws` it only finds that out. */
static bool set_names(TslCanvas *canvas, const TslScene *scene, TslRect room,
                      char *(*name_source)(const TslScene *scene, size_t source), bool draws)
{
    TslPoint at = {room.x, room.y + TSL_LINE / 2};

    for (size_t source = 0; source < tsl_scene_estimate(scene)->n_sources; source++) {
        if (!tsl_is_in_composite(scene, source))
            continue;

        const TslColour colour = tsl_theme_source(&canvas->theme, source);
        g_autofree char *name = name_source(scene, source);
        const double width = tsl_canvas_text_width(canvas, name);

        if (at.x + width > room.x + room.width && at.y + TSL_LINE < room.y + room.height)
            at = (TslPoint){room.x, at.y + TSL_LINE};
        if (at.x + width > room.x + room.width)
            return false;
        if (draws)
            tsl_canvas_text(canvas, at, (TslTextStyle){.colour = &colour}, name);
        at.x += width + (name_source == number_source ? 4 : 8);
    }
    return true;
}

/* The names in their colours, in place of the composite's caption; under a narrow one, numbers. */
static void draw_composite_legend(TslCanvas *canvas, const TslScene *scene, TslRect room)
{
    const bool has_room = set_names(canvas, scene, room, tsl_source_label, false);

    set_names(canvas, scene, room, has_room ? tsl_source_label : number_source, true);
}

static void draw_heading(TslCanvas *canvas, const TslScene *scene, const TslLayout *layout,
                         const TslRowHeading *heading)
{
    const bool is_signal = tsl_scene_dataset(scene)->grid.kind == TSL_KIND_SIGNAL;
    const double indent = is_signal ? TSL_LANE_TITLE_WIDTH + layout->more_title : 0;
    const TslRect rect = heading->rect;
    const TslPoint at = {rect.x - indent, tsl_rect_centre(rect).y};
    g_autofree char *title = make_title(scene, heading->row);
    const double used = tsl_canvas_text(
        canvas, at, (TslTextStyle){TSL_TEXT_HEADING, .max_width = rect.width + indent}, title);
    const double left = fmax(at.x + used + 10, rect.x);
    TslRect room = {left, rect.y, rect.x + rect.width - left, rect.height};
    const TslPlaneId solo = scene->view.solo;
    const bool is_alone =
        scene->view.has_solo && solo.index < tsl_row_count_tiles(scene, heading->row);
    const TslPlane first =
        tsl_row_tile(scene, (TslPlaneId){heading->row, is_alone ? solo.index : 0});

    if (heading->legend.height > 0)
        room = heading->legend;
    if (heading->n_left_out > 0) {
        const size_t count = tsl_row(heading->row)->count(scene);
        g_autofree char *note = g_strdup_printf(
            tsl_row_has_channels(heading->row) ? _("%zu of %zu channels") : _("%zu of %zu"),
            count - heading->n_left_out, count);
        const double taken =
            10 + tsl_canvas_text(canvas, (TslPoint){room.x, tsl_rect_centre(room).y},
                                 (TslTextStyle){TSL_TEXT_DIM, .max_width = room.width}, note);

        room.x += taken;
        room.width -= taken;
    }
    if (first.labels && first.shading != TSL_SHADING_MARKS)
        tsl_legend_add_classes(canvas, scene, &room);
    if (heading->row == TSL_ROW_OBSERVED && heading->n_left_out == 0)
        tsl_flag_marks_add_legend(canvas, tsl_scene_result(scene)->observation, &room);

    if (first.before && is_signal) {
        tsl_legend_add(canvas, &room, TSL_KEY_LINE, tsl_colour_of_before(&canvas->theme),
                       _("Before"));
        tsl_legend_add(canvas, &room, TSL_KEY_LINE, canvas->theme.ink, _("After"));
    }
    if (first.deviations)
        tsl_legend_add(canvas, &room, TSL_KEY_PATCH, tsl_colour_fade(canvas->theme.ink, 0.25),
                       _("± standard deviation"));
    /* Grey pictures have a contrast each, so only a lone one can have a key. */
    if (first.shading != TSL_SHADING_GREY ||
        ((is_alone || heading->row == TSL_ROW_ERRORS) && !is_signal))
        tsl_colour_bar_draw(canvas, &first, room);
    if (first.hop > 0)
        tsl_canvas_text(canvas, (TslPoint){rect.x + rect.width + TSL_LANE_SCALE_WIDTH, at.y},
                        (TslTextStyle){TSL_TEXT_DIM, .align = TSL_ALIGN_END},
                        tsl_scene_dataset(scene)->rate > 0 ? _("Hz") : _("Cycles a sample"));
}

void tsl_pictures_draw_locator(TslCanvas *canvas, const TslLayout *layout, TslRect tile)
{
    const TslGrid grid = layout->grid;
    const TslRect window = layout->window;
    const double scale = LOCATOR_SIZE / (double)MAX(grid.width, grid.height);
    const TslRect whole = {tile.x + 5, tile.y + 5, scale * (double)grid.width,
                           scale * (double)grid.height};

    tsl_canvas_fill(canvas, (TslRect){whole.x - 1, whole.y - 1, whole.width + 2, whole.height + 2},
                    (TslColour){0, 0, 0, 0.6});
    tsl_canvas_fill(canvas,
                    (TslRect){whole.x + scale * window.x, whole.y + scale * window.y,
                              fmax(scale * window.width, 2), fmax(scale * window.height, 2)},
                    (TslColour){1, 1, 1, 0.9});
}

void tsl_pictures_draw_time_axis(TslCanvas *canvas, const TslLayout *layout, TslRect lane,
                                 double rate)
{
    const double per_sample = rate > 0 ? 1 / rate : 1;
    /* Sample 0 is drawn half a sample in from the edge. */
    const double start = (layout->window.x - 0.5) * per_sample;
    const TslAxes axes = {
        .x = {{start, start + layout->window.width * per_sample},
              rate > 0 ? _("Time (s)") : _("Sample"),
              .whole = rate <= 0},
        .frame = {lane.x, layout->page.y, lane.width, layout->page.height},
    };

    tsl_axes_draw_x(canvas, &axes);
}

/* Where the model's node for it is lit. */
static void draw_glow(TslCanvas *canvas, const TslScene *scene, const TslTile *cell)
{
    const bool holds_labels =
        cell->id.row == TSL_ROW_SOURCES && tsl_row_lies_behind(scene, TSL_ROW_LABELS);

    if (scene->view.is_printed || !(tsl_row_is_lit(scene, cell->id.row) ||
                                    (holds_labels && tsl_row_is_lit(scene, TSL_ROW_LABELS))))
        return;
    cairo_rectangle(canvas->cr, cell->rect.x - 1.5, cell->rect.y - 1.5, cell->rect.width + 3,
                    cell->rect.height + 3);
    tsl_canvas_stroke(canvas, canvas->theme.accent, 4);
}

void tsl_pictures_draw(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    g_auto(TslLayout) layout = tsl_layout_make(scene, area);
    const bool is_image = layout.grid.kind == TSL_KIND_IMAGE;

    if (layout.cells->len == 0) {
        tsl_canvas_notice(canvas, area, _("Every row is hidden"));
        return;
    }
    tsl_canvas_push_clip(canvas, layout.page);
    for (size_t i = 0; i < layout.n_headings; i++)
        draw_heading(canvas, scene, &layout, &layout.headings[i]);
    for (size_t i = 0; i < layout.cells->len; i++) {
        const TslTile *cell = &g_array_index(layout.cells, TslTile, i);
        TslPlane plane = tsl_row_tile(scene, cell->id);
        const TslRect caption = {cell->rect.x, cell->rect.y + cell->rect.height + 2,
                                 cell->rect.width, TSL_LINE + layout.more_caption};

        if (cell->id.row == TSL_ROW_COMPOSITE) {
            plane.title[0] = '\0';
            draw_composite_legend(canvas, scene, caption);
        }

        tsl_pictures_draw_cell(canvas, &layout, cell, &plane, colour_of(canvas, &plane, cell));
        if (is_image)
            tsl_blend_draw(canvas, scene, &layout, cell);
        draw_glow(canvas, scene, cell);
    }
    tsl_probe_draw(canvas, scene, &layout);
    tsl_pin_draw(canvas, scene, &layout);

    const TslRect first = g_array_index(layout.cells, TslTile, 0).rect;
    if (is_image && scene->view.zoom > 1 && !scene->view.is_printed)
        tsl_pictures_draw_locator(canvas, &layout, first);
    if (is_image && !scene->view.display.hides_scale_bar)
        tsl_scale_bar_draw(canvas, tsl_scene_dataset(scene), &layout, first);
    cairo_restore(canvas->cr);
    tsl_strip_draw(canvas, scene, &layout);
    if (is_image)
        return;
    tsl_events_draw(canvas, scene, &layout);
    tsl_overview_draw(canvas, scene, &layout);
    tsl_pictures_draw_time_axis(canvas, &layout, first, tsl_scene_dataset(scene)->rate);
}

const TslPlot tsl_plot_pictures = {
    .name = "pictures",
    .title = N_("Channels, Sources and Labels"),
    .draw = tsl_pictures_draw,
    .measure = tsl_layout_measure,
    .has_headings = true,
};

static void draw_glimpse(TslCanvas *canvas, const TslPlane *plane, double n_samples, TslRect area,
                         TslColour colour)
{
    const double width = (double)plane->grid.width;
    const double height = width * area.height / area.width;

    if (plane->grid.kind == TSL_KIND_IMAGE) {
        const double top = ((double)plane->grid.height - height) / 2;
        tsl_tile_draw(canvas, plane, (TslRect){0, top, width, height}, area, 1);
        return;
    }
    tsl_canvas_fill(canvas, area, canvas->theme.paper);
    tsl_lane_draw(canvas, plane, (TslRect){0, 0, fmin(width, n_samples), 1}, area, colour);
}

void tsl_thumbnail_draw(TslCanvas *canvas, const TslDataset *dataset, TslRect area)
{
    const TslPlane observed = tsl_plane_of_channel(dataset, 0);
    const TslPlane truth = {
        .grid = dataset->grid,
        .values = dataset->grid.kind == TSL_KIND_SIGNAL ? dataset->truth->sources : NULL,
        .range = dataset->truth->labels ? (TslRange){-2, 2} : (TslRange){-4.5, 4.5},
        .labels = dataset->truth->labels,
    };
    const double n_samples = dataset->truth->labels ? 2 * area.width : HUGE_VAL;
    const TslPoint top = {area.x + 0.58 * area.width, area.y};
    const TslPoint bottom = {area.x + 0.42 * area.width, area.y + area.height};

    draw_glimpse(canvas, &observed, n_samples, area, canvas->theme.ink);
    cairo_save(canvas->cr);
    cairo_move_to(canvas->cr, top.x, top.y);
    cairo_line_to(canvas->cr, area.x + area.width, top.y);
    cairo_line_to(canvas->cr, area.x + area.width, bottom.y);
    cairo_line_to(canvas->cr, bottom.x, bottom.y);
    cairo_clip(canvas->cr);
    draw_glimpse(canvas, &truth, n_samples, area, tsl_theme_source(&canvas->theme, 0));
    cairo_restore(canvas->cr);
    tsl_canvas_line(canvas, top, bottom, canvas->theme.paper, 3);
}
