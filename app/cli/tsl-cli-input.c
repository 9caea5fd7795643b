#include "tsl-cli-input.h"

#include <glib/gi18n.h>
#include <string.h>

#include "tsl-cli.h"

/* GOption passes the name with its dashes. */
static gboolean on_read_option(const char *name, const char *value, gpointer options,
                               GError **error)
{
    TslReadOption option = 0;

    while (!g_str_equal(name + strlen("--"), tsl_read_option_info(option)->name))
        option++;
    return tsl_read_options_parse(options, option, value, error);
}

const char *tsl_cli_describe_argument(const TslOptionInfo *info)
{
    g_autofree char *choices = info->choices ? g_strjoinv("|", (GStrv)info->choices) : NULL;

    return choices ? g_intern_string(choices) : _(info->argument);
}

bool tsl_cli_input_parse(TslCliInput *input, const char *summary, const GOptionEntry *const *lists,
                         int argc, char **argv, GError **error)
{
    GOptionEntry entries[TSL_N_READ_OPTIONS + 2] = {
        [TSL_N_READ_OPTIONS] = {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                                &input->paths, NULL, _("INPUT…")},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, &input->options, NULL);

    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++) {
        const TslOptionInfo *info = tsl_read_option_info(option);

        entries[option] = (GOptionEntry){.long_name = info->name,
                                         .arg = G_OPTION_ARG_CALLBACK,
                                         .arg_data = on_read_option,
                                         .description = _(info->help),
                                         .arg_description = tsl_cli_describe_argument(info)};
    }
    g_option_context_set_summary(context, summary);
    g_option_context_set_main_group(context, group);
    for (; *lists; lists++)
        g_option_group_add_entries(group, *lists);
    g_option_group_add_entries(group, entries);
    return g_option_context_parse(context, &argc, &argv, error) &&
           (input->paths || tsl_cli_misuse(error, _("At least one input file is needed.")));
}

TslDataset *tsl_cli_input_read(const TslCliInput *input, GCancellable *cancellable, GError **error)
{
    return tsl_read((const char *const *)input->paths, &input->options, cancellable, error);
}

void tsl_cli_input_clear(TslCliInput *input)
{
    g_strfreev(input->paths);
}
