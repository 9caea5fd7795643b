#include "run/tsl-replay.h"

#include "core/tsl-brake.h"
#include "model/tsl-match.h"
#include "solver/tsl-solver.h"

struct TslReplay {
    TslDataset *dataset;
    GCancellable *cancellable;
    GArray *changes;       /* shared with snapshots, so it is replaced and never altered */
    GPtrArray *history;    /* as far as the solver has been */
    GArray *seconds;       /* likewise: the work up to each iteration, when it was first made */
    bool has_ended;        /* at the last of those */
    size_t n_arrangements; /* how often the history has been arranged anew */

    TslSolver *solver; /* NULL before a start, and after one that failed */
    size_t position;
    size_t n_applied; /* of the changes */
};

static const TslChange *change_at(const TslReplay *replay, size_t index)
{
    return &g_array_index(replay->changes, TslChange, index);
}

/* Keeps the first `n_kept` changes, and adds one at the solver's position. */
static void add_change(TslReplay *replay, size_t n_kept, const TslSettings *settings)
{
    g_autoptr(GArray) earlier = replay->changes;
    const TslChange change = {replay->position, *settings};

    replay->changes = g_array_new(FALSE, FALSE, sizeof change);
    if (n_kept > 0)
        g_array_append_vals(replay->changes, earlier->data, (guint)n_kept);
    g_array_append_val(replay->changes, change);
    replay->n_applied = replay->changes->len;
}

static double seconds_at(const TslReplay *replay, size_t iteration)
{
    return g_array_index(replay->seconds, double, iteration);
}

/* Makes the solver's position the last that is known. */
static void record(TslReplay *replay, double seconds_before, gint64 began)
{
    const double seconds =
        seconds_before + (double)(tsl_working_time(replay->cancellable) - began) / G_USEC_PER_SEC;

    TslEstimate *estimate = tsl_solver_estimate(replay->solver);
    const bool has_ended = tsl_solver_status(replay->solver) != TSL_STATUS_RUNNING;
    const bool is_change = replay->position < replay->history->len;

    /* A run that ends is sorted, and what led to it follows; so it does where a run turns off from
     * an earlier moment, in the order that the solver had there. */
    g_ptr_array_set_size(replay->history, (gint)MIN(replay->position + 1, replay->history->len));
    if (has_ended || (is_change && replay->n_arrangements > 0))
        replay->n_arrangements += tsl_history_align(replay->history, replay->dataset, estimate);
    g_ptr_array_set_size(replay->history, (gint)replay->position);
    g_ptr_array_add(replay->history, estimate);
    g_array_set_size(replay->seconds, (guint)replay->position);
    g_array_append_val(replay->seconds, seconds);
    replay->has_ended = has_ended;
}

static bool repeat_changes(TslReplay *replay, GError **error)
{
    while (replay->n_applied < replay->changes->len &&
           change_at(replay, replay->n_applied)->iteration == replay->position)
        if (!tsl_solver_configure(replay->solver, &change_at(replay, replay->n_applied++)->settings,
                                  error))
            return false;
    return true;
}

static bool begin(TslReplay *replay, GError **error)
{
    /* One result is on screen, one on its way there, and one being read. */
    const TslReadout readout = {TSL_DETAIL_UNCERTAINTY, 3, .n_held = replay->solver ? 1 : 0};

    g_clear_pointer(&replay->solver, tsl_solver_free);
    replay->solver = tsl_solver_new_for(replay->dataset, &change_at(replay, 0)->settings, readout,
                                        replay->cancellable, error);
    replay->position = 0;
    replay->n_applied = 1;

    return replay->solver != NULL;
}

bool tsl_replay_approach(TslReplay *replay, size_t iteration, GError **error)
{
    const gint64 began = tsl_working_time(replay->cancellable);

    if (g_cancellable_set_error_if_cancelled(replay->cancellable, error))
        return false;
    if (!replay->solver || iteration < replay->position) {
        if (!begin(replay, error))
            return false;
    } else if (iteration == replay->position || tsl_replay_ends_at(replay, replay->position)) {
        return false;
    } else {
        tsl_solver_iterate(replay->solver);
        replay->position++;
    }
    if (!repeat_changes(replay, error))
        return false;
    if (replay->position == replay->history->len)
        record(replay, replay->position > 0 ? seconds_at(replay, replay->position - 1) : 0, began);
    return true;
}

static TslReplay *replay_new(TslDataset *dataset, GCancellable *cancellable)
{
    TslReplay *replay = g_new0(TslReplay, 1);

    replay->dataset = tsl_dataset_ref(dataset);
    replay->history = tsl_estimates_new();
    replay->seconds = g_array_new(FALSE, FALSE, sizeof(double));
    g_set_object(&replay->cancellable, cancellable);
    return replay;
}

TslReplay *tsl_replay_start(TslDataset *dataset, const TslSettings *settings,
                            GCancellable *cancellable, GError **error)
{
    g_autoptr(TslReplay) replay = replay_new(dataset, cancellable);

    add_change(replay, 0, settings);
    return tsl_replay_approach(replay, 0, error) ? g_steal_pointer(&replay) : NULL;
}

TslReplay *tsl_replay_new(const TslSnapshot *snapshot, GCancellable *cancellable)
{
    TslReplay *replay = replay_new(snapshot->result->dataset, cancellable);

    if (snapshot->changes)
        replay->changes = g_array_ref(snapshot->changes);
    else
        add_change(replay, 0, &snapshot->requested);
    return replay;
}

void tsl_replay_free(TslReplay *replay)
{
    g_clear_pointer(&replay->solver, tsl_solver_free);
    g_array_unref(replay->changes);
    g_array_unref(replay->seconds);
    g_ptr_array_unref(replay->history);
    g_clear_object(&replay->cancellable);
    tsl_dataset_unref(replay->dataset);
    g_free(replay);
}

TslSnapshot *tsl_replay_seek(TslReplay *replay, size_t iteration)
{
    g_autoptr(GError) error = NULL;

    while (tsl_replay_approach(replay, iteration, &error))
        ;
    if (error)
        return NULL;

    g_autoptr(TslResult) result = tsl_replay_read(replay, TSL_DETAIL_UNCERTAINTY);
    if (g_cancellable_is_cancelled(replay->cancellable))
        return NULL;
    return tsl_replay_snapshot(
        replay, tsl_replay_ends_at(replay, replay->position) ? TSL_RUN_FINISHED : TSL_RUN_PLAYING,
        g_steal_pointer(&result));
}

size_t tsl_replay_position(const TslReplay *replay)
{
    return replay->position;
}

size_t tsl_replay_last(const TslReplay *replay)
{
    return replay->history->len - 1;
}

bool tsl_replay_ends_at(const TslReplay *replay, size_t iteration)
{
    return replay->has_ended && iteration == tsl_replay_last(replay);
}

const TslSettings *tsl_replay_settings(const TslReplay *replay, size_t iteration)
{
    size_t index = replay->changes->len - 1;

    while (change_at(replay, index)->iteration > iteration)
        index--;
    return &change_at(replay, index)->settings;
}

bool tsl_replay_configure(TslReplay *replay, const TslSettings *settings, GError **error)
{
    const gint64 began = tsl_working_time(replay->cancellable);

    if (!tsl_solver_configure(replay->solver, settings, error))
        return false;

    const bool is_anew = tsl_solver_iteration(replay->solver) < replay->position;
    replay->position = tsl_solver_iteration(replay->solver);
    add_change(replay, is_anew ? 0 : replay->n_applied, settings);
    record(replay, replay->position > 0 ? seconds_at(replay, replay->position) : 0, began);
    return true;
}

TslResult *tsl_replay_read(TslReplay *replay, TslDetail detail)
{
    TslResult *result = tsl_solver_result(replay->solver, detail);

    if (replay->n_arrangements > 0) {
        g_autoptr(TslEstimate) own = tsl_solver_estimate(replay->solver);
        g_autofree TslPlacement *arrangement =
            tsl_match_sources(replay->dataset, replay->history->pdata[replay->position], own, NULL);

        tsl_arrange_result(arrangement, result);
    }
    return result;
}

size_t tsl_replay_count_arrangements(const TslReplay *replay)
{
    return replay->n_arrangements;
}

TslSnapshot *tsl_replay_snapshot(const TslReplay *replay, TslRunState state, TslResult *result)
{
    const size_t iteration = result->estimate->iteration;
    TslSnapshot *snapshot = tsl_snapshot_new(state, result, replay->history);

    snapshot->requested = *tsl_replay_settings(replay, iteration);
    snapshot->last_iteration = tsl_replay_last(replay);
    snapshot->seconds = seconds_at(replay, iteration);
    snapshot->changes = g_array_ref(replay->changes);
    return snapshot;
}
