/* The input files, and the options that say how to read them. */
#pragma once

#include "formats/tsl-read.h"

typedef struct {
    GStrv paths;
    TslReadOptions options;
    char *texts[TSL_N_READ_OPTIONS]; /* as typed; NULL where the option was not given */
} TslCliInput;

/* As tsl_cli_parse(), with the reading options besides. At least one path is needed. */
bool tsl_cli_input_parse(TslCliInput *input, const char *summary, const char *usage,
                         const GOptionEntry *const *lists, int argc, char **argv, GError **error);

/* Changes `options` by whatever was typed. */
bool tsl_cli_input_resolve(const TslCliInput *input, TslReadOptions *options, GError **error);

TslDataset *tsl_cli_input_read(const TslCliInput *input, GCancellable *cancellable, GError **error);
void tsl_cli_input_clear(TslCliInput *input);

/* An option that leaves its value in `text`, as it was typed. */
GOptionEntry tsl_cli_entry(const TslOptionInfo *info, char **text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslCliInput, tsl_cli_input_clear)
