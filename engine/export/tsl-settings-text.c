#include "export/tsl-settings-text.h"

static void append_value(GString *text, const TslSettingInfo *info, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (value == TSL_AUTO && info->allows_auto)
        g_string_append(text, "auto");
    else if (info->choices && value >= 0 && value <= info->max)
        g_string_append(text, info->choices[(size_t)value].name);
    else
        g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.10g", value));
}

char *tsl_spell_setting(const TslSettings *settings, TslSettingId id, size_t n_sources)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    GString *text = g_string_new(info->name);

    for (size_t i = 0; i < (info->per_source ? n_sources : 1); i++) {
        g_string_append_c(text, i == 0 ? '=' : ',');
        append_value(text, info, tsl_settings_get(settings, id, i));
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
