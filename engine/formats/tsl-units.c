#include "formats/tsl-units.h"

#include <glib.h>

#define METRES "met(er|re)s?"
#define SECONDS "sec(ond)?s?"

typedef struct {
    const char *pattern;
    double size;
} Unit;

static double look_up(const Unit *units, const char *unit)
{
    for (; unit && units->pattern; units++) {
        g_autofree char *whole = g_strdup_printf("^(%s)$", units->pattern);

        if (g_regex_match_simple(whole, unit, G_REGEX_CASELESS, 0))
            return units->size;
    }
    return 0;
}

double tsl_metres_in(const char *unit)
{
    static const Unit units[] = {
        {"Å|angstro(e)?ms?", 1e-10},
        {"nm|nano" METRES, 1e-9},
        {"([uµμ]|\\\\u00B5)m|microns?|micro" METRES, TSL_MICROMETRE},
        {"mm|milli" METRES, 1e-3},
        {"cm|centi" METRES, TSL_CENTIMETRE},
        {"inch(es)?", TSL_INCH},
        {"m|" METRES, 1},
        {NULL},
    };

    return look_up(units, unit);
}

double tsl_seconds_in(const char *unit)
{
    static const Unit units[] = {
        {"ns|(n|nano)" SECONDS, 1e-9},
        {"[uµμ]s|([uµμ]|micro)" SECONDS, 1e-6},
        {"ms|(m|milli)" SECONDS, 1e-3},
        {"s|" SECONDS, 1},
        {"min(ute)?s?", 60},
        {NULL},
    };

    return look_up(units, unit);
}
