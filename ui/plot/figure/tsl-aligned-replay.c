#include "plot/figure/tsl-aligned-replay.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "core/tsl-error.h"
#include "plot/figure/tsl-shown-result.h"
#include "prepare/tsl-prepare.h"

static TslSnapshot *seek(TslReplay *replay, size_t iteration, GCancellable *cancellable,
                         GError **error)
{
    TslSnapshot *snapshot = tsl_replay_seek(replay, iteration);

    if (!snapshot && !g_cancellable_set_error_if_cancelled(cancellable, error))
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("The run could not be started again for the animation."));
    return snapshot;
}

static TslSnapshot *as_in(const TslSnapshot *replayed, GPtrArray *history)
{
    TslResult *result = tsl_result_arrange_as(
        replayed->result, history->pdata[replayed->result->estimate->iteration]);
    TslSnapshot *snapshot = tsl_snapshot_new(replayed->state, result, history);

    snapshot->requested = replayed->requested;
    snapshot->changes = g_array_ref(replayed->changes);
    return snapshot;
}

TslSnapshot *tsl_aligned_replay_seek(TslReplay *replay, size_t iteration, GPtrArray *history,
                                     GCancellable *cancellable, GError **error)
{
    g_autoptr(TslSnapshot) replayed = seek(replay, iteration, cancellable, error);

    return replayed ? as_in(replayed, history) : NULL;
}

TslScene *tsl_aligned_replay_project(const TslProject *project, GCancellable *cancellable,
                                     GError **error)
{
    g_autoptr(TslDataset) copy =
        tsl_prepare(project->result->dataset, &project->request.preparation, cancellable, error);
    g_autoptr(TslReplay) replay =
        copy ? tsl_replay_start(copy, &project->request.settings, cancellable, error) : NULL;
    g_autoptr(TslSnapshot) replayed = replay ? seek(replay, SIZE_MAX, cancellable, error) : NULL;

    if (!replayed)
        return NULL;

    g_autoptr(TslResult) written = tsl_result_flip(project->result, project->choices);
    tsl_history_align(replayed->history, written->dataset, written->estimate);

    g_autoptr(TslSnapshot) last = as_in(replayed, replayed->history);
    TslScene *scene = tsl_scene_new(last);

    memcpy(scene->choices, project->choices, sizeof scene->choices);
    return scene;
}
