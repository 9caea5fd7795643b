#include "formats/tsl-read-options.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static const char *const as_names[] = {
    [TSL_READ_AS_AUTO] = "auto",
    [TSL_READ_AS_SIGNAL] = "signal",
    [TSL_READ_AS_IMAGE] = "image",
    NULL,
};

static const char *const decimal_names[] = {
    [TSL_DECIMAL_AUTO] = "auto",
    [TSL_DECIMAL_POINT] = "point",
    [TSL_DECIMAL_COMMA] = "comma",
    NULL,
};

static const char *const separator_names[] = {"auto",  "comma", "semicolon", "tab",
                                              "space", "bar",   "none",      NULL};
static const char separators[] = {0, ',', ';', '\t', ' ', '|', '\n'};
G_STATIC_ASSERT(G_N_ELEMENTS(separator_names) == G_N_ELEMENTS(separators) + 1);

static const TslOptionInfo infos[TSL_N_READ_OPTIONS] = {
    [TSL_READ_OPTION_AS] = {"as", N_("Read as"), N_("What an array or a table holds"),
                            .choices = as_names},
    [TSL_READ_OPTION_CHANNEL_AXIS] =
        {"channel-axis", N_("Channel axis"),
         N_("The axis of the channels, from 0 (default: the shorter end)"),
         .argument = N_("NUMBER")},
    [TSL_READ_OPTION_VARIABLE] = {"variable", N_("Variable"),
                                  N_("The array of a MAT file, or the extension of a FITS file"),
                                  .argument = N_("NAME")},
    [TSL_READ_OPTION_SHAPE] = {"shape", N_("Shape"), N_("The size of a flattened image"),
                               .argument = N_("HEIGHTxWIDTH")},
    [TSL_READ_OPTION_SEPARATOR] = {"separator", N_("Separator"), N_("Between a table’s cells"),
                                   .choices = separator_names},
    [TSL_READ_OPTION_DECIMAL] = {"decimal", N_("Decimal mark"), N_("A table’s decimal mark"),
                                 .choices = decimal_names},
    [TSL_READ_OPTION_ENCODING] = {"encoding", N_("Encoding"),
                                  N_("A table’s encoding (default: UTF-8)"),
                                  .argument = N_("NAME")},
    [TSL_READ_OPTION_CHANNELS] = {"channels", N_("Channels"),
                                  N_("Separate only these channels: names, numbers or ranges"),
                                  .argument = N_("LIST")},
    [TSL_READ_OPTION_EXCLUDE] = {"exclude", N_("Switched off"),
                                 N_("Do not separate these channels, but keep them in exports"),
                                 .argument = N_("LIST")},
};

const TslOptionInfo *tsl_read_option_info(TslReadOption option)
{
    return &infos[option];
}

/* NULL unless the option's value is free text. */
static const char **find_text(TslReadOptions *options, TslReadOption option)
{
    switch (option) {
    case TSL_READ_OPTION_VARIABLE:
        return &options->variable;
    case TSL_READ_OPTION_ENCODING:
        return &options->encoding;
    case TSL_READ_OPTION_CHANNELS:
        return &options->channels;
    case TSL_READ_OPTION_EXCLUDE:
        return &options->exclude;
    default:
        return NULL;
    }
}

bool tsl_read_options_parse(TslReadOptions *options, TslReadOption option, const char *text,
                            GError **error)
{
    const TslOptionInfo *info = &infos[option];
    const bool is_set = text && *text;
    size_t choice = 0;
    size_t numbers[2] = {0};

    if (is_set && info->choices && !tsl_option_choose(info, text, &choice, error))
        return false;
    switch (option) {
    case TSL_READ_OPTION_AS:
        options->as = (TslReadAs)choice;
        return true;
    case TSL_READ_OPTION_SEPARATOR:
        options->separator = separators[choice];
        return true;
    case TSL_READ_OPTION_DECIMAL:
        options->decimal = (TslDecimalMark)choice;
        return true;
    case TSL_READ_OPTION_CHANNEL_AXIS:
        if (is_set && !tsl_option_scan("(\\d+)", text, 1, numbers))
            return tsl_option_refuse(info, text, error);
        options->has_channel_axis = is_set;
        options->channel_axis = numbers[0];
        return true;
    case TSL_READ_OPTION_SHAPE:
        if (is_set && !tsl_option_scan("([1-9]\\d*) *(?:x|X|×) *([1-9]\\d*)", text, 2, numbers))
            return tsl_option_refuse(info, text, error);
        options->shape = (TslShape){numbers[0], numbers[1]};
        return true;
    default:
        *find_text(options, option) = is_set ? g_intern_string(text) : NULL;
        return true;
    }
}

static char *format_choice(TslReadOption option, size_t choice)
{
    return choice > 0 ? g_strdup(infos[option].choices[choice]) : NULL;
}

char *tsl_read_options_format(const TslReadOptions *options, TslReadOption option)
{
    const char *separator = memchr(separators, options->separator, sizeof separators);
    const TslShape shape = options->shape;
    TslReadOptions copy = *options;

    switch (option) {
    case TSL_READ_OPTION_AS:
        return format_choice(option, options->as);
    case TSL_READ_OPTION_SEPARATOR:
        return format_choice(option, separator ? (size_t)(separator - separators) : 0);
    case TSL_READ_OPTION_DECIMAL:
        return format_choice(option, options->decimal);
    case TSL_READ_OPTION_CHANNEL_AXIS:
        return options->has_channel_axis ? g_strdup_printf("%zu", options->channel_axis) : NULL;
    case TSL_READ_OPTION_SHAPE:
        return shape.height > 0 ? g_strdup_printf("%zux%zu", shape.height, shape.width) : NULL;
    default:
        return g_strdup(*find_text(&copy, option));
    }
}
