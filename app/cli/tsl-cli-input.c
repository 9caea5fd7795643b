#include "tsl-cli-input.h"

#include <glib/gi18n.h>

#include "tsl-cli.h"

GOptionEntry tsl_cli_entry(const TslOptionInfo *info, char **text)
{
    g_autofree char *choices = info->choices ? g_strjoinv("|", (GStrv)info->choices) : NULL;

    return (GOptionEntry){.long_name = info->name,
                          .arg = G_OPTION_ARG_STRING,
                          .arg_data = text,
                          .description = _(info->help),
                          .arg_description =
                              choices ? g_intern_string(choices) : _(info->argument)};
}

bool tsl_cli_input_resolve(const TslCliInput *input, TslReadOptions *options, GError **error)
{
    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++)
        if (input->texts[option] &&
            !tsl_read_options_parse(options, option, input->texts[option], error))
            return false;
    return true;
}

bool tsl_cli_input_parse(TslCliInput *input, const char *summary, const char *usage,
                         const GOptionEntry *const *lists, int argc, char **argv, GError **error)
{
    GOptionEntry entries[TSL_N_READ_OPTIONS + 1] = {0};
    g_autoptr(GPtrArray) all = g_ptr_array_new_null_terminated(0, NULL, TRUE);

    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++)
        entries[option] = tsl_cli_entry(tsl_read_option_info(option), &input->texts[option]);
    for (; *lists; lists++)
        g_ptr_array_add(all, (gpointer)*lists);
    g_ptr_array_add(all, entries);
    return tsl_cli_parse(summary, usage, (const GOptionEntry **)all->pdata, &input->paths, argc,
                         argv, error) &&
           tsl_cli_input_resolve(input, &input->options, error) &&
           (input->paths || tsl_cli_misuse(error, _("At least one input file is needed.")));
}

TslDataset *tsl_cli_input_read(const TslCliInput *input, GCancellable *cancellable, GError **error)
{
    return tsl_read((const char *const *)input->paths, &input->options, cancellable, error);
}

void tsl_cli_input_clear(TslCliInput *input)
{
    g_strfreev(input->paths);
    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++)
        g_free(input->texts[option]);
}
