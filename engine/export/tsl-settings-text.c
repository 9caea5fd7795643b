#include "export/tsl-settings-text.h"

char *tsl_spell_value(const TslSettingInfo *info, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (value == TSL_AUTO && info->allows_auto)
        return g_strdup("auto");
    if (info->choices && value >= 0 && value <= info->max)
        return g_strdup(info->choices[(size_t)value].name);
    return g_strdup(g_ascii_formatd(digits, sizeof digits, "%.10g", value));
}

char *tsl_spell_setting(const TslSettings *settings, TslSettingId id, size_t n_sources)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    GString *text = g_string_new(info->name);

    for (size_t i = 0; i < (info->per_source ? n_sources : 1); i++) {
        g_autofree char *value = tsl_spell_value(info, tsl_settings_get(settings, id, i));

        g_string_append_printf(text, "%c%s", i == 0 ? '=' : ',', value);
    }
    return g_string_free(text, FALSE);
}

char *tsl_describe_settings(const TslResult *result)
{
    g_autofree char *name = g_strdelimit(g_strdup(result->dataset->name), "\r\n", ' ');
    GString *text = g_string_new(NULL);

    g_string_append_printf(text, "data=%s\n", name);
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        g_autofree char *line =
            tsl_spell_setting(&result->settings, id, result->estimate->n_sources);

        if (id != TSL_SETTING_THREADS && tsl_settings_applies(&result->settings, id))
            g_string_append_printf(text, "%s\n", line);
    }
    g_string_append_printf(text, "iteration=%zu\n", result->estimate->iteration);
    return g_string_free(text, FALSE);
}
