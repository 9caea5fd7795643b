#include "formats/table/tsl-local-time.h"

#include <math.h>
#include <string.h>

#define DAY 86400.0
#define PATTERN                                                            \
    "^(?:(\\d{1,4})([-./ ])(\\d\\d?|[a-z]{3})\\2(\\d{1,4})(?:$|,?[ T]+))?" \
    "(?:(\\d\\d?):(\\d\\d)(?::(\\d\\d(?:[.,]\\d+)?))?(?: ?([ap])m)?)?$"

enum {
    FIRST = 1,
    MARK,
    SECOND,
    THIRD,
    HOUR,
    MINUTE,
    SECONDS,
    HALF,
    N_GROUPS
};

typedef enum {
    DAY_FIRST,
    MONTH_FIRST,
    N_ORDERS
} Order;

static int find_month(const char *text)
{
    static const char names[] = "janfebmaraprmayjunjulaugsepoctnovdec";

    for (size_t month = 0; month < 12; month++)
        if (g_ascii_strncasecmp(text, names + 3 * month, 3) == 0)
            return (int)month + 1;
    return (int)g_ascii_strtoll(text, NULL, 10);
}

/* Days since the year 1; 0 for a time alone, and NaN for no date. Only slashes and dashes between
 * numbers come in both orders. */
static double count_days(char *const *parts, Order order)
{
    const bool is_year_first = strlen(parts[FIRST]) == 4;
    const bool is_month_first = order == MONTH_FIRST && !is_year_first && *parts[MARK] != '.' &&
                                g_ascii_isdigit(*parts[SECOND]);
    const char *year_text = parts[is_year_first ? FIRST : THIRD];
    const gint64 year = g_ascii_strtoll(year_text, NULL, 10) + (strlen(year_text) == 2 ? 2000 : 0);
    const gint64 day = g_ascii_strtoll(parts[is_year_first    ? THIRD
                                             : is_month_first ? SECOND
                                                              : FIRST],
                                       NULL, 10);
    const int month = find_month(parts[is_month_first ? FIRST : SECOND]);
    GDate date = {0};

    if (*parts[FIRST] == '\0')
        return 0;
    if (year < 1000 || day > 31 ||
        !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return NAN;
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    return g_date_get_julian(&date);
}

/* Sets both readings of a cell, or NaN. A bare "12:53" may be hours or minutes. */
static void parse(const GRegex *regex, const char *text, double *readings)
{
    g_autoptr(GMatchInfo) match = NULL;

    readings[DAY_FIRST] = readings[MONTH_FIRST] = NAN;
    if (!g_regex_match(regex, text, 0, &match))
        return;

    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    char *parts[N_GROUPS];

    for (size_t i = 0, count = g_strv_length(groups); i < N_GROUPS; i++)
        parts[i] = i < count ? groups[i] : (char *)"";
    if (*parts[FIRST] == '\0' && *parts[HALF] == '\0')
        return;

    const double written = g_ascii_strtod(parts[HOUR], NULL);
    const double hour = *parts[HALF]
                            ? fmod(written, 12) + (g_ascii_tolower(*parts[HALF]) == 'p' ? 12 : 0)
                            : written;
    const double time = (hour * 60 + g_ascii_strtod(parts[MINUTE], NULL)) * 60 +
                        g_ascii_strtod(g_strdelimit(parts[SECONDS], ",", '.'), NULL);

    for (Order order = 0; order < N_ORDERS; order++)
        readings[order] = count_days(parts, order) * DAY + time;
}

bool tsl_parse_local_times(const TslBody *body, size_t column, double *seconds)
{
    g_autoptr(GRegex) regex =
        g_regex_new(PATTERN, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autofree double *month_first = g_try_new(double, body->n_rows);
    bool is_possible[N_ORDERS] = {true, true};
    bool steps_agree = true;
    double origin[N_ORDERS] = {NAN, NAN};

    for (size_t row = 0; month_first && row < body->n_rows; row++) {
        const TslCell *cell = tsl_body_cell(body, row, column);
        double readings[N_ORDERS] = {NAN, NAN};

        if (cell->kind != TSL_CELL_EMPTY && cell->kind != TSL_CELL_MISSING) {
            parse(regex, cell->text, readings);
            for (Order order = 0; order < N_ORDERS; order++) {
                is_possible[order] &= !isnan(readings[order]);
                origin[order] =
                    isnan(origin[order]) ? floor(readings[order] / DAY) * DAY : origin[order];
            }
        }
        if ((!is_possible[DAY_FIRST] && !is_possible[MONTH_FIRST]) ||
            !tsl_sheet_goes_on(body->sheet, row))
            return false;
        seconds[row] = readings[DAY_FIRST] - origin[DAY_FIRST];
        month_first[row] = readings[MONTH_FIRST] - origin[MONTH_FIRST];
        steps_agree &= !(fabs(seconds[row] - month_first[row]) > DAY / 2);
    }
    if (month_first && !is_possible[DAY_FIRST])
        memcpy(seconds, month_first, body->n_rows * sizeof *seconds);
    return month_first && (steps_agree || is_possible[DAY_FIRST] != is_possible[MONTH_FIRST]);
}
