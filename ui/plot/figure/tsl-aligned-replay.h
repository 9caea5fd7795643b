/* A replay gives sources as the solver has them. These give them as the user has seen them since:
 * sorted, or flipped. Any thread may call them. */
#pragma once

#include "plot/scene/tsl-scene.h"
#include "run/tsl-replay.h"

/* A new snapshot of an iteration, in the order and signs that it has in `history`. `cancellable` is
 * the replay's. */
TslSnapshot *tsl_aligned_replay_seek(TslReplay *replay, size_t iteration, GPtrArray *history,
                                     GCancellable *cancellable, GError **error);

/* Runs a project again, for a scene that can be animated. Its result must cover the whole input. */
TslScene *tsl_aligned_replay_project(const TslProject *project, GCancellable *cancellable,
                                     GError **error);
