/* The input files, and the options that say how to read them. */
#pragma once

#include "formats/tsl-read.h"

typedef struct {
    GStrv paths;
    TslReadOptions options;
} TslCliInput;

/* Parses the reading options, a subcommand's own NULL-terminated `lists` of options, and at least
 * one path. `summary` heads the help. */
bool tsl_cli_input_parse(TslCliInput *input, const char *summary, const GOptionEntry *const *lists,
                         int argc, char **argv, GError **error);

TslDataset *tsl_cli_input_read(const TslCliInput *input, GCancellable *cancellable, GError **error);
void tsl_cli_input_clear(TslCliInput *input);

/* What the help shows after the option's name. */
const char *tsl_cli_describe_argument(const TslOptionInfo *info);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslCliInput, tsl_cli_input_clear)
