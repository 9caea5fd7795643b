/* A solver on a background thread.
 *
 * Call these functions from the thread that made the run; none of them blocks. That thread's main
 * context emits "changed" when a newer snapshot is there. Snapshots that nobody looked at in time
 * are dropped, but their history is complete. Dropping the last reference stops the work. */
#pragma once

#include <glib-object.h>

#include "model/tsl-result.h"

typedef enum {
    TSL_RUN_PLAYING,
    TSL_RUN_PAUSED,
    TSL_RUN_FINISHED, /* the result's status says why */
    TSL_RUN_FAILED,   /* there is no solver; other settings may help */
} TslRunState;

/* Immutable and reference-counted; any thread may read it. */
typedef struct {
    TslRunState state;
    TslSettings requested; /* the settings that the result answers, as they were given */
    TslResult *result;     /* with TSL_DETAIL_UNCERTAINTY; NULL until the solver has started */
    GPtrArray *history;    /* each iteration's TslEstimate since the last start, oldest first */
} TslSnapshot;

TslSnapshot *tsl_snapshot_ref(TslSnapshot *snapshot);
void tsl_snapshot_unref(TslSnapshot *snapshot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslSnapshot, tsl_snapshot_unref)

#define TSL_TYPE_RUN (tsl_run_get_type())
G_DECLARE_FINAL_TYPE(TslRun, tsl_run, TSL, RUN, GObject)

/* Signals:
 *   "changed" ()                    tsl_run_get_snapshot() has something newer.
 *   "refused" (const GError *)      settings were refused; the run goes on with those it had. */

/* Starts paused, and publishes iteration 0. */
TslRun *tsl_run_new(TslDataset *dataset, const TslSettings *settings);

/* Borrowed until the next "changed"; never NULL. */
TslSnapshot *tsl_run_get_snapshot(TslRun *run);

void tsl_run_play(TslRun *run);
void tsl_run_pause(TslRun *run);

/* Pauses after one more iteration. */
void tsl_run_step(TslRun *run);

/* Goes back to iteration 0. A run that was not paused plays again. */
void tsl_run_restart(TslRun *run);

/* Goes on from the present state. A finished or failed run plays again; a paused one stays so. */
void tsl_run_configure(TslRun *run, const TslSettings *settings);

/* At most this many iterations a second; 0 for as fast as it goes. */
void tsl_run_set_pace(TslRun *run, double iterations_per_second);
