/* A solver that can go to any iteration of its run. A run follows from its seed and its changes of
 * settings, so going back means starting again and repeating those; nothing large is stored.
 *
 * A replay belongs to one thread at a time. Once its cancellable, which may be NULL, is cancelled,
 * every call returns promptly. */
#pragma once

#include <gio/gio.h>

#include "run/tsl-snapshot.h"

typedef struct TslReplay TslReplay;

/* A new run, at iteration 0. Fails as tsl_solver_new() does. */
TslReplay *tsl_replay_start(TslDataset *dataset, const TslSettings *settings,
                            GCancellable *cancellable, GError **error);

/* The run that `snapshot` is from. Where its changes are not known, as for a saved result, it is
 * a run with the requested settings throughout. */
TslReplay *tsl_replay_new(const TslSnapshot *snapshot, GCancellable *cancellable);

void tsl_replay_free(TslReplay *replay);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslReplay, tsl_replay_free)

/* A new snapshot of that iteration, or of the last if the run ends before it. Ascending iterations
 * are cheap. NULL once cancelled, or if the solver cannot start again. */
TslSnapshot *tsl_replay_seek(TslReplay *replay, size_t iteration);

/* The rest is for a caller that owns the loop. */

/* One piece of the work toward `iteration`: a new start or an iteration. False where there is
 * nothing to do, because the solver is there or the run has ended, and where the start fails. */
bool tsl_replay_approach(TslReplay *replay, size_t iteration, GError **error);

/* Where the solver stands, and the furthest that it has been. */
size_t tsl_replay_position(const TslReplay *replay);
size_t tsl_replay_last(const TslReplay *replay);

/* Whether the run ends at this iteration. */
bool tsl_replay_ends_at(const TslReplay *replay, size_t iteration);

/* As they were requested at that iteration. */
const TslSettings *tsl_replay_settings(const TslReplay *replay, size_t iteration);

/* Goes on from the solver's position with other settings, and forgets what came after. Where
 * tsl_solver_configure() begins again, so does this. On failure nothing has changed. */
bool tsl_replay_configure(TslReplay *replay, const TslSettings *settings, GError **error);

/* At the solver's position. */
TslResult *tsl_replay_read(TslReplay *replay, TslDetail detail);

/* It grows when results that were read earlier no longer have the order and signs of the run. */
size_t tsl_replay_count_arrangements(const TslReplay *replay);

/* Of a result of this run, which it takes. */
TslSnapshot *tsl_replay_snapshot(const TslReplay *replay, TslRunState state, TslResult *result);
