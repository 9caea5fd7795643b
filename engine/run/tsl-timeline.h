/* The moment of a run that is being looked at. It moves by iterations or by their parts, back and
 * forth, and the solver follows only when it has to. One thread at a time. */
#pragma once

#include <gio/gio.h>

#include "run/tsl-snapshot.h"

typedef struct TslTimeline TslTimeline;

/* At iteration 0. Fails as tsl_solver_new() does. */
TslTimeline *tsl_timeline_new(TslDataset *dataset, const TslSettings *settings,
                              GCancellable *cancellable, GError **error);
/* The run that `snapshot` is from, made again, at that moment. */
TslTimeline *tsl_timeline_resume(const TslSnapshot *snapshot, GCancellable *cancellable,
                                 GError **error);
void tsl_timeline_free(TslTimeline *timeline);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslTimeline, tsl_timeline_free)

/* These only name the moment, and tsl_timeline_catch_up() does the work. A seek stops at the
 * furthest that the run has been, and a step at its end. */
void tsl_timeline_seek(TslTimeline *timeline, size_t iteration);
void tsl_timeline_step(TslTimeline *timeline);
void tsl_timeline_show_draws(TslTimeline *timeline, bool shows_draws);

/* One piece of the work that the moment needs. False when none is left, and on failure, after which
 * the timeline is fit only to be freed. */
bool tsl_timeline_catch_up(TslTimeline *timeline, GError **error);

/* The rest need a timeline that has caught up. */

void tsl_timeline_step_part(TslTimeline *timeline);
bool tsl_timeline_is_at_end(const TslTimeline *timeline);

/* As requested at this moment. */
const TslSettings *tsl_timeline_settings(const TslTimeline *timeline);

/* Goes on from this moment with other settings, and forgets the later ones, unless it fails. */
bool tsl_timeline_configure(TslTimeline *timeline, const TslSettings *settings, GError **error);

TslSnapshot *tsl_timeline_snapshot(TslTimeline *timeline, TslRunState state);
