/* teasel-cli run PROJECT [FILE...] --output DIR
 * teasel-cli apply PROJECT INPUT... [--each] --output DIR */
#include <glib/gi18n.h>
#include <stdio.h>

#include "core/tsl-error.h"
#include "prepare/tsl-whole.h"
#include "project/tsl-batch.h"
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

    if (!tsl_cli_solve(project, dataset, NULL, output, cancellable, error))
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

static bool apply_once(TslProject *project, GStrv paths, const TslReadOptions *reading,
                       TslCliOutput *output, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) dataset = tsl_read((const char **)paths, reading, cancellable, error);

    if (!dataset || !tsl_cli_output_open(output, project, dataset, error))
        return false;
    project->result =
        tsl_project_apply(project, dataset, tsl_cli_output_detail(output), cancellable, error);
    if (!project->result)
        return false;
    tell_warnings(project->result);

    const bool is_written = tsl_cli_output_write(output, project, cancellable, error);
    g_clear_pointer(&project->result, tsl_result_unref);
    return is_written;
}

/* Figures go into the item's folder too. */
static bool apply_to_item(TslProject *project, const TslBatchItem *item,
                          const TslReadOptions *reading, const TslCliOutput *shared,
                          GCancellable *cancellable, GError **error)
{
    g_auto(GStrv) figures = g_strdupv(shared->figures.paths);
    TslCliOutput output = *shared;

    for (GStrv figure = figures; figure && *figure; figure++) {
        g_autofree char *name = g_path_get_basename(*figure);

        g_free(*figure);
        *figure = g_build_filename(item->folder, name, NULL);
    }
    output.figures.paths = figures;
    output.folder_path = item->folder;

    const bool is_done = apply_once(project, item->paths, reading, &output, cancellable, error);
    g_clear_pointer(&output.folder, tsl_folder_free);
    return is_done;
}

static bool apply_to_each(TslProject *project, GStrv paths, const TslReadOptions *reading,
                          const TslCliOutput *output, GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) items = tsl_batch_plan(project, (const char **)paths, output->folder_path);
    g_autoptr(GString) failed = g_string_new(NULL);
    guint n_failed = 0;

    for (guint i = 0; i < items->len; i++) {
        const TslBatchItem *item = items->pdata[i];
        g_autoptr(GError) fault = NULL;

        fflush(stdout);
        fprintf(stderr, "[%u/%u] %s\n", i + 1, items->len, item->name);
        if (apply_to_item(project, item, reading, output, cancellable, &fault))
            continue;
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return false;
        fprintf(stderr, "teasel-cli: %s\n", fault->message);
        g_string_append_printf(failed, "%s%s", n_failed++ > 0 ? ", " : "", item->name);
    }
    if (n_failed > 0)
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA, _("%u of %u failed: %s."), n_failed,
                    items->len, failed->str);
    return n_failed == 0;
}

TslExit tsl_cli_apply(int argc, char **argv, GCancellable *cancellable, GError **error)
{
    g_auto(TslCliOutput) output = {0};
    g_auto(TslCliInput) input = {0};
    gboolean is_batch = FALSE;
    const GOptionEntry entries[] = {
        {"each", 0, 0, G_OPTION_ARG_NONE, &is_batch,
         _("Each input is a recording of its own, and gets a folder with its name"), NULL},
        G_OPTION_ENTRY_NULL,
    };

    tsl_cli_output_init(&output, false);
    if (!tsl_cli_input_parse(
            &input, _("Run a saved project’s model on new data"), _("PROJECT INPUT…"),
            (const GOptionEntry *[]){entries, output.entries, NULL}, argc, argv, error) ||
        !(input.paths[1] || tsl_cli_misuse(error, _("A project and an input file are needed."))))
        return TSL_EXIT_USAGE;

    g_autoptr(TslProject) project = tsl_project_load(input.paths[0], cancellable, error);
    if (!project || !tsl_cli_output_check(&output, project->request.settings.n_sources, error))
        return tsl_cli_exit_for(*error);

    TslReadOptions reading = tsl_batch_reading(project);
    g_ptr_array_set_size(project->history, 0); /* which is that of other data */
    return tsl_cli_input_resolve(&input, &reading, error) &&
                   (is_batch ? apply_to_each(project, input.paths + 1, &reading, &output,
                                             cancellable, error)
                             : apply_once(project, input.paths + 1, &reading, &output, cancellable,
                                          error))
               ? TSL_EXIT_DONE
               : tsl_cli_exit_for(*error);
}
