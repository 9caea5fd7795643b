/* teasel-cli separate INPUT... --output DIR */
#include <glib/gi18n.h>
#include <stdio.h>

#include "formats/export/tsl-export-result.h"
#include "formats/tsl-selection.h"
#include "run/tsl-solver.h"
#include "tsl-cli-input.h"
#include "tsl-cli-progress.h"
#include "tsl-cli-settings.h"
#include "tsl-cli-summary.h"
#include "tsl-cli.h"

typedef struct {
    TslCliInput input;
    TslSettings settings;
    char *output;
    size_t format;       /* a TslFormat, or TSL_N_FORMATS for the one that suits the input */
    char *remove, *keep; /* lists of sources, or NULL */
    gboolean with_residual;
    gboolean force;
    gboolean as_json;
} Request;

static void request_clear(Request *request)
{
    tsl_cli_input_clear(&request->input);
    g_free(request->output);
    g_free(request->remove);
    g_free(request->keep);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool pick_sources(const char *option, const char *list, size_t n_sources, bool *picked,
                         GError **error)
{
    g_autofree char *stray = list ? tsl_list_pick(list, NULL, n_sources, picked) : NULL;

    return !stray || tsl_cli_misuse(error, _("%s takes sources from 1 to %zu, not “%s”."), option,
                                    n_sources, stray);
}

/* Which sources are removed and kept. */
typedef struct {
    bool removed[TSL_MAX_SOURCES], kept[TSL_MAX_SOURCES];
} Picks;

static bool make_picks(const Request *request, size_t n_sources, Picks *picks, GError **error)
{
    *picks = (Picks){0};
    return pick_sources("--remove", request->remove, n_sources, picks->removed, error) &&
           pick_sources("--keep", request->keep, n_sources, picks->kept, error);
}

static bool parse_request(Request *request, int argc, char **argv, GError **error)
{
    const TslOptionInfo *format = tsl_format_option();
    g_autofree char *format_name = NULL;
    g_auto(TslCliSettings) setting_options = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output, _("The folder for the results"),
         _("DIR")},
        {format->name, 0, 0, G_OPTION_ARG_STRING, &format_name, _(format->help),
         tsl_cli_describe_argument(format)},
        {"remove", 0, 0, G_OPTION_ARG_STRING, &request->remove,
         _("Take these sources, counted from 1, out of the input; writes cleaned.*"), _("LIST")},
        {"keep", 0, 0, G_OPTION_ARG_STRING, &request->keep,
         _("Project these sources back onto the channels; writes kept.*"), _("LIST")},
        {"residual", 0, 0, G_OPTION_ARG_NONE, &request->with_residual,
         _("Write what the sources leave unexplained, as residual.*"), NULL},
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
    request->format = TSL_N_FORMATS;
    /* The number of sources may not be known until the run is over, but a slip should not wait. */
    return (!format_name || tsl_option_choose(format, format_name, &request->format, error)) &&
           make_picks(request, TSL_MAX_SOURCES, &(Picks){0}, error);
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

static void warn(const char *sentence)
{
    fprintf(stderr, _("teasel-cli: warning: %s\n"), sentence);
}

static void print_outcome(const Request *request, const TslResult *result,
                          const TslExportRequest *export)
{
    const size_t n_sources = result->estimate->n_sources;
    g_autofree char *losses = tsl_format_describe_losses(export->format, result->dataset);

    for (size_t i = 0; result->warnings[i]; i++)
        warn(result->warnings[i]);
    if (losses && (export->removed || export->kept || export->with_residual))
        warn(losses);
    if (request->as_json)
        fputs(export->summary, stdout);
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

    const TslFormat format =
        request->format < TSL_N_FORMATS ? (TslFormat)request->format : tsl_format_default(dataset);
    if (!tsl_format_check(format, dataset, error))
        return false;

    g_autoptr(TslResult) result = solve(dataset, &request->settings, cancellable, error);
    Picks picks;
    if (!result || g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !make_picks(request, result->estimate->n_sources, &picks, error))
        return false;

    g_autofree char *summary = tsl_summary_to_json(result);
    const TslExportRequest export = {.format = format,
                                     .removed = request->remove ? picks.removed : NULL,
                                     .kept = request->keep ? picks.kept : NULL,
                                     .with_residual = request->with_residual,
                                     .summary = summary};
    if (!tsl_export_result(result, &export, folder, cancellable, error))
        return false;
    print_outcome(request, result, &export);
    return true;
}

TslExit tsl_cli_separate(int argc, char **argv, GCancellable *cancellable, GError **error)
{
    g_auto(Request) request = {0};

    if (!parse_request(&request, argc, argv, error))
        return TSL_EXIT_USAGE;
    return separate(&request, cancellable, error) ? TSL_EXIT_DONE : tsl_cli_exit_for(*error);
}
