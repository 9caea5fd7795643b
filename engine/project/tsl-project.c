#include "project/tsl-project.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "prepare/tsl-prepare.h"
#include "project/tsl-recipe-json.h"
#include "project/tsl-saved-work.h"

/* Of a channel's deviation. Another processor may round what it reads or filters differently. */
#define TOLERANCE 1e-5

G_DEFINE_QUARK(TslProjectError, tsl_project_error)

TslProject *tsl_project_new(void)
{
    TslProject *project = g_new0(TslProject, 1);

    project->settings = tsl_settings_default();
    project->history = g_ptr_array_new_with_free_func((GDestroyNotify)tsl_estimate_unref);
    return project;
}

TslProject *tsl_project_new_like(const TslProject *model)
{
    TslProject *project = tsl_project_new();

    project->paths = g_strdupv(model->paths);
    project->example = model->example;
    project->recipe = g_memdup2(model->recipe, sizeof(TslRecipe));
    project->reading = model->reading;
    project->spectra = model->spectra;
    project->preparation = model->preparation;
    project->settings = model->settings;
    return project;
}

TslProject *tsl_project_new_for_recipe(const TslRecipe *recipe)
{
    TslProject *project = tsl_project_new();

    project->recipe = g_memdup2(recipe, sizeof *recipe);
    project->settings = tsl_recipe_settings(recipe);
    return project;
}

bool tsl_project_follow_recipe(TslProject *project, GError **error)
{
    TslRecipe recipe = {0};

    if (!project->paths || project->paths[1] ||
        !g_str_has_suffix(project->paths[0], TSL_RECIPE_SUFFIX))
        return true;
    if (!tsl_recipe_load(&recipe, project->paths[0], error))
        return false;
    g_clear_pointer(&project->paths, g_strfreev);
    project->recipe = g_memdup2(&recipe, sizeof recipe);
    if (project->settings.n_sources == TSL_AUTO && project->settings.n_listed == 0)
        project->settings.n_sources = (int)recipe.n_sources;
    return true;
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
    g_strfreev(project->paths);
    g_free(project->recipe);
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
                   dataset->grid.kind == grid.kind && dataset->grid.height == grid.height &&
                   dataset->grid.width == grid.width;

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
        project->is_on_copy ? tsl_prepare(dataset, &project->preparation, cancellable, error)
                            : tsl_dataset_ref(dataset);
    if (!covered)
        return false;
    if (!is_same_data(covered, project->saved)) {
        g_set_error(error, TSL_PROJECT_ERROR, TSL_PROJECT_ERROR_CHANGED,
                    _("%s does not hold the values that the saved result came from."),
                    dataset->name);
        return false;
    }
    project->result = tsl_result_ref(project->saved->result);
    tsl_dataset_unref(project->result->dataset);
    project->result->dataset = g_steal_pointer(&covered);
    return true;
}
