#include "plot/pictures/tsl-navigation.h"

#include <math.h>

/* The fewest sites that zooming leaves along the longer axis. */
#define CLOSEST_VIEW 12.0

const TslTile *tsl_layout_cell_at(const TslLayout *layout, TslPoint point)
{
    for (size_t i = 0; i < layout->cells->len; i++) {
        const TslTile *cell = &g_array_index(layout->cells, TslTile, i);
        if (tsl_rect_contains(cell->rect, point) && tsl_rect_contains(layout->page, point))
            return cell;
    }
    return NULL;
}

const TslTile *tsl_layout_thumbnail_at(const TslLayout *layout, TslPoint point)
{
    for (size_t i = 0; layout->strip && i < layout->strip->len; i++)
        if (tsl_rect_contains(g_array_index(layout->strip, TslTile, i).rect, point))
            return &g_array_index(layout->strip, TslTile, i);
    return NULL;
}

static TslPoint map_point(TslPoint point, TslRect from, TslRect to)
{
    return (TslPoint){to.x + (point.x - from.x) * to.width / from.width,
                      to.y + (point.y - from.y) * to.height / from.height};
}

TslPoint tsl_layout_to_grid(const TslLayout *layout, const TslTile *cell, TslPoint point)
{
    return map_point(point, cell->rect, layout->window);
}

TslPoint tsl_layout_from_grid(const TslLayout *layout, const TslTile *cell, TslPoint place)
{
    return map_point(place, layout->window, cell->rect);
}

static void move_centre(const TslLayout *layout, TslView *view, TslPoint sites)
{
    const TslPoint centre = tsl_rect_centre(layout->window);

    view->centre = (TslPoint){(centre.x + sites.x) / (double)layout->grid.width,
                              (centre.y + sites.y) / (double)layout->grid.height};
}

void tsl_layout_zoom(const TslLayout *layout, TslView *view, double factor, TslPoint point)
{
    const double closest = (double)MAX(layout->grid.width, layout->grid.height) / CLOSEST_VIEW;
    const double zoom = fmax(fmin(view->zoom * factor, closest), 1);
    const TslTile *cell = tsl_layout_cell_at(layout, point);
    const TslPoint centre = tsl_rect_centre(layout->window);
    const TslPoint anchor = cell ? tsl_layout_to_grid(layout, cell, point) : centre;
    const double pull = 1 - view->zoom / zoom;

    move_centre(layout, view,
                (TslPoint){pull * (anchor.x - centre.x), pull * (anchor.y - centre.y)});
    view->zoom = zoom;
}

void tsl_layout_pan(const TslLayout *layout, TslView *view, TslPoint distance)
{
    if (layout->cells->len == 0)
        return;

    const TslRect cell = g_array_index(layout->cells, TslTile, 0).rect;
    move_centre(layout, view,
                (TslPoint){-distance.x * layout->window.width / cell.width,
                           -distance.y * layout->window.height / cell.height});
}
