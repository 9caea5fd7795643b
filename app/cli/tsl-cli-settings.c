#include "tsl-cli-settings.h"

#include <glib/gi18n.h>

#include "export/tsl-settings-text.h"
#include "settings/tsl-presets.h"

/* Of a switch that was not typed. */
#define UNTOUCHED (-2)

static char *describe_setting(TslSettingId id)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    const TslSettings defaults = tsl_settings_default();
    g_autofree char *value =
        tsl_spell_value(info, tsl_settings_get(&defaults, id, TSL_ALL_SOURCES));
    g_autoptr(GString) help = g_string_new(_(info->help));

    for (size_t i = 0; info->type == TSL_VALUE_CHOICE && i <= (size_t)info->max; i++)
        g_string_append_printf(help, "%s %s", i == 0 ? ":" : ",", info->choices[i].name);
    return g_strdup_printf(_("%s (default: %s)"), help->str, value);
}

static char *describe_argument(const TslSettingInfo *info)
{
    return g_strconcat(info->type == TSL_VALUE_CHOICE ? _("NAME") : _("NUMBER"),
                       info->per_source ? ",…" : "", info->allows_auto ? "|auto" : "", NULL);
}

static const char *hold(TslCliSettings *options, char *text)
{
    g_ptr_array_add(options->help, text);
    return text;
}

static char *describe_presets(void)
{
    GString *help =
        g_string_new(_("Settings for what you are looking for; other options override them"));

    for (TslPreset preset = 0; preset < TSL_N_PRESETS; preset++)
        g_string_append_printf(help, "%s %s", preset == 0 ? ":" : ",",
                               tsl_preset_info(preset)->choice.name);
    return g_string_free(help, FALSE);
}

void tsl_cli_settings_init(TslCliSettings *options)
{
    GOptionEntry *next = options->entries;

    *options = (TslCliSettings){.help = g_ptr_array_new_with_free_func(g_free)};
    *next++ = (GOptionEntry){"preset", .arg = G_OPTION_ARG_STRING, .arg_data = &options->preset,
                             hold(options, describe_presets()), _("NAME")};
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        const TslSettingInfo *info = tsl_setting_info(id);
        GOptionEntry *entry = next++;

        *entry = (GOptionEntry){info->name, .description = hold(options, describe_setting(id))};
        if (info->type != TSL_VALUE_SWITCH) {
            entry->arg = G_OPTION_ARG_STRING;
            entry->arg_data = &options->texts[id];
            entry->arg_description = hold(options, describe_argument(info));
            continue;
        }
        options->switches[id] = UNTOUCHED;
        entry->arg_data = &options->switches[id];
        if (info->allows_auto || info->is_of_instrument || id == TSL_SETTING_LOCK_SPECTRA)
            *next++ = (GOptionEntry){
                hold(options, g_strconcat("no-", info->name, NULL)), .flags = G_OPTION_FLAG_REVERSE,
                .arg_data = entry->arg_data,
                .description = hold(options, g_strdup_printf(_("Turn --%s off"), info->name))};
    }
}

void tsl_cli_settings_clear(TslCliSettings *options)
{
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        g_free(options->texts[id]);
    g_free(options->preset);
    g_clear_pointer(&options->help, g_ptr_array_unref);
}

bool tsl_cli_settings_resolve(const TslCliSettings *options, TslSettings *settings, GError **error)
{
    TslPreset preset = TSL_PRESET_NONE;

    if (options->preset && !tsl_preset_parse(options->preset, &preset, error))
        return false;
    *settings = tsl_settings_default();
    tsl_preset_apply(preset, settings);
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        if (tsl_setting_info(id)->type == TSL_VALUE_SWITCH && options->switches[id] != UNTOUCHED)
            tsl_settings_set(settings, id, TSL_ALL_SOURCES, options->switches[id]);
        else if (options->texts[id] && !tsl_settings_parse(settings, id, options->texts[id], error))
            return false;
    }
    return true;
}
