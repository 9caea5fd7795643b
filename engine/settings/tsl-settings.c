#include "settings/tsl-settings.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"
#include "settings/tsl-given-mixing.h"

double tsl_settings_get(const TslSettings *settings, TslSettingId id, size_t source)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    const void *field = (const char *)settings + info->offset;
    const size_t index = info->per_source && source != TSL_ALL_SOURCES ? source : 0;

    return info->type == TSL_VALUE_REAL ? ((const double *)field)[index]
                                        : ((const int *)field)[index];
}

void tsl_settings_set(TslSettings *settings, TslSettingId id, size_t source, double value)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    void *field = (char *)settings + info->offset;
    const size_t length = info->per_source ? TSL_MAX_SOURCES : 1;

    for (size_t index = 0; index < length; index++) {
        if (info->per_source && source != TSL_ALL_SOURCES && source != index)
            continue;
        if (info->type == TSL_VALUE_REAL)
            ((double *)field)[index] = value;
        else
            ((int *)field)[index] = (int)value;
    }
}

bool tsl_settings_agree(const TslSettings *a, const TslSettings *b, TslSettingId id)
{
    for (size_t j = 0; j < (tsl_setting_info(id)->per_source ? TSL_MAX_SOURCES : 1); j++)
        if (tsl_settings_get(a, id, j) != tsl_settings_get(b, id, j))
            return false;
    return id != TSL_SETTING_START || a->start != TSL_START_GIVEN ||
           a->given_mixing == b->given_mixing;
}

void tsl_settings_take(TslSettings *settings, const TslSettings *from, TslSettingId id)
{
    for (size_t j = 0; j < (tsl_setting_info(id)->per_source ? TSL_MAX_SOURCES : 1); j++)
        tsl_settings_set(settings, id, j, tsl_settings_get(from, id, j));
    if (id == TSL_SETTING_START)
        settings->given_mixing = from->given_mixing;
}

static bool parse_value(const TslSettingInfo *info, const char *text, double *value)
{
    if (info->allows_auto && g_str_equal(text, "auto")) {
        *value = TSL_AUTO;
        return true;
    }
    if (info->choices) {
        for (int choice = 0; choice <= (int)info->max; choice++) {
            *value = choice;
            if (g_str_equal(text, info->choices[choice].name))
                return true;
        }
        return false;
    }
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && *value >= info->min && *value <= info->max &&
           (info->type == TSL_VALUE_REAL || *value == floor(*value));
}

static char *describe_values(const TslSettingInfo *info)
{
    GString *text = g_string_new(info->allows_auto ? _("auto or ") : NULL);

    if (info->choices) {
        for (int choice = 0; choice <= (int)info->max; choice++)
            g_string_append_printf(text, "%s%s", choice ? ", " : "", info->choices[choice].name);
    } else if (info->type == TSL_VALUE_INTEGER) {
        g_string_append_printf(text, _("a whole number from %.0f to %.0f"), info->min, info->max);
    } else {
        g_string_append_printf(text, _("a number from %g to %g"), info->min, info->max);
    }
    return g_string_free(text, FALSE);
}

bool tsl_settings_parse(TslSettings *settings, TslSettingId id, const char *text, GError **error)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    g_auto(GStrv) items = g_strsplit(text, ",", info->per_source ? TSL_MAX_SOURCES : 1);
    const size_t n_items = g_strv_length(items);
    TslSettings parsed = *settings;
    bool valid = n_items > 0;
    size_t shape[2];
    g_autofree double *mixing =
        id == TSL_SETTING_START ? tsl_given_mixing_parse(text, &shape[0], &shape[1]) : NULL;

    if (mixing) {
        tsl_settings_start_from(settings, shape[0], shape[1], mixing);
        return true;
    }

    for (size_t i = 0; valid && i < n_items; i++) {
        double value = 0;
        valid = parse_value(info, g_strstrip(items[i]), &value);
        if (valid)
            tsl_settings_set(&parsed, id, n_items == 1 ? TSL_ALL_SOURCES : i, value);
    }
    if (!valid) {
        g_autofree char *values = describe_values(info);
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS, _("--%s takes %s, not “%s”."), info->name,
                    values, text);
        return false;
    }
    if (n_items > 1 && parsed.n_listed > 0 && parsed.n_listed != n_items) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("--%s lists %zu sources, but another option lists %zu."), info->name, n_items,
                    parsed.n_listed);
        return false;
    }
    if (n_items > 1)
        parsed.n_listed = n_items;
    *settings = parsed;
    return true;
}

const char *tsl_choice_short_name(TslSettingId id, size_t index)
{
    const TslChoice *choice = &tsl_setting_info(id)->choices[index];

    return choice->abbreviation ? choice->abbreviation : _(choice->label);
}

double tsl_critical_alpha(size_t n_classes)
{
    return log1p(sqrt((double)n_classes));
}

bool tsl_settings_tell_apart(const TslSettings *settings, size_t n_sources)
{
    for (size_t j = 1; j < n_sources; j++)
        if (settings->n_classes[j] != settings->n_classes[0] ||
            settings->alpha[j] != settings->alpha[0])
            return true;
    return false;
}
