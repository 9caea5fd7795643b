#include "formats/tsl-option.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"

bool tsl_option_refuse(const TslOptionInfo *info, const char *text, GError **error)
{
    g_autofree char *form =
        info->choices ? g_strjoinv(", ", (GStrv)info->choices) : g_strdup(_(info->argument));

    g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS, _("--%s takes %s, not “%s”."), info->name,
                form, text);
    return false;
}

bool tsl_option_choose(const TslOptionInfo *info, const char *text, size_t *index, GError **error)
{
    for (*index = 0; info->choices[*index]; ++*index)
        if (g_str_equal(text, info->choices[*index]))
            return true;
    return tsl_option_refuse(info, text, error);
}

bool tsl_option_scan(const char *pattern, const char *text, size_t count, size_t *numbers)
{
    g_autofree char *whole = g_strdup_printf("^\\s*(?:%s)\\s*$", pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(regex, text, 0, &match))
        return false;
    for (size_t i = 0; i < count; i++) {
        g_autofree char *digits = g_match_info_fetch(match, (int)i + 1);
        guint64 number = 0;

        if (!g_ascii_string_to_unsigned(digits, 10, 0, G_MAXINT, &number, NULL))
            return false;
        numbers[i] = number;
    }
    return true;
}
