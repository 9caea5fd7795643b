#include "input/tsl-option-words.h"

#include <glib/gi18n-lib.h>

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
        {"high-pass", N_("Hertz, such as 1")},
        {"notch", N_("Hertz, such as 50")},
        {"spectra", N_("No file")},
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
