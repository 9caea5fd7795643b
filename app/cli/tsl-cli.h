/* What the subcommands share. A subcommand is one file, and one row in the table in tsl-cli.c. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef enum {
    TSL_EXIT_DONE = 0,
    TSL_EXIT_FAILED = 1, /* the input or the run */
    TSL_EXIT_USAGE = 2,
} TslExit;

/* `argv[0]` is the subcommand's name. Sets `error` unless it returns TSL_EXIT_DONE. */
typedef TslExit TslSubcommand(int argc, char **argv, GCancellable *cancellable, GError **error);

TslSubcommand tsl_cli_apply;
TslSubcommand tsl_cli_info;
TslSubcommand tsl_cli_mix;
TslSubcommand tsl_cli_run;
TslSubcommand tsl_cli_separate;

/* Whether a failure was one of usage. */
TslExit tsl_cli_exit_for(const GError *error);

/* Parses a subcommand's NULL-terminated `lists` of options. `summary` heads the help, and `usage`
 * names the arguments, which `paths` receives; it stays NULL where there are none. */
bool tsl_cli_parse(const char *summary, const char *usage, const GOptionEntry *const *lists,
                   GStrv *paths, int argc, char **argv, GError **error);

void tsl_cli_warn(const char *sentence);

/* Sets a G_OPTION_ERROR and returns FALSE. */
gboolean tsl_cli_misuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
