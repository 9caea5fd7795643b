#include "tsl-cli-output.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>

#include "formats/tsl-output.h"
#include "formats/tsl-selection.h"
#include "tsl-cli-input.h"
#include "tsl-cli.h"

void tsl_cli_output_init(TslCliOutput *output, bool has_run)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output->folder_path,
         _("The folder for the results"), _("DIR")},
        tsl_cli_entry(tsl_format_option(), &output->format_name),
        {"remove", 0, 0, G_OPTION_ARG_STRING, &output->remove,
         _("Take these sources, counted from 1, out of the input; writes cleaned.*"), _("LIST")},
        {"keep", 0, 0, G_OPTION_ARG_STRING, &output->keep,
         _("Project these sources back onto the channels; writes kept.*"), _("LIST")},
        {"ink", 0, 0, G_OPTION_ARG_STRING, &output->ink,
         _("Leave only these sources’ darkest class, on white; writes cleaned.* and ink.*"),
         _("LIST")},
        {"class-names", 0, 0, G_OPTION_ARG_STRING, &output->class_names,
         _("Name the classes in classes.csv; those with the same name are merged"), _("LIST")},
        {"repair", 0, 0, G_OPTION_ARG_NONE, &output->repairs,
         _("In cleaned.*, replace glitches and clipped values by the model’s"), NULL},
        {"filtered", 0, 0, G_OPTION_ARG_NONE, &output->filters,
         _("In cleaned.*, take out the varying offset and apply the fit’s filters"), NULL},
        {"residual", 0, 0, G_OPTION_ARG_NONE, &output->with_residual,
         _("Write what the sources leave unexplained, as residual.*"), NULL},
        {"uncertainty", 0, 0, G_OPTION_ARG_NONE, &output->with_uncertainty,
         _("Write each value’s deviation and each label’s entropy"), NULL},
        {"figure", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &output->figures.paths,
         _("Also draw the result as PNG, SVG or PDF, or the run as GIF; may be repeated"),
         _("FILE")},
        {"figure-panels", 0, 0, G_OPTION_ARG_STRING, &output->figures.panels,
         _("Draw only these panels, such as pictures,matrix,scatter"), _("LIST")},
        {"figure-width", 0, 0, G_OPTION_ARG_STRING, &output->figures.width,
         _("The figure’s width: pixels, millimetres such as 85mm, or column, page or slide"),
         _("WIDTH")},
        {"figure-type", 0, 0, G_OPTION_ARG_STRING, &output->figures.type,
         _("The size of the figure’s labels"), _("POINTS")},
        {"figure-channels", 0, 0, G_OPTION_ARG_STRING, &output->figures.leads,
         _("The channels that the figure shows"), _("LIST")},
        {"figure-sources", 0, 0, G_OPTION_ARG_STRING, &output->figures.sources,
         _("The sources that the figure shows"), _("LIST")},
        {"figure-dark", 0, 0, G_OPTION_ARG_NONE, &output->figures.is_dark,
         _("Draw the figure on dark paper"), NULL},
        {"force", 0, 0, G_OPTION_ARG_NONE, &output->force, _("Replace earlier results"), NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &output->as_json, _("Print the summary as JSON"), NULL},
        {has_run ? "save-project" : NULL, 0, 0, G_OPTION_ARG_FILENAME, &output->project_path,
         _("Also save the settings and the result as a project"), _("FILE")},
    };

    G_STATIC_ASSERT(G_N_ELEMENTS(entries) <= TSL_CLI_MAX_OUTPUT_OPTIONS);
    *output = (TslCliOutput){.has_run = has_run};
    memcpy(output->entries, entries, sizeof entries);
}

void tsl_cli_output_clear(TslCliOutput *output)
{
    g_clear_pointer(&output->folder, tsl_folder_free);
    g_free(output->folder_path);
    g_free(output->format_name);
    g_free(output->remove);
    g_free(output->keep);
    g_free(output->ink);
    g_free(output->class_names);
    g_free(output->project_path);
    tsl_cli_figures_clear(&output->figures);
}

static bool pick_sources(const char *option, const char *list, size_t n_sources, bool *picked,
                         GError **error)
{
    g_autofree char *stray = list ? tsl_list_pick(list, NULL, n_sources, picked) : NULL;

    return !stray || tsl_cli_misuse(error, _("%s takes sources from 1 to %zu, not “%s”."), option,
                                    n_sources, stray);
}

static void name_classes(const char *list, TslClassChoice *classes)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);

    for (size_t k = 0; k < TSL_MAX_CLASSES && names[k]; k++) {
        classes[k].name = *g_strstrip(names[k]) ? g_intern_string(names[k]) : NULL;
        classes[k].merged_into = 0;
        for (size_t other = k; classes[k].name && other-- > 0;)
            classes[k].merged_into = classes[other].name == classes[k].name
                                         ? (uint8_t)(other + 1)
                                         : classes[k].merged_into;
    }
}

static bool make_choices(const TslCliOutput *output, size_t n_sources, TslSourceChoice *choices,
                         GError **error)
{
    bool removed[TSL_MAX_SOURCES] = {0};
    bool kept[TSL_MAX_SOURCES] = {0};
    bool inked[TSL_MAX_SOURCES] = {0};

    if (!pick_sources("--remove", output->remove, n_sources, removed, error) ||
        !pick_sources("--keep", output->keep, n_sources, kept, error) ||
        !pick_sources("--ink", output->ink, n_sources, inked, error))
        return false;
    for (size_t source = 0; source < n_sources; source++) {
        if (output->class_names)
            name_classes(output->class_names, choices[source].classes);
        if (output->remove)
            choices[source].is_removed = removed[source];
        if (output->keep)
            choices[source].is_kept = kept[source];
        if (output->ink)
            choices[source].is_ink = inked[source];
    }
    return true;
}

bool tsl_cli_output_check(TslCliOutput *output, int n_sources, GError **error)
{
    TslSourceChoice choices[TSL_MAX_SOURCES];

    if (!output->folder_path || *output->folder_path == '\0')
        return tsl_cli_misuse(error, _("--output is needed, to name a folder for the results."));
    if (!tsl_cli_figures_check(&output->figures, output->has_run, error))
        return false;
    return (!output->format_name ||
            tsl_option_choose(tsl_format_option(), output->format_name, &output->format, error)) &&
           make_choices(output, n_sources == TSL_AUTO ? TSL_MAX_SOURCES : (size_t)n_sources,
                        choices, error);
}

/* For a file that is named by an option of its own. */
static bool check_writable(const TslCliOutput *output, const char *path, const char *const *inputs,
                           GError **error)
{
    g_autofree char *name = g_filename_display_name(path);

    if (!tsl_path_check_not_input(path, inputs, error))
        return false;
    if (!output->force && g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                    _("%s is already there; use --force to replace earlier results."), name);
        return false;
    }
    g_autoptr(TslOutput) trial = tsl_output_new(path, NULL, error);
    return trial != NULL;
}

bool tsl_cli_output_open(TslCliOutput *output, const TslProject *project, const TslDataset *dataset,
                         GError **error)
{
    g_auto(GStrv) files = tsl_project_list_files(project, dataset);
    const char *const *inputs = (const char **)files;

    if (!output->format_name)
        output->format = tsl_format_default(dataset);
    if (!tsl_format_check((TslFormat)output->format, dataset, error))
        return false;
    output->folder = tsl_folder_open(output->folder_path, output->force, inputs, error);
    if (!output->folder)
        return false;
    for (GStrv figure = output->figures.paths; figure && *figure; figure++)
        if (!check_writable(output, *figure, inputs, error))
            return false;
    return !output->project_path || check_writable(output, output->project_path, inputs, error);
}

TslDetail tsl_cli_output_detail(const TslCliOutput *output)
{
    return output->with_uncertainty ? TSL_DETAIL_UNCERTAINTY : TSL_DETAIL_NONE;
}

static void print_outcome(const TslCliOutput *output, const TslProject *project)
{
    const TslResult *result = project->result;
    const size_t n_sources = result->estimate->n_sources;
    g_autofree char *losses =
        tsl_format_describe_losses((TslFormat)output->format, result->dataset);
    g_autofree char *summary =
        output->as_json ? tsl_summary_to_json(result, project->choices) : NULL;
    bool has_channels = output->with_residual;

    for (size_t source = 0; source < n_sources; source++)
        has_channels |= project->choices[source].is_removed || project->choices[source].is_kept;
    if (losses && has_channels)
        tsl_cli_warn(losses);
    if (output->with_uncertainty && !result->sources[0].deviations)
        tsl_cli_warn(_("This result has no deviations to write."));
    if (summary)
        fputs(summary, stdout);
    else
        printf(ngettext("Wrote %zu source to %s after iteration %zu.\n",
                        "Wrote %zu sources to %s after iteration %zu.\n", n_sources),
               n_sources, output->folder_path, result->estimate->step.count);
}

bool tsl_cli_output_write(const TslCliOutput *output, TslProject *project,
                          GCancellable *cancellable, GError **error)
{
    const TslExportExtras extras = {
        output->with_residual, {output->repairs, output->filters, project->request.preparation}};

    if (!make_choices(output, project->result->estimate->n_sources, project->choices, error) ||
        !tsl_export_with_choices(project->result, project->choices, (TslFormat)output->format,
                                 extras, output->folder, cancellable, error))
        return false;
    if (output->project_path &&
        !tsl_project_save(project, output->project_path, cancellable, error))
        return false;
    if (!tsl_cli_figures_write(&output->figures, project, cancellable, error))
        return false;
    print_outcome(output, project);
    return true;
}
