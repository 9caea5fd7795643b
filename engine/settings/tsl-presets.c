#include "settings/tsl-presets.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"

#define CHOICE(name, label, help)               \
    {                                           \
        name, label, help, .abbreviation = NULL \
    }

static const TslPresetInfo infos[TSL_N_PRESETS] = {
    [TSL_PRESET_NONE] = {.choice = CHOICE("none", N_("Any sources"),
                                          N_("Teasel chooses the model from the data"))},
    [TSL_PRESET_EEG] =
        {CHOICE("eeg", N_("EEG artefacts"), N_("Blinks, muscle and hum, on electrodes that drift")),
         {{TSL_SETTING_PRIOR, "igm"}, {TSL_SETTING_DOMAIN, "values"}, {TSL_SETTING_DRIFT, "on"}}},
    [TSL_PRESET_INK] = {CHOICE("ink", N_("Ink on a page"),
                               N_("Writing without its paper, stains and what shows through")),
                        {{TSL_SETTING_SOURCES, "1"},
                         {TSL_SETTING_PRIOR, "cgm"},
                         {TSL_SETTING_CLASSES, "3"},
                         {TSL_SETTING_DOMAIN, "values"},
                         {TSL_SETTING_NON_NEGATIVE, "off"},
                         {TSL_SETTING_GLITCHES, "off"},
                         {TSL_SETTING_CLIPPING, "off"},
                         {TSL_SETTING_PAPER, "on"},
                         {TSL_SETTING_MAIN_INK, "on"}}},
    [TSL_PRESET_SEGMENT] = {CHOICE("segment", N_("Regions of one kind"),
                                   N_("One label map for all channels")),
                            {{TSL_SETTING_PRIOR, "cgm"},
                             {TSL_SETTING_DOMAIN, "values"},
                             {TSL_SETTING_NON_NEGATIVE, "off"},
                             {TSL_SETTING_SHARED_LABELS, "on"},
                             {TSL_SETTING_FULL_COVARIANCE, "on"},
                             {TSL_SETTING_DRIFT, "off"},
                             {TSL_SETTING_CLIPPING, "off"}}},
    [TSL_PRESET_SPECTRA] = {CHOICE("spectra", N_("Materials or dyes"),
                                   N_("Their spectra, and how much of each is where")),
                            {{TSL_SETTING_NON_NEGATIVE, "on"}, {TSL_SETTING_DRIFT, "off"}}},
    [TSL_PRESET_STAINS] =
        {CHOICE("stains", N_("Stains"),
                N_("Two stains in a bright-field picture, by the light they absorb")),
         {{TSL_SETTING_SOURCES, "2"},
          {TSL_SETTING_NON_NEGATIVE, "on"},
          {TSL_SETTING_AMOUNTS, "input"},
          {TSL_SETTING_DENSITY, "on"},
          {TSL_SETTING_GLITCHES, "off"},
          {TSL_SETTING_CLIPPING, "off"},
          {TSL_SETTING_DRIFT, "off"}}},
};

const TslPresetInfo *tsl_preset_info(TslPreset preset)
{
    return &infos[preset];
}

bool tsl_preset_parse(const char *name, TslPreset *preset, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (TslPreset each = 0; each < TSL_N_PRESETS; each++) {
        if (g_str_equal(name, infos[each].choice.name)) {
            *preset = each;
            return true;
        }
        g_string_append_printf(names, "%s%s", each > 0 ? ", " : "", infos[each].choice.name);
    }
    g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS, _("--%s takes %s, not “%s”."), "preset",
                names->str, name);
    return false;
}

static size_t count_values(TslPreset preset)
{
    size_t count = 0;

    while (count < TSL_MAX_PRESET_VALUES && infos[preset].values[count].text)
        count++;
    return count;
}

static void set_values(TslPreset preset, TslSettings *settings)
{
    for (size_t i = 0; i < count_values(preset); i++)
        g_warn_if_fail(tsl_settings_parse(settings, infos[preset].values[i].setting,
                                          infos[preset].values[i].text, NULL));
}

void tsl_preset_apply(TslPreset preset, TslSettings *settings)
{
    const TslSettings defaults = tsl_settings_default();
    const TslPreset earlier = tsl_preset_of(settings);

    for (size_t i = 0; i < count_values(earlier); i++)
        tsl_settings_take(settings, &defaults, infos[earlier].values[i].setting);
    set_values(preset, settings);
}

TslPreset tsl_preset_of(const TslSettings *settings)
{
    TslPreset best = TSL_PRESET_NONE;

    for (TslPreset preset = 0; preset < TSL_N_PRESETS; preset++) {
        TslSettings own = *settings;
        bool agrees = true;

        set_values(preset, &own);
        for (size_t i = 0; i < count_values(preset); i++)
            agrees &= tsl_settings_agree(settings, &own, infos[preset].values[i].setting);
        if (agrees && count_values(preset) > count_values(best))
            best = preset;
    }
    return best;
}
