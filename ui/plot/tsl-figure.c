#include "plot/tsl-figure.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>
#include <string.h>

#include "core/tsl-error.h"
#include "formats/tsl-write.h"

/* Pixels for each logical one: sharp on a slide and in print. */
#define PIXEL_SCALE 2.0

/* The same for the pictures and dense traces in a vector file. */
#define VECTOR_DETAIL 4.0

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int length)
{
    g_string_append_len(bytes, (const char *)data, length);
    return CAIRO_STATUS_SUCCESS;
}

static void paint(TslCanvas *canvas, const TslFigure *figure)
{
    tsl_canvas_fill(canvas, figure->area, figure->theme->paper);
    figure->draw(canvas, figure->scene, figure->area);
}

static cairo_status_t make_png(const TslFigure *figure, GString *bytes)
{
    g_autoptr(TslCanvas) canvas =
        tsl_canvas_new_image(figure->area.width, figure->area.height, PIXEL_SCALE, figure->theme);

    paint(canvas, figure);
    return cairo_surface_write_to_png_stream(cairo_get_target(canvas->cr), append_bytes, bytes);
}

static cairo_status_t paint_vectors(const TslFigure *figure, cairo_surface_t *surface,
                                    GString *svg_text)
{
    g_autoptr(cairo_t) cr = cairo_create(surface);
    g_autoptr(TslCanvas) canvas = tsl_canvas_new(cr, figure->theme);

    canvas->detail = VECTOR_DETAIL;
    canvas->svg_text = svg_text;
    paint(canvas, figure);
    cairo_surface_finish(surface);
    return cairo_status(cr) ? cairo_status(cr) : cairo_surface_status(surface);
}

static cairo_status_t make_pdf(const TslFigure *figure, GString *bytes)
{
    g_autoptr(cairo_surface_t) surface = cairo_pdf_surface_create_for_stream(
        append_bytes, bytes, figure->area.width, figure->area.height);

    return paint_vectors(figure, surface, NULL);
}

static cairo_status_t make_svg(const TslFigure *figure, GString *bytes)
{
    g_autoptr(cairo_surface_t) surface = cairo_svg_surface_create_for_stream(
        append_bytes, bytes, figure->area.width, figure->area.height);
    g_autoptr(GString) text = g_string_new(NULL);
    const cairo_status_t status = paint_vectors(figure, surface, text);

    if (status == CAIRO_STATUS_SUCCESS)
        g_string_insert(bytes, g_strrstr(bytes->str, "</svg>") - bytes->str, text->str);
    return status;
}

static const struct {
    const char *suffix;
    cairo_status_t (*make)(const TslFigure *figure, GString *bytes);
} formats[] = {{".png", make_png}, {".pdf", make_pdf}, {".svg", make_svg}};

bool tsl_figure_write(const TslFigure *figure, const char *path, GCancellable *cancellable,
                      GError **error)
{
    const char *suffix = strrchr(path, '.');
    g_autofree char *name = g_filename_display_basename(path);
    g_autoptr(GString) bytes = g_string_new(NULL);

    for (size_t i = 0; suffix && i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(suffix, formats[i].suffix) != 0)
            continue;

        const cairo_status_t status = formats[i].make(figure, bytes);
        if (status == CAIRO_STATUS_SUCCESS)
            return tsl_write_bytes(path, bytes->str, bytes->len, cancellable, error);
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT, _("Cannot draw “%s”: %s."), name,
                    cairo_status_to_string(status));
        return false;
    }
    g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                _("Cannot export “%s”. End its name in .png, .pdf or .svg."), name);
    return false;
}
