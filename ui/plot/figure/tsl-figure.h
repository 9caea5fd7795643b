/* A sheet as a picture or a file. Any thread may call these, and they need no display. */
#pragma once

#include <gio/gio.h>

#include "plot/figure/tsl-sheet.h"

#define TSL_PIXELS_AN_INCH 96.0
#define TSL_NARROWEST_FIGURE 100
#define TSL_WIDEST_FIGURE 16000

typedef enum {
    TSL_FIGURE_PNG,
    TSL_FIGURE_PDF,
    TSL_FIGURE_SVG,
    TSL_FIGURE_GIF,    /* of the run so far */
    TSL_FIGURE_FRAMES, /* the same, as numbered PNG files */
    TSL_N_FIGURE_FORMATS,
} TslFigureFormat;

/* It borrows the sheet. */
typedef struct {
    TslPanel *sheet;
    TslTheme theme;
    TslFigureFormat format;
    double width;       /* in pixels, also for PDF and SVG; 0 for tsl_figure_usual_width() */
    size_t n_frames;    /* of an animation; 0 for tsl_animation_usual_length() */
    double millimetres; /* its width in print, for a PNG file to state; or 0 */
} TslFigure;

static inline bool tsl_figure_is_vector(const TslFigure *figure)
{
    return figure->format == TSL_FIGURE_PDF || figure->format == TSL_FIGURE_SVG;
}

static inline bool tsl_figure_is_animated(const TslFigure *figure)
{
    return figure->format == TSL_FIGURE_GIF || figure->format == TSL_FIGURE_FRAMES;
}

/* A copy has a reference to the sheet. */
TslFigure *tsl_figure_copy(const TslFigure *figure);
void tsl_figure_free(TslFigure *copy);

/* As ".png". */
const char *tsl_figure_suffix(TslFigureFormat format);

/* By the ending of a file's name, in either case. */
bool tsl_figure_find_format(const char *path, TslFigureFormat *format);

double tsl_figure_usual_width(const TslFigure *figure);

/* That a picture of pixels can have. */
double tsl_figure_greatest_width(const TslFigure *figure);

/* In pixels, whole unless it is a vector file, and at the origin. */
TslRect tsl_figure_measure(const TslFigure *figure);

/* On its paper, with its top left corner at the origin of `cr`. */
void tsl_figure_paint(const TslFigure *figure, cairo_t *cr);

/* A new opaque ARGB32 image whose rows have no padding. */
cairo_surface_t *tsl_figure_render(const TslFigure *figure, GError **error);

/* PNG, or PDF or SVG with vector plots and real text. The file carries the sheet's settings. For an
 * animation see tsl-animation.h. */
bool tsl_figure_write(const TslFigure *figure, const char *path, GCancellable *cancellable,
                      GError **error);
