#include "document/tsl-outcome.h"

#include "prepare/tsl-whole.h"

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
