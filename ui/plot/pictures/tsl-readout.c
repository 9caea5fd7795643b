#include "plot/pictures/tsl-readout.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/pictures/tsl-navigation.h"
#include "plot/scene/tsl-axes.h"
#include "plot/scene/tsl-fold.h"

#define MOST_PLANES 32
#define PLANES_A_LINE 8

char *tsl_describe_slice(TslGrid grid, size_t slice)
{
    const size_t depth = tsl_grid_depth(grid);
    const size_t n_times = tsl_grid_count_slices(grid) / depth;

    if (n_times == 1)
        return g_strdup_printf(_("Slice %zu of %zu"), slice + 1, depth);
    if (depth == 1)
        return g_strdup_printf(_("Time %zu of %zu"), slice + 1, n_times);
    return g_strdup_printf(_("Slice %zu of %zu, time %zu of %zu"), slice % depth + 1, depth,
                           slice / depth + 1, n_times);
}

static void append_place(GString *text, const TslDataset *dataset, size_t site)
{
    const size_t width = dataset->grid.width;

    if (dataset->grid.kind == TSL_KIND_IMAGE)
        g_string_append_printf(text, _("Pixel x = %zu, y = %zu"), site % width,
                               site / width % tsl_grid_slice(dataset->grid).height);
    else if (dataset->rate > 0)
        g_string_append_printf(text, _("Sample %zu, at %.7g s"), site,
                               (double)site / dataset->rate);
    else
        g_string_append_printf(text, _("Sample %zu"), site);
}

static void append_label(GString *text, const char *row_title, const TslPlane *plane, size_t site)
{
    g_autofree char *name = tsl_class_label(plane->palette, plane->labels[site]);

    if (plane->is_source)
        g_string_append_printf(text, "\n%s, %s:  %s", row_title, plane->title, name);
    else
        g_string_append_printf(text, "\n%s:  %s", row_title, name);
    if (!plane->probabilities)
        return;
    for (size_t k = 0; k < plane->n_classes; k++) {
        const double share = plane->probabilities[k * tsl_grid_sites(plane->grid) + site] / 255.0;
        g_string_append(text, k ? " · " : "  (");
        g_string_append_printf(text, _("%.0f%%"), 100 * share);
    }
    g_string_append_c(text, ')');
}

static void append_row(GString *text, const TslScene *scene, TslRowId id, size_t data_site,
                       double height, size_t pointed)
{
    const TslRowInfo *row = tsl_row(id);
    const size_t count = row->count(scene);
    /* The plot of the site has all of a folded spectrum. */
    const size_t most = tsl_row_is_folded(scene, id) && count > PLANES_A_LINE ? 1 : MOST_PLANES;
    const size_t end = MIN(MAX(pointed + (most + 1) / 2, most), count);
    const size_t first = end - MIN(end, most);

    for (size_t index = first; index < end; index++) {
        const TslPlane plane = row->plane(scene, index);
        const size_t site = tsl_plane_site(&plane, data_site, height);

        if (plane.values) {
            g_autofree char *number =
                tsl_format_number(plane.origin + plane.gain * (double)plane.values[site]);
            if (most == 1)
                g_string_append_printf(text, "\n%s, %s:", tsl_row_title(scene, id), plane.title);
            else if (index == first && count > most)
                g_string_append_printf(text, "\n%s %zu–%zu:", tsl_row_title(scene, id), first + 1,
                                       end);
            else if (index == first)
                g_string_append_printf(text, "\n%s:", tsl_row_title(scene, id));
            if (end - first > PLANES_A_LINE && (index - first) % PLANES_A_LINE == 0)
                g_string_append_c(text, '\n');
            g_string_append_printf(text, "  %s", number);
        } else if (plane.labels && plane.shading != TSL_SHADING_MARKS) {
            append_label(text, tsl_row_title(scene, id), &plane, site);
        }
    }
}

size_t tsl_readout_site(const TslLayout *layout, const TslTile *cell, TslPoint pointer)
{
    const TslGrid grid = layout->grid;
    const TslPoint place = tsl_layout_to_grid(layout, cell, pointer);

    return (layout->slice * grid.height + MIN((size_t)place.y, grid.height - 1)) * grid.width +
           MIN((size_t)place.x, grid.width - 1);
}

GString *tsl_readout_begin(const TslDataset *dataset, size_t site)
{
    GString *text = g_string_new(NULL);

    append_place(text, dataset, site);
    return text;
}

char *tsl_readout_describe(const TslScene *scene, const TslLayout *layout, TslPoint pointer)
{
    const TslTile *cell = tsl_layout_cell_at(layout, pointer);

    if (!cell)
        return NULL;

    const size_t site = tsl_readout_site(layout, cell, pointer);
    const TslDataset *dataset = tsl_scene_dataset(scene);
    GString *text = tsl_readout_begin(dataset, site);
    const bool has_frequency = tsl_row_is_time_frequency(scene, cell->id.row);
    const double height = 1 - (pointer.y - cell->rect.y) / cell->rect.height;

    if (has_frequency)
        g_string_append_printf(text,
                               dataset->rate > 0 ? _(", %.4g Hz") : _(", %.3g cycles a sample"),
                               height * tsl_top_frequency(dataset));
    for (TslRowId row = 0; row < TSL_N_ROWS; row++)
        if (tsl_row_is_shown(scene, row) &&
            (has_frequency || !tsl_row_is_time_frequency(scene, row)))
            append_row(text, scene, row, site, height,
                       tsl_row_has_channels(row) == tsl_row_has_channels(cell->id.row)
                           ? tsl_tile_channel(scene, cell->id)
                           : tsl_tile_channel(scene, (TslPlaneId){row, 0}));
    return g_string_free(text, FALSE);
}

static void draw_mark(TslCanvas *canvas, TslKind kind, TslRect cell, TslPoint at)
{
    if (kind == TSL_KIND_SIGNAL) {
        tsl_canvas_fill(canvas, (TslRect){floor(at.x), cell.y, 1, cell.height}, canvas->theme.ink);
        return;
    }
    /* Black around white shows on any picture. */
    cairo_arc(canvas->cr, at.x, at.y, 5, 0, 2 * G_PI);
    tsl_canvas_stroke(canvas, (TslColour){0, 0, 0, 0.7}, 3.5);
    cairo_arc(canvas->cr, at.x, at.y, 5, 0, 2 * G_PI);
    tsl_canvas_stroke(canvas, (TslColour){1, 1, 1, 1}, 1.5);
}

void tsl_readout_draw_playhead(TslCanvas *canvas, const TslLayout *layout, double place)
{
    tsl_canvas_push_clip(canvas, layout->page);
    for (size_t i = 0; i < layout->cells->len; i++) {
        const TslTile *cell = &g_array_index(layout->cells, TslTile, i);
        const TslPoint at = tsl_layout_from_grid(layout, cell, (TslPoint){place, 0.5});

        if (tsl_rect_contains(cell->rect, at))
            tsl_canvas_fill(canvas, (TslRect){at.x - 1, cell->rect.y, 2, cell->rect.height},
                            canvas->theme.accent);
    }
    cairo_restore(canvas->cr);
}

void tsl_readout_draw_marks(TslCanvas *canvas, const TslLayout *layout, TslPoint pointer)
{
    const TslTile *pointed = tsl_layout_cell_at(layout, pointer);

    if (!pointed)
        return;

    const TslPoint place = tsl_layout_to_grid(layout, pointed, pointer);
    const TslPoint site = {floor(place.x) + 0.5, floor(place.y) + 0.5};

    tsl_canvas_push_clip(canvas, layout->page);
    for (size_t i = 0; i < layout->cells->len; i++) {
        const TslTile *cell = &g_array_index(layout->cells, TslTile, i);
        const TslPoint at = tsl_layout_from_grid(layout, cell, site);

        if (tsl_rect_contains(cell->rect, at))
            draw_mark(canvas, layout->grid.kind, cell->rect, at);
    }
    cairo_restore(canvas->cr);
}
