#include "plot/canvas/tsl-formula.h"

#include <math.h>
#include <string.h>

/* In sizes of the type. */
#define ASCENT 0.8
#define DESCENT 0.25
#define AXIS 0.32 /* the height of a minus sign */
#define SPACE 0.26
#define GAP 0.1
#define TALL 1.8
#define SLANT 0.06 /* by which an italic letter overhangs */

#define SCRIPT_SCALE 0.7
#define FRACTION_SCALE 0.9
#define OPERATOR_SCALE 1.45
#define BRACKET_SCALE 1.7

#define FRACTION "\\frac"

/* A run of text, or else a fraction's rule. */
typedef struct {
    char *text;
    TslTextStyle style;
    TslPoint at;
    double rule_width;
} Mark;

typedef struct {
    TslCanvas *canvas;
    const char *next;
    GArray *marks;
} Setter;

/* Some consecutive marks, set about an origin of their own until they are placed. */
typedef struct {
    TslFormulaBox box;
    size_t first, end;
} Piece;

static Piece set_atom(Setter *setter, double size);
static Piece set_list(Setter *setter, double size, const char *ends);

static Piece new_piece(const Setter *setter)
{
    return (Piece){.first = setter->marks->len, .end = setter->marks->len};
}

static void place(Setter *setter, Piece *whole, Piece part, double x, double y)
{
    for (size_t i = part.first; i < part.end; i++) {
        g_array_index(setter->marks, Mark, i).at.x += x;
        g_array_index(setter->marks, Mark, i).at.y += y;
    }
    whole->box = (TslFormulaBox){fmax(whole->box.width, x + part.box.width),
                                 fmax(whole->box.ascent, part.box.ascent - y),
                                 fmax(whole->box.descent, part.box.descent + y)};
    whole->end = setter->marks->len;
}

static bool take(Setter *setter, const char *prefix)
{
    if (!g_str_has_prefix(setter->next, prefix))
        return false;
    setter->next += strlen(prefix);
    return true;
}

static Piece set_text(Setter *setter, const char *end, double size, bool is_italic)
{
    Piece piece = new_piece(setter);
    const Mark mark = {
        g_strndup(setter->next, (size_t)(end - setter->next)),
        .style = {.size = size, .is_italic = is_italic, .is_serif = true, .on_baseline = true}};

    setter->next = end;
    g_array_append_val(setter->marks, mark);
    piece.box = (TslFormulaBox){tsl_canvas_measure(setter->canvas, mark.style, mark.text),
                                ASCENT * size, DESCENT * size};
    piece.end++;
    return piece;
}

static Piece set_fraction(Setter *setter, double size)
{
    Piece piece = new_piece(setter);
    const Piece over = set_atom(setter, FRACTION_SCALE * size);
    const Piece under = set_atom(setter, FRACTION_SCALE * size);
    const double width = fmax(over.box.width, under.box.width) + 4 * GAP * size;
    const Mark rule = {
        .style.size = size, .at = {GAP * size, -AXIS * size}, .rule_width = width - 2 * GAP * size};

    g_array_append_val(setter->marks, rule);
    place(setter, &piece, over, (width - over.box.width) / 2,
          -(AXIS + GAP) * size - over.box.descent);
    place(setter, &piece, under, (width - under.box.width) / 2,
          (GAP - AXIS) * size + under.box.ascent);
    piece.box.width = width;
    return piece;
}

static bool is_operator(const char *text)
{
    return g_str_has_prefix(text, "∑") || g_str_has_prefix(text, "∏") ||
           g_str_has_prefix(text, "∫");
}

static Piece set_word(Setter *setter, double size)
{
    const gunichar first = g_utf8_get_char(setter->next);
    const char *end = g_utf8_next_char(setter->next);
    const bool is_latin = g_ascii_isalpha(*setter->next);
    const bool is_greek =
        g_unichar_get_script(first) == G_UNICODE_SCRIPT_GREEK && g_unichar_islower(first);

    while (is_latin && g_ascii_isalpha(*end))
        end++;
    while (g_ascii_isdigit(*setter->next) &&
           (g_ascii_isdigit(*end) || (*end && strchr(".,", *end) && g_ascii_isdigit(end[1]))))
        end++;
    return set_text(setter, end, is_operator(setter->next) ? OPERATOR_SCALE * size : size,
                    is_greek || (is_latin && end == setter->next + 1));
}

/* Brackets grow about the axis where they hold a fraction or a large operator. */
static Piece set_bracketed(Setter *setter, double size)
{
    Piece piece = new_piece(setter);
    Piece open = set_text(setter, setter->next + 1, size, false);
    const Piece inner = set_list(setter, size, ")}");
    const bool is_tall = inner.box.ascent + inner.box.descent > TALL * size;
    const double scale = is_tall ? BRACKET_SCALE : 1;
    const double drop = (scale - 1) * AXIS * size;

    g_array_index(setter->marks, Mark, open.first).style.size *= scale;
    open.box =
        (TslFormulaBox){scale * open.box.width, scale * open.box.ascent, scale * open.box.descent};
    place(setter, &piece, open, 0, drop);
    place(setter, &piece, inner, piece.box.width, 0);
    if (*setter->next == ')')
        place(setter, &piece, set_text(setter, setter->next + 1, scale * size, false),
              piece.box.width, drop);
    return piece;
}

static Piece set_atom(Setter *setter, double size)
{
    Piece piece = new_piece(setter);

    if (take(setter, FRACTION)) {
        piece = set_fraction(setter, size);
    } else if (take(setter, "{")) {
        piece = set_list(setter, size, "}");
        take(setter, "}");
    } else if (*setter->next == '(') {
        piece = set_bracketed(setter, size);
    } else if (take(setter, "\"")) {
        piece = set_text(setter, setter->next + strcspn(setter->next, "\""), size, false);
        take(setter, "\"");
    } else if (take(setter, " ")) {
        piece.box.width = SPACE * size;
    } else if (*setter->next) {
        piece = set_word(setter, size);
    }
    return piece;
}

static Piece stack_limits(Setter *setter, Piece sign, Piece lower, Piece upper, double size)
{
    Piece piece = {.first = sign.first};
    const double width = fmax(sign.box.width, fmax(lower.box.width, upper.box.width));
    const double drop = GAP * size;

    place(setter, &piece, sign, (width - sign.box.width) / 2, drop);
    place(setter, &piece, lower, (width - lower.box.width) / 2,
          drop + sign.box.descent + lower.box.ascent - GAP * size);
    place(setter, &piece, upper, (width - upper.box.width) / 2,
          drop - sign.box.ascent - upper.box.descent);
    return piece;
}

static Piece set_term(Setter *setter, double size)
{
    const bool has_limits = is_operator(setter->next);
    Piece piece = set_atom(setter, size);
    const double width = piece.box.width;
    Piece lower = {0};
    Piece upper = {0};

    for (int i = 0; i < 2; i++) {
        if (lower.end == 0 && take(setter, "_"))
            lower = set_atom(setter, SCRIPT_SCALE * size);
        else if (upper.end == 0 && take(setter, "^"))
            upper = set_atom(setter, SCRIPT_SCALE * size);
    }
    if (has_limits)
        return stack_limits(setter, piece, lower, upper, size);
    if (lower.end > 0)
        place(setter, &piece, lower, width, (upper.end > 0 ? 0.3 : 0.2) * size);
    if (upper.end > 0)
        place(setter, &piece, upper, width + SLANT * size, -0.42 * size);
    piece.box.width += lower.end > 0 || upper.end > 0 ? SLANT * size : 0;
    return piece;
}

/* Up to one of the bytes in `ends`. */
static Piece set_list(Setter *setter, double size, const char *ends)
{
    Piece piece = new_piece(setter);

    while (*setter->next && !strchr(ends, *setter->next)) {
        const Piece term = set_term(setter, size);
        place(setter, &piece, term, piece.box.width, 0);
    }
    return piece;
}

static void mark_clear(gpointer mark)
{
    g_free(((Mark *)mark)->text);
}

static GArray *set_formula(TslCanvas *canvas, const char *formula, double size, TslFormulaBox *box)
{
    Setter setter = {canvas, formula, g_array_new(FALSE, FALSE, sizeof(Mark))};

    g_array_set_clear_func(setter.marks, mark_clear);
    *box = set_list(&setter, size, "").box;
    return setter.marks;
}

TslFormulaBox tsl_formula_measure(TslCanvas *canvas, const char *formula, double size)
{
    TslFormulaBox box;

    g_array_unref(set_formula(canvas, formula, size, &box));
    return box;
}

/* The canvas would round to whole units, which spaces letters unevenly. */
static void draw_text(TslCanvas *canvas, TslPoint origin, const Mark *mark)
{
    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, origin.x, round(origin.y));
    tsl_canvas_text(canvas, (TslPoint){0, 0}, mark->style, mark->text);
    cairo_restore(canvas->cr);
}

void tsl_formula_draw(TslCanvas *canvas, const char *formula, double size, TslPoint at,
                      TslColour colour)
{
    TslFormulaBox box;
    g_autoptr(GArray) marks = set_formula(canvas, formula, size, &box);

    for (size_t i = 0; i < marks->len; i++) {
        Mark mark = g_array_index(marks, Mark, i);
        const TslPoint origin = {at.x + mark.at.x, round(at.y) + mark.at.y};

        mark.style.colour = &colour;
        if (mark.text)
            draw_text(canvas, origin, &mark);
        else
            tsl_canvas_fill(canvas,
                            (TslRect){origin.x, round(origin.y), mark.rule_width,
                                      fmax(round(mark.style.size / 20), 1)},
                            colour);
    }
}

double tsl_formula_fit(TslCanvas *canvas, const char *formula, double size, double width,
                       double height)
{
    /* Small type is hinted, and so is not quite in proportion. */
    for (;;) {
        const TslFormulaBox box = tsl_formula_measure(canvas, formula, size);
        const double room = fmin(width / box.width, height / (box.ascent + box.descent));

        if (!(room < 1) || size <= 1)
            return size;
        size = fmax(fmin(floor(size * room), size - 1), 1);
    }
}

void tsl_formula_draw_within(TslCanvas *canvas, const char *formula, double size, TslRect area,
                             TslAlign align)
{
    const double fitted = tsl_formula_fit(canvas, formula, size, area.width, area.height);
    const TslFormulaBox box = tsl_formula_measure(canvas, formula, fitted);
    const TslPoint at = {area.x + (area.width - box.width) * (double)align / TSL_ALIGN_END,
                         tsl_rect_centre(area).y + (box.ascent - box.descent) / 2};

    tsl_formula_draw(canvas, formula, fitted, at, canvas->theme.ink);
}
