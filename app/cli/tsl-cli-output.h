/* What becomes of a result, for every subcommand that has one: the options, and the writing. */
#pragma once

#include "tsl-cli-figure.h"

#define TSL_CLI_MAX_OUTPUT_OPTIONS 24

typedef struct {
    GOptionEntry entries[TSL_CLI_MAX_OUTPUT_OPTIONS + 1];
    char *folder_path;
    char *format_name;
    char *remove, *keep, *ink; /* lists of sources, or NULL */
    char *class_names;
    char *project_path;
    TslCliFigures figures;
    gboolean repairs, filters;
    gboolean with_residual;
    gboolean with_uncertainty;
    gboolean force;
    gboolean as_json;
    bool has_run; /* a run of its own, to save or to animate */

    /* Set by checking and opening. */
    size_t format; /* a TslFormat */
    TslFolder *folder;
} TslCliOutput;

/* The entries point into `output`, so it must stay where it is. */
void tsl_cli_output_init(TslCliOutput *output, bool has_run);
void tsl_cli_output_clear(TslCliOutput *output);

/* Fails at a misuse that shows without any data. `n_sources` may be TSL_AUTO. */
bool tsl_cli_output_check(TslCliOutput *output, int n_sources, GError **error);

/* Claims the folder, and fails at what would otherwise stop the writing after a long run. */
bool tsl_cli_output_open(TslCliOutput *output, const TslProject *project, const TslDataset *dataset,
                         GError **error);

TslDetail tsl_cli_output_detail(const TslCliOutput *output);

/* Writes the project's result. The options take the place of its own choices. */
bool tsl_cli_output_write(const TslCliOutput *output, TslProject *project,
                          GCancellable *cancellable, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslCliOutput, tsl_cli_output_clear)
