#include "plot/compare/tsl-compare-panels.h"

#include <glib/gi18n-lib.h>

#include "plot/pictures/tsl-navigation.h"
#include "plot/pictures/tsl-pictures.h"
#include "plot/pictures/tsl-readout.h"
#include "plot/scene/tsl-axes.h"
#include "plot/scene/tsl-colour-bar.h"
#include "plot/scene/tsl-names.h"

#define MARGIN 12.0
#define COLOUR_BAR_ROOM 190.0
#define FIGURE_AREA ((TslRect){0, 0, 960, 580})

static const TslTile *cell_at(const TslLayout *layout, size_t index)
{
    return &g_array_index(layout->cells, TslTile, index);
}

static TslPlane plane_in(const TslComparison *comparison, const TslTile *cell)
{
    return tsl_comparison_plane(comparison, tsl_compared_column(cell->id),
                                tsl_compared_place(cell->id));
}

static const uint8_t *classes_in(const TslComparison *comparison, const TslTile *cell)
{
    const TslComparedRun *run = &comparison->runs[tsl_compared_column(cell->id)];

    return run->matches[tsl_compared_place(cell->id).index].classes;
}

static bool has_classes(const TslPlane *plane)
{
    return plane->labels && plane->shading != TSL_SHADING_MARKS;
}

static uint8_t *match_labels(const TslComparison *comparison, const TslTile *cell,
                             const TslPlane *plane)
{
    const size_t n_sites = tsl_grid_sites(plane->grid);
    uint8_t *labels = g_malloc(n_sites);
    const uint8_t *classes = classes_in(comparison, cell);

    for (size_t site = 0; site < n_sites; site++)
        labels[site] = classes[plane->labels[site] % TSL_MAX_CLASSES];
    return labels;
}

static void draw_cell(TslCanvas *canvas, const TslComparison *comparison, const TslLayout *layout,
                      const TslTile *cell)
{
    const size_t column = tsl_compared_column(cell->id);
    TslPlane plane = plane_in(comparison, cell);
    g_autofree uint8_t *labels = NULL;

    if (has_classes(&plane) && tsl_canvas_shows(canvas, cell->rect))
        plane.labels = labels = match_labels(comparison, cell, &plane);
    /* A lane's heading names the source, and its title the run. */
    if (layout->grid.kind == TSL_KIND_SIGNAL) {
        if (cell->id.row != TSL_ROW_SOURCES && cell->id.row != TSL_ROW_TRUTH)
            g_utf8_strncpy(plane.note, _(tsl_row(cell->id.row)->title), sizeof plane.note / 2 - 1);
        g_utf8_strncpy(plane.title,
                       column < comparison->n_runs && comparison->runs[column].is_current
                           ? C_("result", "Current")
                           : tsl_comparison_title(comparison, column),
                       sizeof plane.title / 4 - 1);
    }
    tsl_pictures_draw_cell(
        canvas, layout, cell, &plane,
        plane.is_source ? tsl_theme_source(&canvas->theme, tsl_compared_place(cell->id).index)
                        : canvas->theme.ink);
}

static void draw_block_heading(TslCanvas *canvas, const TslComparison *comparison,
                               const TslLayout *layout, size_t column)
{
    const TslColour colour = tsl_comparison_colour(comparison, column, &canvas->theme);
    TslRange across = TSL_RANGE_EMPTY;
    double top = G_MAXDOUBLE;

    for (size_t i = 0; i < layout->cells->len; i++) {
        const TslTile *cell = cell_at(layout, i);

        if (tsl_compared_column(cell->id) != column)
            continue;
        tsl_range_include(&across, cell->rect.x);
        tsl_range_include(&across, cell->rect.x + cell->rect.width);
        top = fmin(top, cell->rect.y);
    }
    if (across.low > across.high)
        return;

    const double width = across.high - across.low;
    tsl_canvas_text(canvas, (TslPoint){across.low, top - 8 - TSL_LINE / 2},
                    (TslTextStyle){TSL_TEXT_HEADING, .max_width = width, .colour = &colour},
                    tsl_comparison_title(comparison, column));
    tsl_canvas_fill(canvas, (TslRect){across.low, top - 6, width, 2}, colour);
}

static void draw_lane_headings(TslCanvas *canvas, const TslComparison *comparison,
                               const TslLayout *layout)
{
    size_t last = SIZE_MAX;

    for (size_t i = 0; i < layout->cells->len; i++) {
        const TslTile *cell = cell_at(layout, i);
        const size_t place = tsl_compared_place(cell->id).index;

        if (place == last)
            continue;
        last = place;

        g_autofree char *title = tsl_comparison_name_place(comparison, place);
        tsl_canvas_text(
            canvas,
            (TslPoint){cell->rect.x - TSL_LANE_TITLE_WIDTH, cell->rect.y - TSL_HEADING_HEIGHT / 2},
            (TslTextStyle){.role = TSL_TEXT_HEADING}, title);
    }
}

static void draw_legend(TslCanvas *canvas, const TslComparison *comparison, const TslLayout *layout,
                        TslRect room)
{
    const TslScene *most_classes = NULL;
    TslPlane scales[TSL_N_ROWS] = {0};
    bool has_band = false;

    for (size_t i = 0; i < layout->cells->len; i++) {
        const TslTile *cell = cell_at(layout, i);
        const TslPlane plane = plane_in(comparison, cell);

        has_band |= plane.deviations != NULL;
        if (plane.shading != TSL_SHADING_GREY)
            scales[cell->id.row] = plane;
        if (!has_classes(&plane))
            continue;

        const TslScene *scene =
            plane.palette ? plane.palette : comparison->runs[tsl_compared_column(cell->id)].scene;
        if (!most_classes || tsl_scene_most_classes(scene) > tsl_scene_most_classes(most_classes))
            most_classes = scene;
    }
    if (most_classes)
        tsl_legend_add_classes(canvas, most_classes, &room);
    if (has_band)
        tsl_legend_add(canvas, &room, TSL_KEY_PATCH, tsl_colour_fade(canvas->theme.ink, 0.25),
                       _("± standard deviation"));
    for (TslRowId row = 0; row < TSL_N_ROWS; row++) {
        if (scales[row].shading == TSL_SHADING_GREY)
            continue;

        const double used =
            8 + tsl_canvas_text(canvas, (TslPoint){room.x, tsl_rect_centre(room).y},
                                (TslTextStyle){.role = TSL_TEXT_DIM}, _(tsl_row(row)->title));
        tsl_colour_bar_draw(canvas, &scales[row],
                            (TslRect){room.x + used, room.y, COLOUR_BAR_ROOM, room.height});
        room.x += used + COLOUR_BAR_ROOM;
    }
}

static void draw_pictures(TslCanvas *canvas, gconstpointer data, TslRect area)
{
    const TslComparison *comparison = data;
    g_auto(TslLayout) layout = tsl_compare_layout_make(comparison, area);
    const bool is_image = layout.grid.kind == TSL_KIND_IMAGE;

    if (layout.cells->len == 0) {
        tsl_canvas_notice(canvas, area, _("Every row is hidden"));
        return;
    }

    const TslRect first = cell_at(&layout, 0)->rect;
    TslRect legend = {first.x, area.y + area.height - TSL_COMPARE_LEGEND_HEIGHT,
                      area.x + area.width - MARGIN - first.x, TSL_LINE};
    double bottom = 0;

    tsl_canvas_push_clip(canvas, layout.page);
    for (size_t i = 0; i < layout.cells->len; i++) {
        const TslRect rect = cell_at(&layout, i)->rect;

        draw_cell(canvas, comparison, &layout, cell_at(&layout, i));
        bottom = fmax(bottom, rect.y + rect.height + TSL_CAPTION_HEIGHT);
    }
    for (size_t column = 0; is_image && column <= comparison->n_runs; column++)
        draw_block_heading(canvas, comparison, &layout, column);
    if (!is_image)
        draw_lane_headings(canvas, comparison, &layout);
    else if (comparison->view.zoom > 1)
        tsl_pictures_draw_locator(canvas, &layout, first);
    cairo_restore(canvas->cr);

    if (is_image)
        legend.y = fmin(legend.y, bottom + 2);
    else
        tsl_pictures_draw_time_axis(canvas, &layout, first, comparison->dataset->rate);
    draw_legend(canvas, comparison, &layout, legend);
}

/* The height at which every cell shows, with no empty band around images. */
static double measure_height(const TslComparison *comparison)
{
    g_auto(TslLayout) layout = tsl_compare_layout_make(comparison, FIGURE_AREA);
    double top = TSL_HEADING_HEIGHT + MARGIN / 2;

    if (layout.overflow == 0 && layout.cells->len > 0)
        top = cell_at(&layout, 0)->rect.y;
    return FIGURE_AREA.height + layout.overflow - 2 * fmax(top - TSL_HEADING_HEIGHT - MARGIN, 0);
}

TslPanel *tsl_compare_pictures_new(TslComparison *comparison)
{
    g_autofree char *settings = tsl_comparison_list_settings(comparison);

    return tsl_panel_new((TslPanel){
        _("Runs Side by Side"), draw_pictures, tsl_comparison_ref(comparison),
        (GDestroyNotify)tsl_comparison_unref, .width = FIGURE_AREA.width,
        .height = measure_height(comparison), .settings = settings, .has_headings = true});
}

static void append_reading(GString *text, const TslComparison *comparison, const TslTile *cell,
                           size_t site)
{
    const TslPlane plane = plane_in(comparison, cell);

    if (plane.hop > 0)
        return;
    if (plane.values) {
        g_autofree char *number =
            tsl_format_number(plane.origin + plane.gain * (double)plane.values[site]);

        g_string_append_printf(text, "  %s", number);
    }
    if (has_classes(&plane)) {
        g_autofree char *name =
            tsl_class_label(plane.palette ? plane.palette : comparison->reference,
                            classes_in(comparison, cell)[plane.labels[site] % TSL_MAX_CLASSES]);

        g_string_append_printf(text, "  %s", name);
    }
}

char *tsl_compare_describe(const TslComparison *comparison, const TslLayout *layout,
                           TslPoint pointer)
{
    const TslTile *pointed = tsl_layout_cell_at(layout, pointer);

    if (!pointed)
        return NULL;

    const size_t site = tsl_readout_site(layout, pointed, pointer);
    GString *text = tsl_readout_begin(comparison->dataset, site);
    size_t last = SIZE_MAX;

    for (size_t i = 0; i < layout->cells->len; i++) {
        const TslTile *cell = cell_at(layout, i);
        const size_t column = tsl_compared_column(cell->id);

        if (tsl_compared_place(cell->id).index != tsl_compared_place(pointed->id).index)
            continue;
        if (column != last)
            g_string_append_printf(text, "\n%s:", tsl_comparison_title(comparison, column));
        last = column;
        append_reading(text, comparison, cell, site);
    }
    return g_string_free(text, FALSE);
}
