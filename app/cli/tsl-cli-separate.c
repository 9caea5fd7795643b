/* teasel-cli separate INPUT... --output DIR */
#include <glib/gi18n.h>

#include "prepare/tsl-spectra.h"
#include "rebuild/tsl-ink.h"
#include "tsl-cli-input.h"
#include "tsl-cli-scores.h"
#include "tsl-cli-settings.h"
#include "tsl-cli-solve.h"
#include "tsl-cli.h"

/* The steps of preparation and the known spectra, as typed. */
typedef struct {
    GOptionEntry entries[TSL_N_PREPARE_STEPS + 3];
    char *steps[TSL_N_PREPARE_STEPS];
    char *spectra;
} FitOptions;

static void fit_options_init(FitOptions *options, char **strokes_path)
{
    for (TslPrepareStep step = 0; step < TSL_N_PREPARE_STEPS; step++)
        options->entries[step] = tsl_cli_entry(tsl_prepare_step_info(step), &options->steps[step]);
    options->entries[TSL_PREPARE_MASK].arg = G_OPTION_ARG_FILENAME;
    options->entries[TSL_N_PREPARE_STEPS] =
        (GOptionEntry){"spectra", .arg = G_OPTION_ARG_FILENAME, .arg_data = &options->spectra,
                       _("Hold the first columns of A to this table of spectra"), _("FILE")};
    options->entries[TSL_N_PREPARE_STEPS + 1] = (GOptionEntry){
        "strokes", .arg = G_OPTION_ARG_FILENAME, .arg_data = strokes_path,
        _("Hold the sites that are painted in this picture to their classes"), _("FILE")};
}

static void fit_options_clear(FitOptions *options)
{
    for (TslPrepareStep step = 0; step < TSL_N_PREPARE_STEPS; step++)
        g_free(options->steps[step]);
    g_free(options->spectra);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FitOptions, fit_options_clear)

static bool parse_request(TslProject *project, TslCliOutput *output, char **start_path,
                          char **strokes_path, int argc, char **argv, GError **error)
{
    g_auto(TslCliInput) input = {0};
    g_auto(TslCliSettings) settings = {0};
    g_auto(FitOptions) fit = {0};

    tsl_cli_settings_init(&settings);
    fit_options_init(&fit, strokes_path);
    if (!tsl_cli_input_parse(
            &input, _("Separate a mixture into its sources"), _("INPUT…"),
            (const GOptionEntry *[]){output->entries, settings.entries, fit.entries, NULL}, argc,
            argv, error))
        return false;
    for (TslPrepareStep step = 0; step < TSL_N_PREPARE_STEPS; step++)
        if (!tsl_preparation_parse(&project->request.preparation, step, fit.steps[step], error))
            return false;
    project->request.paths = g_steal_pointer(&input.paths);
    project->request.reading = input.options;
    project->request.spectra = g_intern_string(fit.spectra);

    char **start = &settings.texts[TSL_SETTING_START];
    TslSettings named = tsl_settings_default();
    if (*start && g_file_test(*start, G_FILE_TEST_EXISTS) &&
        !tsl_settings_parse(&named, TSL_SETTING_START, *start, NULL))
        *start_path = g_steal_pointer(start);
    return tsl_cli_settings_resolve(&settings, &project->request.settings, error) &&
           tsl_cli_output_check(output, project->request.settings.n_sources, error);
}

TslExit tsl_cli_separate(int argc, char **argv, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslProject) project = tsl_project_new();
    g_auto(TslCliOutput) output = {0};
    g_autofree char *start_path = NULL;
    g_autofree char *strokes_path = NULL;

    tsl_cli_output_init(&output, true);
    if (!parse_request(project, &output, &start_path, &strokes_path, argc, argv, error))
        return TSL_EXIT_USAGE;

    if (!tsl_request_follow_recipe(&project->request, error))
        return TSL_EXIT_FAILED;

    g_autoptr(TslDataset) dataset = tsl_project_read_inputs(project, cancellable, error);
    if (!dataset ||
        (start_path &&
         !tsl_read_start(&project->request.settings, dataset, start_path, cancellable, error)) ||
        !tsl_cli_output_open(&output, project, dataset, error) ||
        !tsl_cli_solve(project, dataset, strokes_path, &output, cancellable, error))
        return tsl_cli_exit_for(*error);
    for (size_t j = 0; j < project->result->estimate->n_sources; j++)
        project->choices[j].is_ink =
            project->request.settings.finds_paper && tsl_result_shows_ink(project->result);
    if (!tsl_cli_output_write(&output, project, cancellable, error))
        return tsl_cli_exit_for(*error);
    if (!output.as_json)
        tsl_cli_print_scores(project->result);
    return TSL_EXIT_DONE;
}
