#include "plot/figure/tsl-flow.h"

#include "plot/scene/tsl-scene-panel.h"

#define COLUMN 250.0
#define LINE_GAP 8.0
#define WIDE_PANEL 460.0
#define LEAST_SHRINKING 0.55

typedef struct {
    TslPanel *const *panels;
    const double *tops;
    TslRect *places;
} Flow;

/* Wide panels have a line each, and others share one. Returns the bottom. */
static double fill_lines(Flow flow, size_t first, size_t end, TslRect room)
{
    const size_t n_columns =
        (size_t)fmax((room.width + TSL_PANEL_GAP) / (COLUMN + TSL_PANEL_GAP), 1);
    double y = room.y;

    while (first < end) {
        size_t count = 1;
        double bottom = y;

        while (count < n_columns && first + count < end && flow.panels[first]->width < WIDE_PANEL &&
               flow.panels[first + count]->width < WIDE_PANEL)
            count++;

        const double pitch = (room.width + TSL_PANEL_GAP) / (double)count;
        for (size_t column = 0; column < count; column++, first++) {
            const double width = floor(pitch - TSL_PANEL_GAP);

            flow.places[first] = (TslRect){
                round(room.x + pitch * (double)column), y, width,
                flow.tops[first] + ceil(tsl_panel_measure(flow.panels[first], width).height)};
            bottom = fmax(bottom, y + flow.places[first].height);
        }
        y = bottom + LINE_GAP;
    }
    return y - LINE_GAP;
}

static void stretch(Flow flow, size_t first, size_t end, double factor)
{
    for (TslRect *place = flow.places + first; place < flow.places + end; place++)
        *place = (TslRect){place->x, round(factor * place->y), place->width,
                           floor(factor * place->height)};
}

/* The first panel at the left, and the others in a column beside it. Returns the height, or 0 where
 * that will not do. */
static double fill_beside(Flow flow, size_t count, double width, double height)
{
    const double most = width - fmax(COLUMN, width / 3) - TSL_PANEL_GAP;
    const TslRect own = tsl_panel_measure(flow.panels[0], height > 0 ? fmax(most, 1) : width);
    const double left = floor(height > 0 ? most : own.width);

    if (count < 2 || left > most || left < COLUMN)
        return 0;
    for (size_t i = 1; i < count; i++)
        if (flow.panels[i]->width >= WIDE_PANEL)
            return 0;

    const double tall = height > 0 ? height : flow.tops[0] + ceil(own.height);
    const double x = left + TSL_PANEL_GAP;
    const double factor = tall / fill_lines(flow, 1, count, (TslRect){x, 0, width - x, 0});
    if (factor < (height > 0 ? LEAST_SHRINKING : 1))
        return 0;
    flow.places[0] = (TslRect){0, 0, left, tall};
    stretch(flow, 1, count, fmin(factor, 1.5));
    return tall;
}

double tsl_flow(TslPanel *const *panels, const double *tops, size_t count, double width,
                double height, TslRect *places)
{
    const Flow flow = {panels, tops, places};
    const double beside = fill_beside(flow, count, width, height);

    if (beside > 0)
        return beside;

    const double needed = fill_lines(flow, 0, count, (TslRect){0, 0, width, 0});
    if (height <= 0 || (count > 1 && height < LEAST_SHRINKING * needed))
        return needed;
    stretch(flow, 0, count, height / needed);
    return height;
}
