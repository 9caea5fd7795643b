#include <glib/gi18n-lib.h>

#include "plot/pictures/tsl-navigation.h"
#include "widgets/tsl-brush.h"

/* In pixels. A narrower drag was a slip of the hand. */
#define LEAST_WIDTH 3.0
#define WIPE_GRIP 16.0

/* The sites between the ends of the stroke. A stretch of a signal has their whole height. */
static TslCrop find_sites(const TslStroke *stroke)
{
    const TslGrid grid = stroke->layout->grid;
    const TslPoint from = g_array_index(stroke->path, TslPoint, 0);
    const TslPoint to = tsl_stroke_last(stroke);
    const size_t left = MIN((size_t)fmin(from.x, to.x), grid.width - 1);
    const size_t top = MIN((size_t)fmin(from.y, to.y), grid.height - 1);

    return (TslCrop){left, top, MIN((size_t)fmax(from.x, to.x) + 1, grid.width) - left,
                     MIN((size_t)fmax(from.y, to.y) + 1, grid.height) - top};
}

static TslRect find_rect(const TslStroke *stroke)
{
    const TslLayout *layout = stroke->layout;
    const TslPoint from =
        tsl_layout_from_grid(layout, &stroke->cell, g_array_index(stroke->path, TslPoint, 0));
    const TslPoint to = tsl_layout_from_grid(layout, &stroke->cell, tsl_stroke_last(stroke));
    const bool is_image = layout->grid.kind == TSL_KIND_IMAGE;

    return (TslRect){fmin(from.x, to.x), is_image ? fmin(from.y, to.y) : layout->page.y,
                     fabs(to.x - from.x), is_image ? fabs(to.y - from.y) : layout->page.height};
}

static void draw_rect(const TslStroke *stroke, TslCanvas *canvas)
{
    tsl_canvas_fill(canvas, find_rect(stroke), tsl_colour_fade(canvas->theme.accent, 0.35));
}

static void probe_region(const TslStroke *stroke)
{
    const TslGrid grid = stroke->layout->grid;
    const TslCrop sites = find_sites(stroke);
    TslView view = tsl_document_get_scene(stroke->document)->view;

    view.pin.is_set = false;
    view.probe =
        (TslProbe){(stroke->layout->slice * grid.height + sites.top) * grid.width + sites.left,
                   sites.width, sites.height, true};
    tsl_document_set_view(stroke->document, &view);
}

static void leave_out(const TslStroke *stroke)
{
    const TslRect rect = find_rect(stroke);
    const TslCrop sites = find_sites(stroke);

    if (fmin(rect.width, rect.height) >= LEAST_WIDTH)
        gtk_widget_activate_action(stroke->widget, "win.leave-out", "(tttt)", (guint64)sites.left,
                                   (guint64)sites.top, (guint64)sites.width, (guint64)sites.height);
}

static double find_wipe(const TslStroke *stroke)
{
    return (tsl_stroke_last(stroke).x - stroke->layout->window.x) / stroke->layout->window.width;
}

static bool grips_wipe(const TslStroke *stroke)
{
    const TslView *view = &tsl_document_get_scene(stroke->document)->view;

    return view->has_wipe && stroke->cell.id.row == TSL_ROW_CLEANED &&
           (view->zoom == 1 ||
            fabs(find_wipe(stroke) - view->wipe) * stroke->cell.rect.width <= WIPE_GRIP);
}

static void move_wipe(const TslStroke *stroke)
{
    TslView view = tsl_document_get_scene(stroke->document)->view;

    view.wipe = find_wipe(stroke);
    tsl_document_set_view(stroke->document, &view);
}

static const TslTool inspect = {N_("Inspect"),
                                .help = N_("Click a site to look into it, and drag to pan")};
static const TslTool region = {N_("Region"),
                               N_("Drag over a region to see its mean, or to make it a source"),
                               "crosshair", .draw = draw_rect, .end = probe_region};
const TslTool tsl_tool_leave_out = {N_("Leave Out"),
                                    N_("Drag over a part to leave it out of the fit"), "crosshair",
                                    .draw = draw_rect, .end = leave_out};
const TslTool tsl_tool_wipe = {.takes = grips_wipe, .move = move_wipe};

static const TslTool *const tools[] = {&inspect, &region, &tsl_tool_brush, &tsl_tool_leave_out};

size_t tsl_tool_count(void)
{
    return G_N_ELEMENTS(tools);
}

const TslTool *tsl_tool_at(size_t index)
{
    return tools[index];
}
