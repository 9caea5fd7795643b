#include "formats/table/tsl-cell.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#include "formats/tsl-number.h"

#define MAX_NUMBER_LENGTH 80
#define DIGITS "[-+]?\\d[\\d.,]*([eE][-+]?\\d+)?"
#define MINUS_SIGN "\u2212"

static size_t count_digits(const char *text)
{
    size_t count = 0;

    while (g_ascii_isdigit(text[count]))
        count++;
    return count;
}

/* The length of the mark that stands before a group of three digits, or 0. */
static size_t measure_group_mark(const char *text, char decimal_mark)
{
    static const char *const marks[] = {",", ".", " ", "'", "\u00a0", "\u2009", "\u202f", "\u2019"};

    if (*text == decimal_mark || *text == '\0' || g_ascii_isalpha(*text))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (*text == *marks[i] && g_str_has_prefix(text, marks[i]) &&
            count_digits(text + strlen(marks[i])) == 3)
            return strlen(marks[i]);
    return 0;
}

static size_t copy_digits(const char **text, char **plain)
{
    const size_t count = count_digits(*text);

    memcpy(*plain, *text, count);
    *text += count;
    *plain += count;
    return count;
}

static void copy_sign(const char **text, char **plain)
{
    if (**text == '+' || **text == '-') {
        *(*plain)++ = *(*text)++;
    } else if (!g_ascii_isdigit(**text) && g_str_has_prefix(*text, MINUS_SIGN)) {
        *text += strlen(MINUS_SIGN);
        *(*plain)++ = '-';
    }
}

/* Respells the number at the start of `text` as C would. Returns what follows it, or NULL. */
static const char *respell(const char *text, char decimal_mark, char plain[MAX_NUMBER_LENGTH])
{
    if (strlen(text) >= MAX_NUMBER_LENGTH)
        return NULL;
    copy_sign(&text, &plain);

    const bool starts_with_zero = *text == '0';
    size_t n_digits = copy_digits(&text, &plain);
    if (n_digits >= 1 && n_digits <= 3 && !starts_with_zero) {
        for (size_t length; (length = measure_group_mark(text, decimal_mark)) > 0;) {
            text += length;
            copy_digits(&text, &plain);
        }
    }
    if (*text == decimal_mark) {
        text++;
        *plain++ = '.';
        n_digits += copy_digits(&text, &plain);
    }
    /* Fortran writes D for the exponent. */
    if (*text != '\0' && strchr("eEdD", *text)) {
        text++;
        *plain++ = 'e';
        copy_sign(&text, &plain);
        if (copy_digits(&text, &plain) == 0)
            return NULL;
    }
    *plain = '\0';
    return n_digits > 0 ? text : NULL;
}

bool tsl_text_is_number(const char *text, char decimal_mark)
{
    char plain[MAX_NUMBER_LENGTH];
    const char *rest = respell(text, decimal_mark, plain);

    return rest && *rest == '\0';
}

bool tsl_text_is_quantity(const char *text)
{
    static const char pattern[] = "^[-+(]?(\\p{Sc}\\s?" DIGITS "|" DIGITS
                                  "(\\s?[\\p{Sc}%°)]\\pL?|\\s\\pL{1,3}|[munµμk]?[VAs]))$";

    return tsl_text_is_number(text, '.') || tsl_text_is_number(text, ',') ||
           g_regex_match_simple(pattern, text, 0, 0);
}

static bool means_missing(const char *text)
{
    static const char *const words[] = {
        "",     "-",      "\u2013",   "\u2014", ".",       "?",       "na",    "n/a",
        "n.a.", "nan",    "<na>",     "nat",    "null",    "none",    "nil",   "missing",
        "inf",  "\u221e", "infinity", "#n/a",   "#div/0!", "#value!", "#num!", "#ref!",
        "#nv",  "#name?", "#null!",   "\\n",    "--",      "nan(ind)"};

    text += *text == '+' || *text == '-';
    for (size_t i = 0; !g_ascii_isdigit(*text) && i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

/* "12:00:53.329" is hours, minutes and seconds, and "0:53.329" minutes and seconds. Without a
 * fraction, "12:53" could be either and stays text. */
static bool parse_clock(const char *text, double *seconds)
{
    size_t n_colons = 0;
    double total = 0;

    for (size_t length; (length = count_digits(text)) > 0 && text[length] == ':'; n_colons++) {
        total = (total + (double)g_ascii_strtoull(text, NULL, 10)) * 60;
        text += length + 1;
    }
    char plain[MAX_NUMBER_LENGTH];
    const char *rest = respell(text, strchr(text, ',') ? ',' : '.', plain);
    if (!rest || *rest != '\0' || count_digits(text) != 2 ||
        !(n_colons == 2 || (n_colons == 1 && text[2] != '\0')))
        return false;
    *seconds = total + g_ascii_strtod(plain, NULL);
    return true;
}

static bool parse_date(const char *text, double *seconds)
{
    if (count_digits(text) != 4 || text[4] != '-')
        return false;

    const bool has_clock = strchr(text, ':') != NULL;
    g_autofree char *whole = g_strconcat(text, has_clock ? "" : "T00:00:00", NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(whole, utc);
    if (!date)
        return false;
    *seconds = (double)g_date_time_to_unix(date) + g_date_time_get_microsecond(date) * 1e-6;
    return true;
}

TslCell tsl_cell_parse(const char *text, char decimal_mark)
{
    TslCell cell = {text, (double)NAN, TSL_CELL_TEXT};
    char plain[MAX_NUMBER_LENGTH];
    const char *rest = respell(text, decimal_mark, plain);

    if (*text == '\0') {
        cell.kind = TSL_CELL_EMPTY;
    } else if (rest && *rest == '\0') {
        /* A number that overflows must be refused later, not taken for a missing value. */
        const double value = tsl_decimal_value(plain);
        cell.value = CLAMP(value, -DBL_MAX, DBL_MAX);
        cell.kind = TSL_CELL_NUMBER;
    } else if (parse_clock(text, &cell.value) || parse_date(text, &cell.value)) {
        cell.kind = TSL_CELL_TIME;
    } else if (means_missing(text)) {
        cell.kind = TSL_CELL_MISSING;
    }
    return cell;
}
