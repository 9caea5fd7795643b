#include "plot/figure/tsl-figure.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>
#include <string.h>

#include "core/tsl-error.h"
#include "formats/tsl-write.h"

#define POINTS_AN_INCH 72.0

/* Pixels for each of the sheet's own, in the pictures and dense traces of a vector file. */
#define VECTOR_DETAIL 4.0

/* Three quarters of plain text: 6 points beside 8. */
#define LEAST_TYPE 9.0

/* Cairo's limit, and one that keeps a picture under 400 MB. */
#define LONGEST_SIDE 32000.0
#define MOST_PIXELS 1e8

static const struct {
    const char *suffix;
    double scale; /* usual pixels for each of the sheet's own */
    double least_width;
} formats[TSL_N_FIGURE_FORMATS] = {
    [TSL_FIGURE_PNG] = {".png", 2, 1200},     [TSL_FIGURE_PDF] = {".pdf", 1, 0},
    [TSL_FIGURE_SVG] = {".svg", 1, 0},        [TSL_FIGURE_GIF] = {".gif", 1, 600},
    [TSL_FIGURE_FRAMES] = {".png", 1.5, 900},
};

TslFigure *tsl_figure_copy(const TslFigure *figure)
{
    tsl_panel_ref(figure->sheet);
    return g_memdup2(figure, sizeof *figure);
}

void tsl_figure_free(TslFigure *copy)
{
    tsl_panel_unref(copy->sheet);
    g_free(copy);
}

const char *tsl_figure_suffix(TslFigureFormat format)
{
    return formats[format].suffix;
}

bool tsl_figure_find_format(const char *path, TslFigureFormat *format)
{
    const char *suffix = strrchr(path, '.');

    for (*format = 0; suffix && *format < TSL_N_FIGURE_FORMATS; (*format)++)
        if (g_ascii_strcasecmp(suffix, formats[*format].suffix) == 0)
            return true;
    return false;
}

double tsl_figure_greatest_width(const TslFigure *figure)
{
    const double aspect = figure->sheet->width / figure->sheet->height;

    return floor(fmin(fmin(TSL_WIDEST_FIGURE, LONGEST_SIDE * aspect), sqrt(MOST_PIXELS * aspect)));
}

double tsl_figure_usual_width(const TslFigure *figure)
{
    const double width = fmax(formats[figure->format].scale * figure->sheet->width,
                              formats[figure->format].least_width);

    return fmin(round(width), tsl_figure_greatest_width(figure));
}

TslRect tsl_figure_measure(const TslFigure *figure)
{
    const double asked = figure->width > 0 ? figure->width : tsl_figure_usual_width(figure);
    const double width = tsl_figure_is_vector(figure) ? asked : round(asked);
    const double height = width * figure->sheet->height / figure->sheet->width;

    return (TslRect){0, 0, width, tsl_figure_is_vector(figure) ? height : ceil(height - 1e-6)};
}

static void paint(const TslFigure *figure, cairo_t *cr, double pixel_size, GString *svg_text)
{
    const TslPanel *sheet = figure->sheet;
    const TslRect size = tsl_figure_measure(figure);
    const double scale = size.width / sheet->width;
    cairo_font_options_t *options = cairo_font_options_create();

    cairo_save(cr);
    cairo_scale(cr, scale * pixel_size, scale * pixel_size);
    /* Unhinted text takes the same room at any size, so a preview shows what the file will. */
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_set_font_options(cr, options);
    cairo_font_options_destroy(options);

    g_autoptr(TslCanvas) canvas = tsl_canvas_new(cr, &figure->theme);
    pango_context_set_round_glyph_positions(pango_layout_get_context(canvas->layout), FALSE);
    canvas->svg_text = svg_text;
    canvas->least_type = LEAST_TYPE;
    if (tsl_canvas_is_vector(canvas))
        canvas->detail = VECTOR_DETAIL / (scale * pixel_size);
    tsl_canvas_fill(canvas, (TslRect){0, 0, sheet->width, size.height / scale},
                    figure->theme.paper);
    sheet->draw(canvas, sheet->data, (TslRect){0, 0, sheet->width, sheet->height});
    cairo_restore(cr);
}

void tsl_figure_paint(const TslFigure *figure, cairo_t *cr)
{
    paint(figure, cr, 1, NULL);
}

static bool check_status(cairo_status_t status, GError **error)
{
    if (status != CAIRO_STATUS_SUCCESS)
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT, _("Cannot draw the figure: %s."),
                    cairo_status_to_string(status));
    return status == CAIRO_STATUS_SUCCESS;
}

cairo_surface_t *tsl_figure_render(const TslFigure *figure, GError **error)
{
    const TslRect size = tsl_figure_measure(figure);

    if (size.width > tsl_figure_greatest_width(figure)) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("This figure can be at most %.0f pixels wide, not %.0f."),
                    tsl_figure_greatest_width(figure), size.width);
        return NULL;
    }

    g_autoptr(cairo_surface_t) image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)size.width, (int)size.height);
    g_autoptr(cairo_t) cr = cairo_create(image);

    tsl_figure_paint(figure, cr);
    cairo_surface_flush(image);
    return check_status(cairo_status(cr), error) ? g_steal_pointer(&image) : NULL;
}

static bool write_png(const TslFigure *figure, const char *path, GCancellable *cancellable,
                      GError **error)
{
    const TslRect size = tsl_figure_measure(figure);
    g_autoptr(cairo_surface_t) image = tsl_figure_render(figure, error);

    if (!image)
        return false;

    const double pitch = figure->millimetres / 1000 / size.width;
    const TslPng png = {
        .grid = {TSL_KIND_IMAGE, (size_t)size.height, (size_t)size.width},
        .colours = (const uint32_t *)cairo_image_surface_get_data(image),
        .settings = figure->sheet->settings,
        .pixel_size = {.unit = pitch > 0 ? TSL_PIXEL_METRES : TSL_PIXEL_UNKNOWN,
                       .width = pitch,
                       .height = pitch},
    };
    return tsl_write_png(path, &png, cancellable, error);
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int length)
{
    g_string_append_len(bytes, (const char *)data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t paint_vectors(const TslFigure *figure, cairo_surface_t *surface,
                                    GString *svg_text)
{
    g_autoptr(cairo_t) cr = cairo_create(surface);

    paint(figure, cr, POINTS_AN_INCH / TSL_PIXELS_AN_INCH, svg_text);
    cairo_surface_finish(surface);
    return cairo_status(cr) ? cairo_status(cr) : cairo_surface_status(surface);
}

static cairo_status_t make_pdf(const TslFigure *figure, TslRect page, GString *bytes)
{
    g_autoptr(cairo_surface_t) surface =
        cairo_pdf_surface_create_for_stream(append_bytes, bytes, page.width, page.height);

    /* pdfLaTeX warns of later versions. */
    cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_4);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "Teasel");
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, figure->sheet->title);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_SUBJECT, figure->sheet->settings);
    return paint_vectors(figure, surface, NULL);
}

static cairo_status_t make_svg(const TslFigure *figure, TslRect page, GString *bytes)
{
    g_autoptr(cairo_surface_t) surface =
        cairo_svg_surface_create_for_stream(append_bytes, bytes, page.width, page.height);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *title = tsl_xml_escape(figure->sheet->title);
    g_autofree char *settings = tsl_xml_escape(figure->sheet->settings);
    /* Cairo does not say that an enlarged picture is to keep its square pixels. */
    g_autofree char *head = g_strdup_printf(
        "\n<title>%s</title>\n<desc>%s</desc>\n"
        "<style>image, use { image-rendering: optimizeSpeed; image-rendering: pixelated }</style>",
        title, settings);

    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    const cairo_status_t status = paint_vectors(figure, surface, text);

    if (status == CAIRO_STATUS_SUCCESS) {
        g_string_insert(bytes, g_strrstr(bytes->str, "</svg>") - bytes->str, text->str);
        g_string_insert(bytes, strchr(strstr(bytes->str, "<svg"), '>') + 1 - bytes->str, head);
    }
    return status;
}

bool tsl_figure_write(const TslFigure *figure, const char *path, GCancellable *cancellable,
                      GError **error)
{
    if (!tsl_figure_is_vector(figure))
        return write_png(figure, path, cancellable, error);

    const TslRect size = tsl_figure_measure(figure);
    const double point = TSL_PIXELS_AN_INCH / POINTS_AN_INCH;
    const TslRect page = {0, 0, size.width / point, size.height / point};
    g_autoptr(GString) bytes = g_string_new(NULL);

    return check_status(
               (figure->format == TSL_FIGURE_PDF ? make_pdf : make_svg)(figure, page, bytes),
               error) &&
           tsl_write_bytes(path, bytes->str, bytes->len, cancellable, error);
}
