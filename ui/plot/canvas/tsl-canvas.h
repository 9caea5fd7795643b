/* A Cairo context with a theme and a pen for text. Lengths are in logical pixels. A canvas belongs
 * to the thread that made it, which may be any thread. */
#pragma once

#include <pango/pangocairo.h>

#include "plot/canvas/tsl-theme.h"

/* The height of a line of text. */
#define TSL_LINE 16.0

typedef struct {
    double x, y;
} TslPoint;

typedef struct {
    double x, y, width, height;
} TslRect;

typedef struct {
    cairo_t *cr;
    TslTheme theme;
    PangoLayout *layout;
    double detail; /* pixels to draw for each unit of the surface: 1, or more for a vector file */
    bool is_draft; /* for the screen, where a much reduced picture may skip some of its rows */
    /* In a hurry, a large picture takes one site for each pixel, and then sets `is_rough`. */
    bool is_hurried, is_rough;
    /* Cairo turns the text of an SVG file into outlines. Where this is not NULL, text is appended
     * to it as SVG elements, and is not drawn. */
    GString *svg_text;
    double least_type; /* smaller text is set at this size */
} TslCanvas;

typedef enum {
    TSL_ALIGN_START,
    TSL_ALIGN_CENTRE,
    TSL_ALIGN_END,
} TslAlign;

typedef enum {
    TSL_TEXT_PLAIN,
    TSL_TEXT_DIM,
    TSL_TEXT_SMALL,
    TSL_TEXT_HEADING,
} TslTextRole;

typedef struct {
    TslTextRole role;
    TslAlign align;
    double max_width;        /* longer text ends in an ellipsis; 0 for no limit */
    const TslColour *colour; /* NULL for the role's own */
    bool upward;
    double size; /* 0 for the role's own */
    bool is_italic, is_serif;
    bool on_baseline; /* it stands on its point, instead of being centred in height */
} TslTextStyle;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, cairo_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)

TslCanvas *tsl_canvas_new(cairo_t *cr, const TslTheme *theme);

/* On a new, clear image with `scale` pixels for each logical one. */
TslCanvas *tsl_canvas_new_image(double width, double height, double scale, const TslTheme *theme);
void tsl_canvas_free(TslCanvas *canvas);

/* Pixels of the surface for each logical one. */
double tsl_canvas_scale(const TslCanvas *canvas);

/* The nearest corner of a pixel of the surface. */
TslPoint tsl_canvas_snap(const TslCanvas *canvas, TslPoint point);

static inline bool tsl_canvas_is_vector(const TslCanvas *canvas)
{
    return cairo_surface_get_type(cairo_get_target(canvas->cr)) != CAIRO_SURFACE_TYPE_IMAGE;
}

/* Whether any of `rect` lies within the clip. */
bool tsl_canvas_shows(const TslCanvas *canvas, TslRect rect);

/* Saves the context and narrows its clip; cairo_restore() undoes it. */
void tsl_canvas_push_clip(TslCanvas *canvas, TslRect rect);

void tsl_canvas_set_colour(TslCanvas *canvas, TslColour colour);
void tsl_canvas_fill(TslCanvas *canvas, TslRect rect, TslColour colour);

/* Strokes the present path. */
void tsl_canvas_stroke(TslCanvas *canvas, TslColour colour, double width);
void tsl_canvas_line(TslCanvas *canvas, TslPoint from, TslPoint to, TslColour colour, double width);

/* A dashed line, which in every plot means a true value. */
void tsl_canvas_true_line(TslCanvas *canvas, TslPoint from, TslPoint to, TslColour colour);

void tsl_canvas_arrow(TslCanvas *canvas, TslPoint from, TslPoint to, TslColour colour);

/* One line of plain text, with its middle at the height of `at`. Returns its width. */
double tsl_canvas_text(TslCanvas *canvas, TslPoint at, TslTextStyle style, const char *text);
/* Plain text broken into lines, as many as fit, from the top of `area`. Returns their height. */
double tsl_canvas_paragraph(TslCanvas *canvas, TslRect area, TslTextStyle style, const char *text);
/* Says, in the middle of an area, why it is empty. */
void tsl_canvas_notice(TslCanvas *canvas, TslRect area, const char *text);
/* The width of text in a style, or as plain text. */
double tsl_canvas_measure(TslCanvas *canvas, TslTextStyle style, const char *text);
double tsl_canvas_text_width(TslCanvas *canvas, const char *text);

/* Control characters, which XML forbids, become spaces. */
char *tsl_xml_escape(const char *text);

static inline bool tsl_rect_contains(TslRect rect, TslPoint point)
{
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
           point.y < rect.y + rect.height;
}

static inline TslPoint tsl_rect_centre(TslRect rect)
{
    return (TslPoint){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslCanvas, tsl_canvas_free)
