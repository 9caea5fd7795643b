/* teasel-cli run PROJECT [FILE...] --output DIR
 * teasel-cli apply PROJECT INPUT... --output DIR */
#include <glib/gi18n.h>

#include "core/tsl-error.h"
#include "prepare/tsl-whole.h"
#include "tsl-cli-input.h"
#include "tsl-cli-solve.h"
#include "tsl-cli.h"

static void add_advice(GError **error, const char *sentence)
{
    g_autofree char *message = (*error)->message;

    (*error)->message = g_strjoin(" ", message, sentence, NULL);
}

static void tell_warnings(const TslResult *result)
{
    tsl_cli_tell_notes(result);
    for (size_t i = 0; result->warnings[i]; i++)
        tsl_cli_warn(result->warnings[i]);
}

/* `moved` has the new places of any of the project's files. */
static TslDataset *reopen(TslProject *project, GStrv moved, GCancellable *cancellable,
                          GError **error)
{
    for (; *moved; moved++)
        if (!tsl_project_relocate(project, *moved, cancellable, error))
            return NULL;

    g_autoptr(TslDataset) dataset = tsl_project_read_inputs(project, cancellable, error);
    if (g_error_matches(*error, TSL_PROJECT_ERROR, TSL_PROJECT_ERROR_MISSING))
        add_advice(error, _("Name its new place after the project."));
    return dataset && tsl_project_restore(project, dataset, cancellable, error)
               ? g_steal_pointer(&dataset)
               : NULL;
}

static bool replay(TslProject *project, TslDataset *dataset, const TslCliOutput *output,
                   GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) marks = tsl_marks_new(project->result, project->choices);

    if (!tsl_cli_solve(project, dataset, output, cancellable, error))
        return false;

    const TslPlacedMarks placed = tsl_marks_place(marks, project->result);
    g_autoptr(GPtrArray) dormant = tsl_marks_list_dormant(marks, &placed);
    memcpy(project->choices, placed.choices, sizeof project->choices);
    if (dormant->len == 0)
        return true;
    g_set_error_literal(
        error, TSL_ERROR, TSL_ERROR_DATA,
        _("A source was named, flipped, removed or kept, but this run did not find it again."));
    add_advice(error, _("--saved writes the result that the project holds."));
    return false;
}

static bool recall(TslProject *project, TslDataset *dataset, const TslCliOutput *output,
                   GCancellable *cancellable, GError **error)
{
    g_autoptr(TslResult) saved = g_steal_pointer(&project->result);

    tell_warnings(saved);
    project->is_on_copy = false;
    project->result = tsl_result_for_whole(saved, dataset, &project->request.preparation,
                                           tsl_cli_output_detail(output), cancellable, error);
    return project->result != NULL;
}

TslExit tsl_cli_run(int argc, char **argv, GCancellable *cancellable, GError **error)
{
    g_auto(TslCliOutput) output = {0};
    g_auto(GStrv) paths = NULL;
    gboolean uses_saved = FALSE;
    const GOptionEntry entries[] = {
        {"saved", 0, 0, G_OPTION_ARG_NONE, &uses_saved,
         _("Write the result that the project holds, without running again"), NULL},
        G_OPTION_ENTRY_NULL,
    };

    tsl_cli_output_init(&output, true);
    if (!tsl_cli_parse(_("Replay a saved project"), _("PROJECT [MOVED-FILE…]"),
                       (const GOptionEntry *[]){output.entries, entries, NULL}, &paths, argc, argv,
                       error))
        return TSL_EXIT_USAGE;
    if (!paths) {
        tsl_cli_misuse(error, _("A project is needed."));
        return TSL_EXIT_USAGE;
    }

    g_autoptr(TslProject) project = tsl_project_load(paths[0], cancellable, error);
    g_autoptr(TslDataset) dataset =
        project && tsl_cli_output_check(&output, project->request.settings.n_sources, error)
            ? reopen(project, paths + 1, cancellable, error)
            : NULL;
    return dataset && tsl_cli_output_open(&output, project, dataset, error) &&
                   (uses_saved ? recall : replay)(project, dataset, &output, cancellable, error) &&
                   tsl_cli_output_write(&output, project, cancellable, error)
               ? TSL_EXIT_DONE
               : tsl_cli_exit_for(*error);
}

/* New data are read as the project's were, but their channels are left for the model to pick. */
static TslDataset *read_new_inputs(const TslProject *project, const TslCliInput *input,
                                   GCancellable *cancellable, GError **error)
{
    TslReadOptions reading = project->request.reading;

    reading.channels = reading.exclude = NULL;
    return tsl_cli_input_resolve(input, &reading, error)
               ? tsl_read((const char **)input->paths + 1, &reading, cancellable, error)
               : NULL;
}

TslExit tsl_cli_apply(int argc, char **argv, GCancellable *cancellable, GError **error)
{
    g_auto(TslCliOutput) output = {0};
    g_auto(TslCliInput) input = {0};

    tsl_cli_output_init(&output, false);
    if (!tsl_cli_input_parse(&input, _("Run a saved project’s model on new data"),
                             _("PROJECT INPUT…"), (const GOptionEntry *[]){output.entries, NULL},
                             argc, argv, error) ||
        !(input.paths[1] || tsl_cli_misuse(error, _("A project and an input file are needed."))))
        return TSL_EXIT_USAGE;

    g_autoptr(TslProject) project = tsl_project_load(input.paths[0], cancellable, error);
    g_autoptr(TslDataset) dataset =
        project && tsl_cli_output_check(&output, project->request.settings.n_sources, error)
            ? read_new_inputs(project, &input, cancellable, error)
            : NULL;
    if (!dataset || !tsl_cli_output_open(&output, project, dataset, error))
        return tsl_cli_exit_for(*error);
    g_ptr_array_set_size(project->history, 0); /* which is that of other data */
    project->result =
        tsl_project_apply(project, dataset, tsl_cli_output_detail(&output), cancellable, error);
    if (!project->result)
        return tsl_cli_exit_for(*error);
    tell_warnings(project->result);
    return tsl_cli_output_write(&output, project, cancellable, error) ? TSL_EXIT_DONE
                                                                      : tsl_cli_exit_for(*error);
}
