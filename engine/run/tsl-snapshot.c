#include "run/tsl-snapshot.h"

#include "core/tsl-parallel.h"
#include "rebuild/tsl-amounts.h"

static void unref_estimate(gpointer estimate)
{
    tsl_estimate_unref(estimate);
}

GPtrArray *tsl_estimates_new(void)
{
    return g_ptr_array_new_with_free_func(unref_estimate);
}

static GArray *list_stages(const GPtrArray *history)
{
    GArray *stages = g_array_new(FALSE, FALSE, sizeof(TslStageSpan));

    for (size_t i = 0; history && i < history->len; i++) {
        const TslEstimate *estimate = history->pdata[i];
        const TslStageSpan span = {estimate->step.stage, estimate->iteration, estimate->iteration};

        if (i > 0 && g_array_index(stages, TslStageSpan, stages->len - 1).stage == span.stage)
            g_array_index(stages, TslStageSpan, stages->len - 1).last = span.last;
        else
            g_array_append_val(stages, span);
    }
    return stages;
}

TslSnapshot *tsl_snapshot_new(TslRunState state, TslResult *result, GPtrArray *history)
{
    TslSnapshot *snapshot = g_atomic_rc_box_new(TslSnapshot);
    const size_t iteration = result ? result->estimate->iteration : 0;

    *snapshot = (TslSnapshot){.state = state,
                              .result = result,
                              .amounts = result ? tsl_result_in_amounts(result) : NULL,
                              .history = tsl_estimates_new(),
                              .last_iteration = iteration,
                              .stages = list_stages(history)};
    for (size_t i = 0; history && i < history->len && i <= iteration; i++)
        g_ptr_array_add(snapshot->history, tsl_estimate_ref(history->pdata[i]));
    return snapshot;
}

TslSnapshot *tsl_snapshot_with_result(const TslSnapshot *snapshot, TslResult *result)
{
    TslSnapshot *other = tsl_snapshot_new(snapshot->state, result, snapshot->history);
    GPtrArray *history = other->history;
    TslResult *amounts = other->amounts;

    g_array_unref(other->stages);
    *other = *snapshot;
    g_array_ref(other->stages);
    other->result = result;
    other->amounts = amounts;
    other->history = history;
    if (other->changes)
        g_array_ref(other->changes);
    return other;
}

TslSnapshot *tsl_snapshot_ref(TslSnapshot *snapshot)
{
    return g_atomic_rc_box_acquire(snapshot);
}

/* Values, above which handing their pages back takes longer than a frame. */
#define LARGE_RESULT ((size_t)1 << 22)

static gpointer release_apart(gpointer result)
{
    tsl_thread_give_way(TSL_THREAD_DRAWS);
    tsl_result_unref(result);
    return NULL;
}

static void release(TslResult *result)
{
    if (g_main_context_is_owner(NULL) &&
        tsl_grid_sites(result->dataset->grid) * result->estimate->n_sources > LARGE_RESULT)
        g_thread_unref(g_thread_new("teasel-release", release_apart, result));
    else
        tsl_result_unref(result);
}

static void snapshot_clear(gpointer data)
{
    TslSnapshot *snapshot = data;

    if (snapshot->amounts == snapshot->result)
        g_clear_pointer(&snapshot->amounts, tsl_result_unref);
    g_clear_pointer(&snapshot->amounts, release);
    g_clear_pointer(&snapshot->result, release);
    g_clear_pointer(&snapshot->changes, g_array_unref);
    g_array_unref(snapshot->stages);
    g_ptr_array_unref(snapshot->history);
}

void tsl_snapshot_unref(TslSnapshot *snapshot)
{
    g_atomic_rc_box_release_full(snapshot, snapshot_clear);
}
