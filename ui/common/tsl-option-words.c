#include "common/tsl-option-words.h"

#include <glib/gi18n-lib.h>

#include "formats/tsl-read-options.h"
#include "prepare/tsl-preparation.h"
#include "settings/tsl-settings.h"

const char *tsl_option_get_placeholder(const TslOptionInfo *info)
{
    static const struct {
        const char *option, *text;
    } placeholders[] = {
        {"channel-axis", N_("Automatic")},
        {"variable", N_("Automatic")},
        {"shape", N_("Such as 95x120")},
        {"encoding", N_("Such as cp1252")},
        {"skip-rows", N_("Automatic")},
        {"roles", N_("Automatic")},
        {"rate", N_("Automatic")},
        {"channels", N_("All")},
        {"exclude", N_("Such as 1,5-8")},
        {"crop", N_("Such as 400x300+0+0")},
        {"mask", N_("No file")},
        {"range", N_("Such as 10:60")},
        {"leave-out", N_("Or drag with Shift")},
        {"high-pass", N_("Hertz, such as 1")},
        {"notch", N_("Hertz, such as 50")},
        {"spectra", N_("No file")},
        {"electrodes", N_("Automatic")},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(placeholders); i++)
        if (g_str_equal(info->name, placeholders[i].option))
            return _(placeholders[i].text);
    return _(info->argument);
}

const char *tsl_option_get_choice_label(const TslOptionInfo *info, size_t index)
{
    static const struct {
        const char *option, *choice, *label;
    } labels[] = {
        {"as", "signal", N_("Signals")},           {"as", "image", N_("Images")},
        {"as", "stack", N_("A stack of slices")},  {"rules", "0.1", N_("Those of release 0.1")},
        {"decimal", "point", N_("Point: 1.5")},    {"decimal", "comma", N_("Comma: 1,5")},
        {"separator", "comma", N_("Commas")},      {"separator", "semicolon", N_("Semicolons")},
        {"separator", "tab", N_("Tabs")},          {"separator", "space", N_("Spaces")},
        {"separator", "bar", N_("Vertical bars")}, {"separator", "none", N_("One column")},
    };

    if (index == 0)
        return _("Automatic");
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (g_str_equal(info->name, labels[i].option) &&
            g_str_equal(info->choices[index], labels[i].choice))
            return _(labels[i].label);
    return info->choices[index];
}

/* It has no label where the window has no such control. */
static TslOptionInfo find_option(const char *name)
{
    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++)
        if (g_str_equal(name, tsl_read_option_info(option)->name))
            return *tsl_read_option_info(option);
    for (TslPrepareStep step = 0; step < TSL_N_PREPARE_STEPS; step++)
        if (g_str_equal(name, tsl_prepare_step_info(step)->name))
            return *tsl_prepare_step_info(step);
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        if (g_str_equal(name, tsl_setting_info(id)->name))
            return (TslOptionInfo){.label = tsl_setting_info(id)->label};
    return (TslOptionInfo){0};
}

static gboolean reword(const GMatchInfo *match, GString *text, gpointer data G_GNUC_UNUSED)
{
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *next = g_match_info_fetch(match, 2);
    const TslOptionInfo info = find_option(name);
    size_t choice = 0;

    if (!info.label) {
        g_string_append(text, whole);
    } else if (next && *next && info.choices && tsl_option_choose(&info, next + 1, &choice, NULL)) {
        /* Translators: the name of a control, and one of its choices. */
        g_string_append_printf(text, _("“%s” set to “%s”"), _(info.label),
                               tsl_option_get_choice_label(&info, choice));
    } else {
        /* Translators: the name of a control, within a sentence. */
        g_string_append_printf(text, _("“%s”"), _(info.label));
        g_string_append(text, next ? next : "");
    }
    return FALSE;
}

char *tsl_message_for_window(const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    /* An option in quotes, or one that is no part of a file's name, with the word after it. */
    g_autoptr(GRegex) flag = g_regex_new("(?|[“„«]\\h?--([a-z-]+)\\h?[”“»]|"
                                         "(?<![\\w/“„-])--([a-z-]++)(?!\\.?\\w)( [a-z]+\\b)?)",
                                         0, 0, NULL);

    return g_regex_replace_eval(flag, valid, -1, 0, 0, reword, NULL, NULL);
}
