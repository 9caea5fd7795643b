#include "formats/tsl-read-options.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "formats/tsl-number.h"

static const char *const as_names[] = {
    [TSL_READ_AS_AUTO] = "auto",
    [TSL_READ_AS_SIGNAL] = "signal",
    [TSL_READ_AS_IMAGE] = "image",
    [TSL_READ_AS_STACK] = "stack",
    NULL,
};

static const char *const rules_names[] = {
    [TSL_RULES_CURRENT] = "current", [TSL_RULES_FIRST] = "0.1", NULL};

static const char *const role_names[] = {[TSL_COLUMN_AUTO] = "auto",
                                         [TSL_COLUMN_DATA] = "data",
                                         [TSL_COLUMN_OFF] = "off",
                                         [TSL_COLUMN_AXIS] = "axis"};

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
    [TSL_READ_OPTION_AS] = {"as", N_("Read as"),
                            N_("What an array, a table or a file of several pages holds"),
                            .choices = as_names},
    [TSL_READ_OPTION_CHANNEL_AXIS] =
        {"channel-axis", N_("Channel axis"),
         N_("The axis of the channels, from 0 (default: the shorter end)"),
         .argument = N_("NUMBER")},
    [TSL_READ_OPTION_VARIABLE] =
        {"variable", N_("Variable"),
         N_("The array of a MAT or NPZ file, or the extension of a FITS file"),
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
    [TSL_READ_OPTION_SKIP_ROWS] = {"skip-rows", N_("Rows to skip"),
                                   N_("Lines at the top of a table that hold no samples"),
                                   .argument = N_("NUMBER")},
    [TSL_READ_OPTION_ROLES] = {"roles", N_("Roles"),
                               N_("Make a table’s columns data, off or axis: 1=axis,4=off"),
                               .argument = N_("LIST")},
    [TSL_READ_OPTION_RATE] = {"rate", N_("Sample rate"),
                              N_("Samples a second, in an array or a table"),
                              .argument = N_("HERTZ")},
    [TSL_READ_OPTION_ELECTRODES] = {"electrodes", N_("Electrodes"),
                                    N_("Their positions, for scalp maps: a .locs or .tsv file"),
                                    .argument = N_("FILE")},
    [TSL_READ_OPTION_RULES] = {"rules", N_("Rules"), N_("Read files as an earlier release did"),
                               .choices = rules_names},
    [TSL_READ_OPTION_CHANNELS] = {"channels", N_("Channels"),
                                  N_("Separate only these channels: names, numbers or ranges"),
                                  .argument = N_("LIST")},
    [TSL_READ_OPTION_EXCLUDE] = {"exclude", N_("Switched off"),
                                 N_("Do not separate these channels, but keep them in exports"),
                                 .argument = N_("LIST")},
};

static const char *intern_path(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);

    return g_intern_string(absolute);
}

const TslOptionInfo *tsl_read_option_info(TslReadOption option)
{
    return &infos[option];
}

/* Gives TSL_COLUMN_AUTO for an item that is not COLUMN=ROLE. */
static TslColumnRole parse_role(const char *item, size_t *column)
{
    for (TslColumnRole role = TSL_COLUMN_DATA; role < G_N_ELEMENTS(role_names); role++) {
        g_autofree char *pattern = g_strconcat("([1-9]\\d*) *= *", role_names[role], NULL);

        if (tsl_option_scan(pattern, item, 1, column))
            return role;
    }
    *column = 0;
    return TSL_COLUMN_AUTO;
}

TslColumnRole tsl_column_role(const char *roles, size_t column)
{
    g_auto(GStrv) items = g_strsplit(roles ? roles : "", ",", -1);
    TslColumnRole found = TSL_COLUMN_AUTO;

    for (size_t i = 0, named = 0; items[i]; i++) {
        const TslColumnRole role = parse_role(items[i], &named);

        found = named == column ? role : found;
    }
    return found;
}

char *tsl_column_role_set(const char *roles, size_t column, TslColumnRole role)
{
    g_auto(GStrv) items = g_strsplit(roles ? roles : "", ",", -1);
    GString *list = g_string_new(NULL);

    for (size_t i = 0, named = 0; items[i]; i++)
        if (parse_role(items[i], &named) != TSL_COLUMN_AUTO && named != column)
            g_string_append_printf(list, "%s,", items[i]);
    g_string_append_printf(list, "%zu=%s", column, role_names[role]);
    return g_string_free(list, FALSE);
}

size_t tsl_column_role_last(const char *roles)
{
    g_auto(GStrv) items = g_strsplit(roles ? roles : "", ",", -1);
    size_t last = 0;

    for (size_t i = 0, named = 0; items[i]; i++) {
        if (parse_role(items[i], &named) == TSL_COLUMN_AUTO)
            return 0;
        last = MAX(last, named);
    }
    return last;
}

/* NULL unless the option's value is free text. */
static const char **find_text(TslReadOptions *options, TslReadOption option)
{
    switch (option) {
    case TSL_READ_OPTION_VARIABLE:
        return &options->variable;
    case TSL_READ_OPTION_ENCODING:
        return &options->encoding;
    case TSL_READ_OPTION_ROLES:
        return &options->roles;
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
    double rate = 0;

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
    case TSL_READ_OPTION_SKIP_ROWS:
        if (is_set && !tsl_option_scan("(\\d+)", text, 1, numbers))
            return tsl_option_refuse(info, text, error);
        options->has_skip_rows = is_set;
        options->skip_rows = numbers[0];
        return true;
    case TSL_READ_OPTION_RATE:
        if (is_set && !(tsl_parse_double(text, &rate) && isnormal(rate) && rate > 0))
            return tsl_option_refuse(info, text, error);
        options->rate = rate;
        return true;
    case TSL_READ_OPTION_ELECTRODES:
        options->electrodes = is_set ? intern_path(text) : NULL;
        return true;
    case TSL_READ_OPTION_RULES:
        options->rules = (TslRules)choice;
        return true;
    default:
        if (is_set && option == TSL_READ_OPTION_ROLES && tsl_column_role_last(text) == 0)
            return tsl_option_refuse(info, text, error);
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
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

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
    case TSL_READ_OPTION_SKIP_ROWS:
        return options->has_skip_rows ? g_strdup_printf("%zu", options->skip_rows) : NULL;
    case TSL_READ_OPTION_RATE:
        return options->rate > 0 ? g_strdup(tsl_format_double(options->rate, digits)) : NULL;
    case TSL_READ_OPTION_ELECTRODES:
        return g_strdup(options->electrodes);
    case TSL_READ_OPTION_RULES:
        return format_choice(option, options->rules);
    default:
        return g_strdup(*find_text(&copy, option));
    }
}
