#include "document/tsl-inputs.h"

#include <glib/gi18n-lib.h>

#include "data/tsl-channels.h"
#include "plot/scene/tsl-scene.h"
#include "prepare/tsl-prepare.h"

TslInputs *tsl_inputs_new(TslProject *project)
{
    TslInputs *inputs = g_atomic_rc_box_new0(TslInputs);

    inputs->project = project;
    inputs->provenance = tsl_provenance_new();
    return inputs;
}

TslInputs *tsl_inputs_new_saved(const char *project_path)
{
    TslInputs *inputs = tsl_inputs_new(NULL);

    inputs->project_path = g_strdup(project_path);
    return inputs;
}

TslInputs *tsl_inputs_new_for_files(GListModel *files, GError **error)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (guint i = 0; i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);

        if (!g_file_peek_path(file)) {
            g_autofree char *name = g_file_get_parse_name(file);
            g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                        _("“%s” is not a local file. Save a copy and open that."), name);
            return NULL;
        }
        g_strv_builder_add(paths, g_file_peek_path(file));
    }

    g_autoptr(TslProject) project = tsl_project_new();
    project->request.paths = g_strv_builder_end(paths);
    if (!project->request.paths[1] &&
        g_str_has_suffix(project->request.paths[0], TSL_PROJECT_SUFFIX))
        return tsl_inputs_new_saved(project->request.paths[0]);
    return tsl_inputs_new(g_steal_pointer(&project));
}

TslInputs *tsl_inputs_ref(TslInputs *inputs)
{
    return g_atomic_rc_box_acquire(inputs);
}

static void inputs_clear(gpointer data)
{
    TslInputs *inputs = data;

    g_clear_pointer(&inputs->project, tsl_project_free);
    g_free(inputs->project_path);
    g_strfreev(inputs->moved);
    tsl_provenance_unref(inputs->provenance);
    g_clear_pointer(&inputs->whole, tsl_dataset_unref);
    g_clear_pointer(&inputs->copy, tsl_dataset_unref);
    g_clear_pointer(&inputs->powers, g_array_unref);
    g_clear_pointer(&inputs->contrasts, g_array_unref);
}

void tsl_inputs_unref(TslInputs *inputs)
{
    g_atomic_rc_box_release_full(inputs, inputs_clear);
}

static bool load_project(TslInputs *inputs, GCancellable *cancellable, GError **error)
{
    inputs->project = tsl_project_load(inputs->project_path, cancellable, error);
    if (!inputs->project)
        return false;
    for (GStrv path = inputs->moved; path && *path; path++) {
        if (!tsl_project_relocate(inputs->project, *path, cancellable, error)) {
            /* A wrong guess must not spoil the next attempt. */
            for (; *path; path++)
                g_clear_pointer(path, g_free);
            return false;
        }
    }
    return true;
}

bool tsl_inputs_load(TslInputs *inputs, GCancellable *cancellable, GError **error)
{
    if (inputs->project_path && !load_project(inputs, cancellable, error))
        return false;
    if (!tsl_request_follow_recipe(&inputs->project->request, error))
        return false;
    inputs->whole =
        tsl_project_read_noting(inputs->project, inputs->provenance, cancellable, error);
    if (!inputs->whole)
        return false;
    if (inputs->project_path &&
        !tsl_project_restore(inputs->project, inputs->whole, cancellable, error))
        return false;
    inputs->copy =
        tsl_prepare(inputs->whole, &inputs->project->request.preparation, cancellable, error);
    if (!inputs->copy)
        return false;

    g_autoptr(TslChannels) channels = tsl_channels_new(inputs->copy, cancellable);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return false;
    inputs->contrasts = tsl_measure_channels(
        inputs->project->result ? inputs->project->result->dataset : inputs->copy);
    inputs->rank = channels->rank;
    inputs->powers = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(double)),
                                         channels->powers, (guint)channels->n_used);
    return true;
}
