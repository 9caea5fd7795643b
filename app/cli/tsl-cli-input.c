#include "tsl-cli-input.h"

#include <glib/gi18n.h>

#include "tsl-cli.h"

bool tsl_cli_choose(const char *option, const char *value, const char *const *names, size_t *index,
                    GError **error)
{
    for (*index = 0; names[*index]; ++*index)
        if (g_str_equal(value, names[*index]))
            return true;

    g_autofree char *list = g_strjoinv(", ", (GStrv)names);
    return tsl_cli_misuse(error, _("%s takes %s, not “%s”."), option, list, value);
}

static gboolean on_as(const char *option, const char *value, gpointer options, GError **error)
{
    static const char *const names[] = {[TSL_READ_AS_AUTO] = "auto",
                                        [TSL_READ_AS_SIGNAL] = "signal",
                                        [TSL_READ_AS_IMAGE] = "image",
                                        NULL};
    size_t index;

    if (!tsl_cli_choose(option, value, names, &index, error))
        return FALSE;
    ((TslReadOptions *)options)->as = (TslReadAs)index;
    return TRUE;
}

static gboolean on_channel_axis(const char *option, const char *value, gpointer data,
                                GError **error)
{
    TslReadOptions *options = data;
    guint64 axis = 0;

    if (!g_ascii_string_to_unsigned(value, 10, 0, G_MAXINT, &axis, NULL))
        return tsl_cli_misuse(error, _("%s takes a whole number from 0, not “%s”."), option, value);
    options->has_channel_axis = true;
    options->channel_axis = axis;
    return TRUE;
}

static gboolean on_separator(const char *option, const char *value, gpointer options,
                             GError **error)
{
    static const char *const names[] = {"auto",  "comma", "semicolon", "tab",
                                        "space", "bar",   "none",      NULL};
    static const char separators[] = {0, ',', ';', '\t', ' ', '|', '\n'};
    G_STATIC_ASSERT(G_N_ELEMENTS(names) == G_N_ELEMENTS(separators) + 1);
    size_t index;

    if (!tsl_cli_choose(option, value, names, &index, error))
        return FALSE;
    ((TslReadOptions *)options)->separator = separators[index];
    return TRUE;
}

static gboolean on_decimal(const char *option, const char *value, gpointer options, GError **error)
{
    static const char *const names[] = {[TSL_DECIMAL_AUTO] = "auto",
                                        [TSL_DECIMAL_POINT] = "point",
                                        [TSL_DECIMAL_COMMA] = "comma",
                                        NULL};
    size_t index;

    if (!tsl_cli_choose(option, value, names, &index, error))
        return FALSE;
    ((TslReadOptions *)options)->decimal = (TslDecimalMark)index;
    return TRUE;
}

bool tsl_cli_input_parse(TslCliInput *input, const char *summary, const GOptionEntry *const *lists,
                         int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"as", 0, 0, G_OPTION_ARG_CALLBACK, on_as, _("What an array or a table holds"),
         "image|signal"},
        {"channel-axis", 0, 0, G_OPTION_ARG_CALLBACK, on_channel_axis,
         _("The axis of the channels, from 0 (default: the shorter end)"), _("AXIS")},
        {"separator", 0, 0, G_OPTION_ARG_CALLBACK, on_separator,
         _("Between cells: comma, semicolon, tab, space, bar or none"), _("NAME")},
        {"decimal", 0, 0, G_OPTION_ARG_CALLBACK, on_decimal, _("A table’s decimal mark"),
         "point|comma"},
        {"encoding", 0, 0, G_OPTION_ARG_STRING, &input->encoding,
         _("A table’s encoding (default: UTF-8)"), _("NAME")},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &input->paths, NULL, _("INPUT…")},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, &input->options, NULL);

    g_option_context_set_summary(context, summary);
    g_option_context_set_main_group(context, group);
    for (; *lists; lists++)
        g_option_group_add_entries(group, *lists);
    g_option_group_add_entries(group, entries);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    input->options.encoding = input->encoding;
    return input->paths || tsl_cli_misuse(error, _("At least one input file is needed."));
}

TslDataset *tsl_cli_input_read(const TslCliInput *input, GCancellable *cancellable, GError **error)
{
    return tsl_read((const char *const *)input->paths, &input->options, cancellable, error);
}

void tsl_cli_input_clear(TslCliInput *input)
{
    g_strfreev(input->paths);
    g_free(input->encoding);
}
