#include "plot/figure/tsl-preview.h"

#include <glib/gi18n-lib.h>

#define MARGIN 12.0

/* A small figure would otherwise look coarser than it is. */
#define GREATEST_SCALE 1.5

static void draw(TslCanvas *canvas, gconstpointer data, TslRect area)
{
    TslFigure figure = *(const TslFigure *)data;
    const double scale = fmin(fmin((area.width - 2 * MARGIN) / figure.sheet->width,
                                   (area.height - 2 * MARGIN) / figure.sheet->height),
                              GREATEST_SCALE);
    const TslPoint middle = tsl_rect_centre(area);

    figure.format = TSL_FIGURE_PNG;
    figure.width = fmax(scale * figure.sheet->width, 1);

    const TslRect page = tsl_figure_measure(&figure);
    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, round(middle.x - page.width / 2),
                    round(middle.y - page.height / 2));
    tsl_canvas_fill(canvas, (TslRect){-1, -1, page.width + 2, page.height + 2},
                    tsl_colour_fade(canvas->theme.ink, 0.25));
    tsl_figure_paint(&figure, canvas->cr);
    cairo_restore(canvas->cr);
}

TslPanel *tsl_preview_new(const TslFigure *figure)
{
    return tsl_panel_new((TslPanel){
        .title = _("Preview"),
        .draw = draw,
        .data = tsl_figure_copy(figure),
        .free_data = (GDestroyNotify)tsl_figure_free,
    });
}
