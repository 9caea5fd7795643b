#include "document/tsl-outcome.h"

#include "prepare/tsl-whole.h"
#include "rebuild/tsl-ink.h"
#include "rebuild/tsl-rebuild.h"

bool tsl_outcome_is_ready(TslDocument *document)
{
    const TslScene *scene = tsl_document_get_scene(document);

    return tsl_document_get_state(document) != TSL_RUN_PLAYING &&
           (tsl_step_has_prior(&tsl_scene_estimate(scene)->step) ||
            scene->snapshot->state == TSL_RUN_FINISHED);
}

bool tsl_outcome_can_filter(TslDocument *document)
{
    const TslResult *result = tsl_scene_result(tsl_document_get_scene(document));

    return tsl_preparation_filters(
               &tsl_document_get_inputs(document)->project->request.preparation) ||
           (tsl_observation_has_offset(result->observation) && !result->settings.finds_paper);
}

TslOutcome *tsl_outcome_new(TslDocument *document)
{
    const TslOutcome outcome = {tsl_document_to_project(document),
                                tsl_dataset_ref(tsl_document_get_inputs(document)->whole)};

    return g_memdup2(&outcome, sizeof outcome);
}

void tsl_outcome_free(TslOutcome *outcome)
{
    tsl_project_free(outcome->project);
    tsl_dataset_unref(outcome->whole);
    g_free(outcome);
}

bool tsl_outcome_cover(TslOutcome *outcome, TslDetail detail, GCancellable *cancellable,
                       GError **error)
{
    TslProject *project = outcome->project;
    g_autoptr(TslResult) fitted = g_steal_pointer(&project->result);

    project->is_on_copy = false;
    project->result = tsl_result_for_whole(fitted, outcome->whole, &project->request.preparation,
                                           detail, cancellable, error);
    return project->result != NULL;
}

TslScene *tsl_outcome_rebuild(const TslOutcome *outcome, GCancellable *cancellable, GError **error)
{
    const TslProject *project = outcome->project;
    const TslResult *result = project->result;
    g_autoptr(TslScene) scene = tsl_scene_of_project(project);
    bool removed[TSL_MAX_SOURCES];
    bool kept[TSL_MAX_SOURCES];
    bool inked[TSL_MAX_SOURCES];
    bool removes = false;
    bool keeps = false;
    bool inks = false;

    for (size_t source = 0; source < result->estimate->n_sources; source++) {
        removes |= removed[source] = project->choices[source].is_removed;
        keeps |= kept[source] = project->choices[source].is_kept;
        inks |= inked[source] = project->choices[source].is_ink;
    }
    if ((removes || inks) &&
        !(scene->rebuilt.cleaned =
              tsl_clean(result, removes ? removed : NULL, inks ? inked : NULL, cancellable, error)))
        return NULL;
    if (keeps && !(scene->rebuilt.kept = tsl_project_sources(result, kept, cancellable, error)))
        return NULL;
    scene->rebuilt.residual = tsl_residual(result, cancellable, error);
    return scene->rebuilt.residual ? g_steal_pointer(&scene) : NULL;
}
