#include "plot/canvas/tsl-canvas.h"

#include <math.h>
#include <string.h>

#define HEAD_LENGTH 9.0

static const struct {
    double size;
    PangoWeight weight;
    double opacity;
} roles[] = {
    [TSL_TEXT_PLAIN] = {12, PANGO_WEIGHT_NORMAL, 1},
    [TSL_TEXT_DIM] = {12, PANGO_WEIGHT_NORMAL, 0.68},
    [TSL_TEXT_SMALL] = {10, PANGO_WEIGHT_NORMAL, 0.68},
    [TSL_TEXT_HEADING] = {14, PANGO_WEIGHT_BOLD, 1},
};

TslCanvas *tsl_canvas_new(cairo_t *cr, const TslTheme *theme)
{
    TslCanvas *canvas = g_new0(TslCanvas, 1);
    cairo_font_options_t *options = cairo_font_options_create();

    canvas->cr = cairo_reference(cr);
    canvas->theme = *theme;
    canvas->detail = 1;
    cairo_get_font_options(cr, options);
    /* Coloured fringes would be wrong on a clear background and in a file. */
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(canvas->cr, options);
    cairo_font_options_destroy(options);
    cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_ROUND);

    canvas->layout = pango_cairo_create_layout(canvas->cr);
    pango_layout_set_ellipsize(canvas->layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_single_paragraph_mode(canvas->layout, TRUE);
    pango_layout_set_auto_dir(canvas->layout, FALSE);
    return canvas;
}

/* A length that was divided by its scale must not gain a pixel by rounding. */
static int whole_pixels(double length)
{
    return (int)ceil(length - 1e-6);
}

TslCanvas *tsl_canvas_new_image(double width, double height, double scale, const TslTheme *theme)
{
    g_autoptr(cairo_surface_t) image = cairo_image_surface_create(
        CAIRO_FORMAT_ARGB32, whole_pixels(width * scale), whole_pixels(height * scale));

    cairo_surface_set_device_scale(image, scale, scale);

    g_autoptr(cairo_t) cr = cairo_create(image);
    return tsl_canvas_new(cr, theme);
}

void tsl_canvas_free(TslCanvas *canvas)
{
    g_object_unref(canvas->layout);
    cairo_destroy(canvas->cr);
    g_free(canvas);
}

/* Cairo's device coordinates leave out the scale of the surface itself. */
static double surface_scale(const TslCanvas *canvas)
{
    double x = 1;
    double y = 1;

    cairo_surface_get_device_scale(cairo_get_target(canvas->cr), &x, &y);
    return x;
}

double tsl_canvas_scale(const TslCanvas *canvas)
{
    double x = 1;
    double y = 0;

    cairo_user_to_device_distance(canvas->cr, &x, &y);
    return x * surface_scale(canvas) * canvas->detail;
}

TslPoint tsl_canvas_snap(const TslCanvas *canvas, TslPoint point)
{
    const double scale = surface_scale(canvas);

    cairo_user_to_device(canvas->cr, &point.x, &point.y);
    point = (TslPoint){round(point.x * scale) / scale, round(point.y * scale) / scale};
    cairo_device_to_user(canvas->cr, &point.x, &point.y);
    return point;
}

bool tsl_canvas_shows(const TslCanvas *canvas, TslRect rect)
{
    TslPoint from;
    TslPoint to;

    cairo_clip_extents(canvas->cr, &from.x, &from.y, &to.x, &to.y);
    return rect.x < to.x && rect.x + rect.width > from.x && rect.y < to.y &&
           rect.y + rect.height > from.y;
}

void tsl_canvas_push_clip(TslCanvas *canvas, TslRect rect)
{
    cairo_save(canvas->cr);
    cairo_rectangle(canvas->cr, rect.x, rect.y, rect.width, rect.height);
    cairo_clip(canvas->cr);
}

void tsl_canvas_set_colour(TslCanvas *canvas, TslColour colour)
{
    cairo_set_source_rgba(canvas->cr, colour.red, colour.green, colour.blue, colour.alpha);
}

void tsl_canvas_fill(TslCanvas *canvas, TslRect rect, TslColour colour)
{
    tsl_canvas_set_colour(canvas, colour);
    cairo_rectangle(canvas->cr, rect.x, rect.y, rect.width, rect.height);
    cairo_fill(canvas->cr);
}

void tsl_canvas_stroke(TslCanvas *canvas, TslColour colour, double width)
{
    tsl_canvas_set_colour(canvas, colour);
    cairo_set_line_width(canvas->cr, width);
    cairo_stroke(canvas->cr);
}

void tsl_canvas_line(TslCanvas *canvas, TslPoint from, TslPoint to, TslColour colour, double width)
{
    cairo_move_to(canvas->cr, from.x, from.y);
    cairo_line_to(canvas->cr, to.x, to.y);
    tsl_canvas_stroke(canvas, colour, width);
}

void tsl_canvas_true_line(TslCanvas *canvas, TslPoint from, TslPoint to, TslColour colour)
{
    const double dash = 3;

    cairo_set_dash(canvas->cr, &dash, 1, 0);
    tsl_canvas_line(canvas, from, to, colour, 1);
    cairo_set_dash(canvas->cr, NULL, 0, 0);
}

void tsl_canvas_arrow(TslCanvas *canvas, TslPoint from, TslPoint to, TslColour colour)
{
    const double length = hypot(to.x - from.x, to.y - from.y);
    const double head = fmin(HEAD_LENGTH, length);
    cairo_t *cr = canvas->cr;

    if (!(length >= 1))
        return;
    cairo_save(cr);
    cairo_translate(cr, from.x, from.y);
    cairo_rotate(cr, atan2(to.y - from.y, to.x - from.x));
    tsl_canvas_line(canvas, (TslPoint){0, 0}, (TslPoint){length - head, 0}, colour, 2.4);
    cairo_move_to(cr, length, 0);
    cairo_line_to(cr, length - head, head / 2);
    cairo_line_to(cr, length - head, -head / 2);
    cairo_fill(cr);
    cairo_restore(cr);
}

static double size_of(const TslCanvas *canvas, TslTextStyle style)
{
    return fmax(style.size > 0 ? style.size : roles[style.role].size, canvas->least_type);
}

static PangoRectangle set_text(TslCanvas *canvas, TslTextStyle style, const char *text)
{
    PangoFontDescription *font = pango_font_description_new();
    PangoRectangle extents;

    pango_font_description_set_family_static(font,
                                             style.is_serif ? "Serif" : canvas->theme.font_family);
    pango_font_description_set_style(font,
                                     style.is_italic ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL);
    pango_font_description_set_absolute_size(font, size_of(canvas, style) * PANGO_SCALE);
    pango_font_description_set_weight(font, roles[style.role].weight);
    pango_layout_set_font_description(canvas->layout, font);
    pango_font_description_free(font);

    pango_layout_set_width(canvas->layout,
                           style.max_width > 0 ? pango_units_from_double(style.max_width) : -1);
    pango_layout_set_text(canvas->layout, text, -1);
    pango_layout_get_pixel_extents(canvas->layout, NULL, &extents);
    return extents;
}

char *tsl_xml_escape(const char *text)
{
    g_autofree char *plain = g_utf8_make_valid(text, -1);

    for (char *at = plain; *at; at++)
        if (g_ascii_iscntrl(*at) && *at != '\n')
            *at = ' ';
    return g_markup_escape_text(plain, -1);
}

/* The part of its text that the layout shows, for XML. */
static char *shown_text(TslCanvas *canvas, TslTextStyle style)
{
    const char *text = pango_layout_get_text(canvas->layout);
    int length = 0;

    if (!pango_layout_is_ellipsized(canvas->layout))
        return tsl_xml_escape(text);
    pango_layout_xy_to_index(canvas->layout,
                             pango_units_from_double(style.max_width - size_of(canvas, style)), 0,
                             &length, NULL);

    g_autofree char *shown = g_strdup_printf("%.*s…", length, text);
    return tsl_xml_escape(shown);
}

static void append_number(GString *text, const char *before, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append(text, before);
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.6g", value));
}

/* The text's anchor is the origin of the context. */
static void append_svg_text(TslCanvas *canvas, TslTextStyle style, TslColour colour,
                            double baseline)
{
    static const char *const anchors[] = {"start", "middle", "end"};
    g_autofree char *text = shown_text(canvas, style);
    g_autofree char *family = style.is_serif
                                  ? g_strdup("serif")
                                  : g_strdup_printf("'%s', sans-serif", canvas->theme.font_family);
    g_autofree char *rest = g_markup_printf_escaped(
        "\" text-anchor=\"%s\" font-family=\"%s\" font-weight=\"%d\" font-style=\"%s\" "
        "fill=\"#%02lx%02lx%02lx\" xml:space=\"preserve\">",
        anchors[style.align], family, (int)roles[style.role].weight,
        style.is_italic ? "italic" : "normal", lround(255 * colour.red), lround(255 * colour.green),
        lround(255 * colour.blue));
    GString *svg = canvas->svg_text;
    cairo_matrix_t place;

    if (!*text || !tsl_canvas_shows(canvas, (TslRect){-1, -1, 2, 2}))
        return;
    cairo_get_matrix(canvas->cr, &place);

    const double entries[] = {place.xx, place.yx, place.xy, place.yy, place.x0, place.y0};
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
        append_number(svg, i == 0 ? "<text transform=\"matrix(" : " ", entries[i]);
    append_number(svg, ")\" y=\"", baseline);
    append_number(svg, "\" font-size=\"", size_of(canvas, style));
    append_number(svg, "\" fill-opacity=\"", colour.alpha);
    g_string_append_printf(svg, "%s%s</text>\n", rest, text);
}

double tsl_canvas_text(TslCanvas *canvas, TslPoint at, TslTextStyle style, const char *text)
{
    const PangoRectangle extents = set_text(canvas, style, text);
    const TslColour colour = style.colour
                                 ? *style.colour
                                 : tsl_colour_fade(canvas->theme.ink, roles[style.role].opacity);
    const double ascent = pango_units_to_double(pango_layout_get_baseline(canvas->layout));
    const double top = style.on_baseline ? -ascent : -round(extents.height / 2.0);

    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, round(at.x), round(at.y));
    if (style.upward)
        cairo_rotate(canvas->cr, -G_PI / 2);
    if (canvas->svg_text) {
        append_svg_text(canvas, style, colour, top + ascent);
    } else {
        cairo_move_to(canvas->cr, -round(extents.width * (double)style.align / TSL_ALIGN_END), top);
        tsl_canvas_set_colour(canvas, colour);
        pango_cairo_show_layout(canvas->cr, canvas->layout);
        cairo_new_path(canvas->cr);
    }
    cairo_restore(canvas->cr);
    return extents.width;
}

double tsl_canvas_measure(TslCanvas *canvas, TslTextStyle style, const char *text)
{
    return set_text(canvas, style, text).width;
}

/* Of the most words that fit the width, and at least one. */
static size_t measure_line(TslCanvas *canvas, TslTextStyle style, const char *text, double width)
{
    size_t length = strcspn(text, " ");

    while (text[length]) {
        const size_t longer = length + 1 + strcspn(text + length + 1, " ");
        g_autofree char *line = g_strndup(text, longer);

        if (tsl_canvas_measure(canvas, style, line) > width)
            break;
        length = longer;
    }
    return length;
}

double tsl_canvas_paragraph(TslCanvas *canvas, TslRect area, TslTextStyle style, const char *text)
{
    const double pitch = round(1.3 * size_of(canvas, style));
    const double x = area.x + area.width * (double)style.align / TSL_ALIGN_END;
    double height = 0;

    while (*text) {
        const bool is_last = height + 2 * pitch > area.height;
        const size_t length =
            is_last ? strlen(text) : measure_line(canvas, style, text, area.width);
        g_autofree char *line = g_strndup(text, length);
        TslTextStyle limited = style;

        limited.max_width = fmax(area.width, 1);
        tsl_canvas_text(canvas, (TslPoint){x, area.y + height + pitch / 2}, limited, line);
        text += length + (text[length] != '\0');
        height += pitch;
    }
    return height;
}

void tsl_canvas_notice(TslCanvas *canvas, TslRect area, const char *text)
{
    tsl_canvas_text(canvas, tsl_rect_centre(area),
                    (TslTextStyle){TSL_TEXT_DIM, TSL_ALIGN_CENTRE, .max_width = area.width}, text);
}

double tsl_canvas_text_width(TslCanvas *canvas, const char *text)
{
    return tsl_canvas_measure(canvas, (TslTextStyle){0}, text);
}
