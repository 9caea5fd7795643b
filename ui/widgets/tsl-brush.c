#include "widgets/tsl-brush.h"

#include <glib/gi18n-lib.h>

#include "plot/pictures/tsl-navigation.h"
#include "plot/scene/tsl-names.h"

/* The first radius, as a share of the picture's longer side. */
#define FIRST_RADIUS 0.01

/* In pixels: the dark and light rims that set a stroke off from labels of its own colour. */
#define RIM 1.5
#define LANE_BAND 8.0

TslBrushStroke *tsl_brush_of(TslDocument *document)
{
    TslBrushStroke *brush = g_object_get_data(G_OBJECT(document), "brush");
    const TslGrid grid = tsl_grid_slice(tsl_scene_dataset(tsl_document_get_scene(document))->grid);

    if (brush)
        return brush;
    brush = g_new0(TslBrushStroke, 1);
    brush->label = 1;
    if (grid.kind == TSL_KIND_IMAGE)
        brush->radius = (size_t)ceil(FIRST_RADIUS * (double)MAX(grid.width, grid.height));
    g_object_set_data_full(G_OBJECT(document), "brush", brush, g_free);
    return brush;
}

void tsl_brush_apply(TslDocument *document, const TslBrushStroke *stroke)
{
    TslSettings settings = *tsl_document_get_settings(document);

    settings.painting = tsl_painting_add(
        settings.painting, tsl_scene_dataset(tsl_document_get_scene(document))->grid, stroke, 1);
    tsl_document_change_settings(document, &settings, _("Stroke"));
}

static bool is_offered(TslDocument *document)
{
    const TslPriorParts prior = tsl_scene_prior(tsl_document_get_scene(document));

    return tsl_has_site_labels(&prior);
}

/* The label map that a cell shows, or SIZE_MAX. Where there is only one, every cell does. */
static size_t map_of(const TslScene *scene, const TslTile *cell)
{
    if (tsl_scene_prior(scene).shares_labels || tsl_scene_estimate(scene)->n_sources == 1)
        return 0;
    return cell->id.row >= TSL_ROW_SOURCES && cell->id.index < tsl_scene_estimate(scene)->n_sources
               ? cell->id.index
               : SIZE_MAX;
}

static bool takes(const TslStroke *stroke)
{
    return map_of(tsl_document_get_scene(stroke->document), &stroke->cell) != SIZE_MAX;
}

/* Of TslSitePlace. */
static GArray *list_sites(const TslStroke *stroke)
{
    const TslGrid grid = stroke->layout->grid;
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(TslSitePlace));
    TslSitePlace last = {SIZE_MAX, SIZE_MAX};

    for (size_t i = 0; i < stroke->path->len; i++) {
        const TslPoint place = g_array_index(stroke->path, TslPoint, i);
        const TslSitePlace site = {MIN((size_t)fmax(place.x, 0), grid.width - 1),
                                   stroke->layout->slice * grid.height +
                                       MIN((size_t)fmax(place.y, 0), grid.height - 1)};

        if (site.column != last.column || site.row != last.row)
            g_array_append_val(sites, site);
        last = site;
    }
    return sites;
}

static TslBrushStroke make_stroke(const TslStroke *stroke, const GArray *sites)
{
    const TslBrushStroke *brush = tsl_brush_of(stroke->document);

    return (TslBrushStroke){map_of(tsl_document_get_scene(stroke->document), &stroke->cell),
                            brush->label, brush->radius, sites->len,
                            (const TslSitePlace *)sites->data};
}

static void end(const TslStroke *stroke)
{
    g_autoptr(GArray) sites = list_sites(stroke);
    const TslBrushStroke made = make_stroke(stroke, sites);

    tsl_brush_apply(stroke->document, &made);
}

/* One of the passes that draw strokes in a cell: a rim, or their own colour. */
typedef struct {
    TslCanvas *canvas;
    const TslScene *scene;
    const TslLayout *layout;
    const TslTile *cell;
    double margin;
    const TslColour *rim;
} Pass;

static double site_width(const TslLayout *layout, const TslTile *cell)
{
    return cell->rect.width / layout->window.width;
}

static void draw_stroke(const TslBrushStroke *stroke, void *data)
{
    const Pass *pass = data;
    const TslLayout *layout = pass->layout;
    const bool is_image = layout->grid.kind == TSL_KIND_IMAGE;
    const size_t top = layout->slice * layout->grid.height;
    const double width =
        is_image ? (double)(2 * stroke->radius + 1) * site_width(layout, pass->cell) : LANE_BAND;
    cairo_t *cr = pass->canvas->cr;

    if (stroke->map != map_of(pass->scene, pass->cell) ||
        stroke->points[0].row / layout->grid.height != layout->slice)
        return;
    for (size_t i = 0; i <= stroke->n_points; i++) {
        const TslSitePlace site = stroke->points[MIN(i, stroke->n_points - 1)];
        const TslPoint at = tsl_layout_from_grid(
            layout, pass->cell,
            (TslPoint){(double)site.column + 0.5, (double)site.row - (double)top + 0.5});

        cairo_line_to(cr, at.x, is_image ? at.y : pass->cell->rect.y + LANE_BAND);
    }

    const bool erases = stroke->label == 0;
    const TslColour colour = pass->rim || erases
                                 ? *(pass->rim ? pass->rim : &pass->canvas->theme.ink)
                                 : tsl_scene_shown_class_colour(pass->scene, stroke->label - 1);
    cairo_set_operator(cr, erases ? CAIRO_OPERATOR_CLEAR : CAIRO_OPERATOR_OVER);
    tsl_canvas_set_colour(pass->canvas, colour);
    cairo_set_line_width(cr, fmax(width, 1) + (erases ? -2 : 2) * pass->margin +
                                 (erases ? 4 * RIM : 0));
    cairo_stroke(cr);
}

static void draw_cell(Pass pass, const char *painting, const TslBrushStroke *fresh)
{
    static const TslColour rims[] = {{0, 0, 0, 1}, {1, 1, 1, 1}};
    cairo_t *cr = pass.canvas->cr;

    tsl_canvas_push_clip(pass.canvas, pass.cell->rect);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    for (size_t i = 0; i <= G_N_ELEMENTS(rims); i++) {
        pass.rim = i < G_N_ELEMENTS(rims) ? &rims[i] : NULL;
        pass.margin = RIM * (double)(G_N_ELEMENTS(rims) - i) / 2;
        cairo_push_group(cr);
        tsl_painting_visit(painting, tsl_scene_dataset(pass.scene)->grid, draw_stroke, &pass);
        if (fresh)
            draw_stroke(fresh, &pass);
        cairo_pop_group_to_source(cr);
        cairo_paint(cr);
    }
    cairo_restore(cr);
}

static void draw_tip(const TslStroke *stroke, TslCanvas *canvas, TslPoint pointer)
{
    const TslTile *cell = tsl_layout_cell_at(stroke->layout, pointer);

    if (!cell || stroke->layout->grid.kind != TSL_KIND_IMAGE ||
        map_of(tsl_document_get_scene(stroke->document), cell) == SIZE_MAX)
        return;

    const double radius =
        ((double)tsl_brush_of(stroke->document)->radius + 0.5) * site_width(stroke->layout, cell);
    for (int light = 0; light < 2; light++) {
        cairo_arc(canvas->cr, pointer.x, pointer.y, radius + 1 - light, 0, 2 * G_PI);
        tsl_canvas_stroke(canvas, (TslColour){light, light, light, 1}, 1);
    }
}

static void draw_strokes(const TslStroke *stroke, TslCanvas *canvas, TslPoint pointer)
{
    const char *painting = tsl_document_get_settings(stroke->document)->painting;
    const TslLayout *layout = stroke->layout;
    g_autoptr(GArray) sites = stroke->path ? list_sites(stroke) : NULL;
    const TslBrushStroke fresh = sites ? make_stroke(stroke, sites) : (TslBrushStroke){0};

    tsl_canvas_push_clip(canvas, layout->page);
    for (size_t i = 0; i < layout->cells->len && (painting || sites); i++)
        draw_cell((Pass){canvas, tsl_document_get_scene(stroke->document), layout,
                         .cell = &g_array_index(layout->cells, TslTile, i)},
                  painting, sites ? &fresh : NULL);
    draw_tip(stroke, canvas, pointer);
    cairo_restore(canvas->cr);
}

const TslTool tsl_tool_brush = {
    N_("Brush"),       N_("Paint sites to hold them to a class; the others follow"),
    "crosshair",       is_offered,
    tsl_brush_bar_new, takes,
    .end = end,        .draw_always = draw_strokes,
};
