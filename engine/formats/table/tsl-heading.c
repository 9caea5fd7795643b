#include "formats/table/tsl-heading.h"

#include "core/tsl-limits.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "formats/tsl-number.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-units.h"

/* A number that a title states, and its unit; or no unit, where nothing runs on from the number. */
#define STATED(units) \
    "\\W+?(\\d+(?:\\.\\d+)?(?:e[-+]?\\d+)?)(?: ?(" units ")\\b|(?=\\s*$|\\s*[;}\"]|, ))"
#define RATE_TITLE "sampl(?:e|ing)[ _]?(?:rate|frequency)(?:\\W+Hz)?" STATED("k?Hz")
#define FIRST_RATE_TITLE "sampl(?:e|ing)[ _]?(?:rate|frequency)\\W+(\\d+(?:\\.\\d+)?) ?(k?Hz)"
#define INTERVAL_NAMES "sampl(?:e|ing)[ _]?(?:interval|period)|(?:x ?)?increment"
#define INTERVAL_TITLE "^\\W*(?:" INTERVAL_NAMES ")" STATED("[mun]?s(?:ec)?")
#define CHANNELS_TITLE "number of channels\\W+(\\d+)"

#define MAX_TITLE_LENGTH 4096

#define UNIT                                               \
    "[pnuµμmckM]?(?:s|V|A|m|g|Hz|Pa|T|W|N|K|Ohm|Ω)(?:/" \
    "\\w+|\\^?-?\\d)?|%|°[CF]?|dB\\w?|a\\.?u\\.?|"        \
    "(?i:(?:milli|micro)?(?:sec|second|volt|amp|ampere)s?|min|counts?|deg|rad|bpm|mmHg)"

static bool is_bracketed(const char *text)
{
    return (text[0] == '[' && g_str_has_suffix(text, "]")) ||
           (text[0] == '(' && g_str_has_suffix(text, ")"));
}

static bool is_unit(const char *text)
{
    return is_bracketed(text) || g_regex_match_simple("^(?:" UNIT ")$", text, 0, 0);
}

static bool is_filled(const char *text)
{
    return *text != '\0';
}

/* The first column is often left unnamed, so it counts only where it is the only one. */
static bool most_cells_are(const TslBody *body, const TslRow *row, bool (*test)(const char *))
{
    const size_t first = body->width > 1;
    size_t count = 0;

    for (size_t column = first; column < body->width; column++)
        count += test(tsl_sheet_cell(body->sheet, row, column)->text);
    return 2 * count >= body->width - first;
}

/* R names the rows in a first column, and puts nothing over that. */
static bool leaves_out_row_names(const TslBody *body, const TslRow *row)
{
    const char *first = tsl_sheet_cell(body->sheet, row, 0)->text;

    if (row->is_comment || row->n_cells + 1 != body->width || body->width < 3 ||
        g_regex_match_simple("^(t|n|id|time.*|index|sample.*|date.*|name|label)$", first,
                             G_REGEX_CASELESS, 0))
        return false;
    for (size_t i = 0; body->kinds[0] != TSL_CELL_TEXT && i < body->n_rows; i++)
        if (tsl_body_cell(body, i, 0)->value != (double)(i + 1))
            return false;
    return true;
}

const char *tsl_heading_text(const TslBody *body, const TslRow *row, size_t column)
{
    size_t n_filled = 0;
    const char *nth_filled = "";

    if (!row)
        return "";
    if (leaves_out_row_names(body, row))
        return column == 0 ? "" : tsl_sheet_cell(body->sheet, row, column - 1)->text;
    /* Names may be lined up over wide numbers by spare separators. */
    for (size_t i = 0; row->n_cells > body->width && i < row->n_cells; i++)
        if (is_filled(tsl_sheet_cell(body->sheet, row, i)->text) && n_filled++ == column)
            nth_filled = tsl_sheet_cell(body->sheet, row, i)->text;
    return n_filled == body->width && row->is_comment
               ? nth_filled + strspn(nth_filled, "#")
               : tsl_sheet_cell(body->sheet, row, column)->text;
}

static bool is_heading(const TslBody *body, const TslRow *row)
{
    /* Between blanks, any sentence has many cells. */
    if (!row || row->is_malformed ||
        (body->sheet->separator == ' ' && row->n_cells != body->width &&
         !leaves_out_row_names(body, row)))
        return false;
    return most_cells_are(body, row, is_filled);
}

/* Moves `index` to the nearest row above it that says something. NULL when there is none. */
static const TslRow *step_up(const TslSheet *sheet, size_t *index)
{
    while (*index > 0) {
        const TslRow *row = tsl_sheet_row(sheet, --*index);

        for (size_t column = 0; column < row->n_cells; column++) {
            const char *text = tsl_sheet_cell(sheet, row, column)->text;
            if (text[strspn(text, "-=_:")] != '\0')
                return row;
        }
    }
    return NULL;
}

/* The number that `pattern` finds in a title, in hertz or seconds by its second group; or 0. */
static double find_in_titles(const TslBody *body, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);

    for (size_t index = 0; index < body->first_row; index++) {
        const TslRow *row = tsl_sheet_row(body->sheet, index);
        g_autoptr(GString) line = g_string_new(NULL);
        g_autoptr(GMatchInfo) match = NULL;

        for (size_t column = 0; column < row->n_cells && line->len < MAX_TITLE_LENGTH; column++)
            g_string_append_printf(line, "%.*s ", MAX_TITLE_LENGTH,
                                   tsl_sheet_cell(body->sheet, row, column)->text);
        if (g_regex_match(regex, line->str, 0, &match)) {
            g_autofree char *number = g_match_info_fetch(match, 1);
            g_autofree char *unit = g_match_info_fetch(match, 2);
            const double scale =
                unit && g_ascii_tolower(*unit) == 'k' ? 1000 : tsl_seconds_in(unit);

            return g_ascii_strtod(number, NULL) * (scale > 0 ? scale : 1);
        }
    }
    return 0;
}

/* Oscilloscopes state the interval in a title, or under its name beside the channels' names. */
static double find_rate(const TslBody *body, const TslRow *upper, const TslRow *lower)
{
    double rate = find_in_titles(body, RATE_TITLE);
    double interval = find_in_titles(body, INTERVAL_TITLE);

    for (size_t column = body->width;
         upper && column < MIN(upper->n_cells, body->width + TSL_MAX_CHANNELS); column++)
        if (g_regex_match_simple("^(" INTERVAL_NAMES ")$",
                                 tsl_sheet_cell(body->sheet, upper, column)->text, G_REGEX_CASELESS,
                                 0))
            interval = tsl_sheet_cell(body->sheet, lower, column)->value;
    if (rate == 0 && interval > 0)
        rate = tsl_round_to_digits(1 / interval, 9);
    return isnormal(rate) ? rate : 0;
}

/* Samples that were skipped are no heading. */
static size_t pass_skipped_samples(const TslBody *body, size_t n_skipped)
{
    size_t index = body->first_row;

    for (; index > 0; index--) {
        const TslRow *row = tsl_sheet_row(body->sheet, index - 1);
        size_t n_values = 0;

        for (size_t column = 0; column < body->width; column++)
            n_values += tsl_cell_has_value(tsl_sheet_cell(body->sheet, row, column));
        if (row->line > n_skipped || 2 * n_values < body->width)
            break;
    }
    return index;
}

/* With decimal commas left unquoted, "a,b" heads rows such as "1,5,2,25". */
static bool check_names_suffice(const TslBody *body, const TslRow *names, GError **error)
{
    if (!names || names->is_comment ||
        (body->kinds[0] == TSL_CELL_TEXT && leaves_out_row_names(body, names)) ||
        body->sheet->separator != ',' || names->n_cells >= body->width ||
        2 * names->n_cells < body->width)
        return true;
    for (size_t row = 0; row < body->n_rows; row++)
        for (size_t column = 0; column < body->width; column++)
            if (strchr(tsl_body_cell(body, row, column)->text, '.'))
                return true;
    return tsl_refuse(error,
                      _("Line %zu names fewer columns than the %zu below it; if the commas are "
                        "decimal marks, save it with semicolons, or else name every column."),
                      names->line, body->width);
}

static bool is_number(const char *text)
{
    return tsl_text_is_number(text, '.') || tsl_text_is_number(text, ',');
}

bool tsl_heading_find(const TslBody *body, const TslInput *input, TslHeading *heading,
                      GError **error)
{
    size_t index = pass_skipped_samples(body, input->options->skip_rows);
    const TslRow *lower = step_up(body->sheet, &index);
    const TslRow *upper = step_up(body->sheet, &index);
    const double n_channels = find_in_titles(body, CHANNELS_TITLE);

    *heading = (TslHeading){.names = body->numbered,
                            .rate = tsl_reads_as_first_release(input)
                                        ? find_in_titles(body, FIRST_RATE_TITLE)
                                        : find_rate(body, upper, lower),
                            .n_channels = (size_t)MIN(n_channels, TSL_MAX_CHANNELS)};
    if (!check_names_suffice(body, lower, error))
        return false;
    if (!is_heading(body, lower) || (body->numbered && lower->n_cells < body->width))
        return true;
    heading->names = lower;
    if (!is_heading(body, upper))
        return true;
    if (most_cells_are(body, lower, is_unit)) {
        heading->names = upper;
        heading->units = lower;
    } else if (!lower->is_comment && body->width > 2 && most_cells_are(body, lower, is_number) &&
               !most_cells_are(body, upper, is_number) && upper->n_cells >= body->width &&
               tsl_sheet_cell(body->sheet, lower, 0)->kind == TSL_CELL_TEXT) {
        /* Numbers under a row of names are data, spoilt by their first cell. */
        return tsl_body_refuse_cell(body, lower, 0, error);
    }
    return true;
}

void tsl_heading_split(const char *name_text, const char *unit_text, char **name, char **unit)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^(.+?)\\s*(?|\\[(\\D.*)\\]|\\((" UNIT ")\\))$", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (*unit_text == '\0' && g_regex_match(regex, name_text, 0, &match)) {
        *name = g_match_info_fetch(match, 1);
        *unit = g_match_info_fetch(match, 2);
        return;
    }
    *name = g_strdup(name_text);
    *unit = is_bracketed(unit_text) ? g_strndup(unit_text + 1, strlen(unit_text) - 2)
                                    : g_strdup(unit_text);
}
