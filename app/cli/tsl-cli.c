#include "tsl-cli.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

#include "core/tsl-error.h"
#include "core/tsl-installation.h"
#include "tsl-cli-interrupt.h"

static const struct {
    const char *name;
    const char *help;
    TslSubcommand *run;
} commands[] = {
    {"separate", N_("Separate a mixture into its sources"), tsl_cli_separate},
    {"run", N_("Replay a saved project"), tsl_cli_run},
    {"apply", N_("Run a saved project’s model on new data"), tsl_cli_apply},
    {"info", N_("Say how the input is understood"), tsl_cli_info},
    {"mix", N_("Make a mixture whose truth is known"), tsl_cli_mix},
};

gboolean tsl_cli_misuse(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error,
                      g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_FAILED, format, arguments));
    va_end(arguments);
    return FALSE;
}

bool tsl_cli_parse(const char *summary, const char *usage, const GOptionEntry *const *lists,
                   GStrv *paths, int argc, char **argv, GError **error)
{
    const GOptionEntry arguments[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, paths, NULL, usage},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);

    g_option_context_set_summary(context, summary);
    for (; *lists; lists++)
        g_option_context_add_main_entries(context, *lists, NULL);
    g_option_context_add_main_entries(context, arguments, NULL);
    return g_option_context_parse(context, &argc, &argv, error);
}

void tsl_cli_warn(const char *sentence)
{
    fprintf(stderr, _("teasel-cli: warning: %s\n"), sentence);
}

TslExit tsl_cli_exit_for(const GError *error)
{
    const bool is_misuse =
        error->domain == G_OPTION_ERROR || g_error_matches(error, TSL_ERROR, TSL_ERROR_SETTINGS);

    return is_misuse ? TSL_EXIT_USAGE : TSL_EXIT_FAILED;
}

static void print_help(void)
{
    printf(_("Usage:\n  teasel-cli COMMAND INPUT… [OPTION…]\n\n"
             "Bayesian blind source separation.\n\nCommands:\n"));
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  %-12s%s\n", commands[i].name, _(commands[i].help));
    printf(_("\n“teasel-cli COMMAND --help” lists a command’s options, and\n"
             "“teasel-cli --version” prints the version.\n"));
}

static TslExit dispatch(int argc, char **argv, GCancellable *cancellable, GError **error)
{
    if (argc < 2) {
        tsl_cli_misuse(error, _("A command is needed; see “teasel-cli --help”."));
        return TSL_EXIT_USAGE;
    }
    if (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h")) {
        print_help();
        return TSL_EXIT_DONE;
    }
    if (g_str_equal(argv[1], "--version")) {
        printf("teasel-cli %s\n", TSL_VERSION);
        return TSL_EXIT_DONE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(argv[1], commands[i].name)) {
            g_autofree char *full_name = g_strconcat("teasel-cli ", commands[i].name, NULL);
            g_set_prgname(full_name);
            return commands[i].run(argc - 1, argv + 1, cancellable, error);
        }
    }
    tsl_cli_misuse(error, _("“%s” is not a command; see “teasel-cli --help”."), argv[1]);
    return TSL_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;

    tsl_interrupt_watch(cancellable);

    tsl_set_up_language();

    const TslExit status = dispatch(argc, argv, cancellable, &error);
    tsl_interrupt_finish();
    if (error) {
        fprintf(stderr, "teasel-cli: %s\n", error->message);
    } else if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, _("teasel-cli: The output cannot be written: %s.\n"), g_strerror(errno));
        return TSL_EXIT_FAILED;
    }
    return (int)status;
}
