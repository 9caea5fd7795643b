#include "project/tsl-project.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "observation/tsl-observe.h"
#include "prepare/tsl-prepare.h"
#include "project/tsl-saved-work.h"

/* Of a channel's deviation. Another processor may round what it reads or filters differently. */
#define TOLERANCE 1e-5

G_DEFINE_QUARK(TslProjectError, tsl_project_error)

TslProject *tsl_project_new(void)
{
    TslProject *project = g_new0(TslProject, 1);

    project->request.settings = tsl_settings_default();
    project->dormant = tsl_marks_new_empty();
    project->history = g_ptr_array_new_with_free_func((GDestroyNotify)tsl_estimate_unref);
    return project;
}

TslProject *tsl_project_new_for(const TslRequest *request)
{
    TslProject *project = tsl_project_new();

    project->request = tsl_request_copy(request);
    return project;
}

TslProject *tsl_project_new_for_recipe(const TslRecipe *recipe)
{
    TslProject *project = tsl_project_new();

    project->request.recipe = g_memdup2(recipe, sizeof *recipe);
    project->request.settings = tsl_recipe_settings(recipe);
    return project;
}

void tsl_project_free(TslProject *project)
{
    if (project->saved) {
        g_array_unref(project->saved->files);
        g_clear_pointer(&project->saved->result, tsl_result_unref);
        g_free(project->saved->outlines);
        g_free(project->saved);
    }
    g_clear_pointer(&project->result, tsl_result_unref);
    g_ptr_array_unref(project->history);
    g_ptr_array_unref(project->dormant);
    tsl_request_clear(&project->request);
    g_free(project->looks);
    g_free(project);
}

static bool is_same_channel(const TslChannel *channel, const TslChannelOutline *outline)
{
    const double tolerance = TOLERANCE * (outline->deviation + TOLERANCE * fabs(outline->mean));

    return isnan(outline->mean) ? isnan(channel->mean)
                                : fabs(channel->mean - outline->mean) <= tolerance &&
                                      fabs(channel->deviation - outline->deviation) <= tolerance;
}

static bool is_same_data(const TslDataset *dataset, const TslSavedWork *saved)
{
    const TslGrid grid = saved->result->dataset->grid;
    bool is_same = dataset->n_data == saved->result->estimate->n_channels &&
                   tsl_grid_equal(dataset->grid, grid);

    for (size_t row = 0; is_same && row < dataset->n_data; row++)
        is_same = is_same_channel(dataset->data[row], &saved->outlines[row]);
    for (size_t source = 0; is_same && source < saved->result->estimate->n_sources; source++)
        is_same =
            saved->result->sources[source].truth_sign == 0 ||
            (dataset->truth && dataset->truth->n_sources == saved->result->estimate->n_sources);
    return is_same;
}

bool tsl_project_restore(TslProject *project, TslDataset *dataset, GCancellable *cancellable,
                         GError **error)
{
    g_return_val_if_fail(project->saved && !project->result, false);

    g_autoptr(TslDataset) covered =
        project->is_on_copy
            ? tsl_prepare(dataset, &project->request.preparation, cancellable, error)
            : tsl_dataset_ref(dataset);
    if (!covered)
        return false;
    if (!is_same_data(covered, project->saved)) {
        g_set_error(error, TSL_PROJECT_ERROR, TSL_PROJECT_ERROR_CHANGED,
                    _("%s does not hold the values that the saved result came from."),
                    dataset->name);
        return false;
    }

    TslObservation *observation =
        tsl_observe(covered, &project->saved->result->settings, cancellable, error);
    if (!observation)
        return false;
    project->result = tsl_result_ref(project->saved->result);
    g_clear_pointer(&project->result->observation, tsl_observation_unref);
    project->result->observation = observation;
    tsl_dataset_unref(project->result->dataset);
    project->result->dataset = g_steal_pointer(&covered);
    return true;
}
