/* teasel-cli separate INPUT... --output DIR */
#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>

#include "core/tsl-error.h"
#include "formats/tsl-write.h"
#include "run/tsl-solver.h"
#include "tsl-cli-export.h"
#include "tsl-cli-folder.h"
#include "tsl-cli-input.h"
#include "tsl-cli-progress.h"
#include "tsl-cli-settings.h"
#include "tsl-cli-summary.h"
#include "tsl-cli.h"

typedef struct {
    TslCliInput input;
    TslSettings settings;
    char *output;
    const TslExportFormat *format; /* NULL for the one that suits the input */
    gboolean force;
    gboolean as_json;
} Request;

static void request_clear(Request *request)
{
    tsl_cli_input_clear(&request->input);
    g_free(request->output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool parse_request(Request *request, int argc, char **argv, GError **error)
{
    g_auto(GStrv) format_names = tsl_export_format_names();
    g_autofree char *format_choices = g_strjoinv("|", format_names);
    g_autofree char *format_name = NULL;
    g_auto(TslCliSettings) setting_options = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output, _("The folder for the results"),
         _("DIR")},
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_name,
         _("The results’ format (default: what suits the input)"), format_choices},
        {"force", 0, 0, G_OPTION_ARG_NONE, &request->force, _("Replace earlier results"), NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &request->as_json, _("Print the summary as JSON"), NULL},
        G_OPTION_ENTRY_NULL,
    };

    tsl_cli_settings_init(&setting_options);
    if (!tsl_cli_input_parse(&request->input, _("Separate a mixture into its sources"),
                             (const GOptionEntry *[]){entries, setting_options.entries, NULL}, argc,
                             argv, error) ||
        !tsl_cli_settings_resolve(&setting_options, &request->settings, error))
        return false;
    if (!request->output || *request->output == '\0')
        return tsl_cli_misuse(error, _("--output is needed, to name a folder for the results."));
    if (format_name) {
        size_t index;
        if (!tsl_cli_choose("--format", format_name, (const char **)format_names, &index, error))
            return false;
        request->format = tsl_export_format_get(index);
    }
    return true;
}

static TslResult *solve(TslDataset *dataset, const TslSettings *settings, GCancellable *cancellable,
                        GError **error)
{
    const size_t limit = (size_t)settings->max_iterations;
    g_auto(TslProgress) progress = tsl_progress_start();

    tsl_progress_update(&progress, 0, limit);
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, settings, cancellable, error);
    if (!solver)
        return NULL;
    for (size_t iteration = 1; !g_cancellable_set_error_if_cancelled(cancellable, error);
         iteration++) {
        if (tsl_solver_status(solver) != TSL_STATUS_RUNNING)
            return tsl_solver_result(solver, TSL_DETAIL_SORTED);
        tsl_solver_iterate(solver);
        tsl_progress_update(&progress, iteration, limit);
    }
    return NULL;
}

static void print_outcome(const Request *request, const TslResult *result, const char *summary)
{
    const size_t n_sources = result->estimate->n_sources;

    for (size_t i = 0; result->warnings[i]; i++)
        fprintf(stderr, _("teasel-cli: warning: %s\n"), result->warnings[i]);
    if (request->as_json)
        fputs(summary, stdout);
    else
        printf(ngettext("Wrote %zu source to %s after iteration %zu.\n",
                        "Wrote %zu sources to %s after iteration %zu.\n", n_sources),
               n_sources, request->output, result->estimate->iteration);
}

static bool separate(const Request *request, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslFolder) folder = tsl_folder_open(request->output, request->force,
                                                  (const char **)request->input.paths, error);
    g_autoptr(TslDataset) dataset =
        folder ? tsl_cli_input_read(&request->input, cancellable, error) : NULL;
    if (!dataset)
        return false;

    const TslExportFormat *format =
        request->format ? request->format
                        : tsl_export_format_default(dataset, request->input.paths[0]);
    if (!tsl_export_check(format, dataset, error))
        return false;

    g_autoptr(TslResult) result = solve(dataset, &request->settings, cancellable, error);
    if (!result || g_cancellable_set_error_if_cancelled(cancellable, error))
        return false;

    const char *stage = tsl_folder_stage(folder);
    g_autofree char *summary = tsl_summary_to_json(result);
    g_autofree char *summary_path = g_build_filename(stage, TSL_SUMMARY_NAME, NULL);
    if (!tsl_export(format, result, stage, cancellable, error) ||
        !tsl_write_bytes(summary_path, summary, strlen(summary), cancellable, error) ||
        !tsl_folder_publish(folder, error))
        return false;
    print_outcome(request, result, summary);
    return true;
}

TslExit tsl_cli_separate(int argc, char **argv, GCancellable *cancellable, GError **error)
{
    g_auto(Request) request = {0};

    if (!parse_request(&request, argc, argv, error))
        return TSL_EXIT_USAGE;
    if (separate(&request, cancellable, error))
        return TSL_EXIT_DONE;

    const bool is_misuse = (*error)->domain == G_OPTION_ERROR ||
                           g_error_matches(*error, TSL_ERROR, TSL_ERROR_SETTINGS);
    return is_misuse ? TSL_EXIT_USAGE : TSL_EXIT_FAILED;
}
