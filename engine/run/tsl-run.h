/* A solver on a background thread.
 *
 * Call these functions from the thread that made the run; none of them blocks. That thread's main
 * context emits "changed" when a newer snapshot is there. Snapshots that nobody looked at in time
 * are dropped, but their history is complete. Dropping the last reference stops the work. */
#pragma once

#include <glib-object.h>

#include "run/tsl-snapshot.h"

#define TSL_TYPE_RUN (tsl_run_get_type())
G_DECLARE_FINAL_TYPE(TslRun, tsl_run, TSL, RUN, GObject)

/* Signals:
 *   "changed" ()                    tsl_run_get_snapshot() has something newer.
 *   "progressed" (const char *)     how far it has come, while snapshots are far apart.
 *   "refused" (const GError *)      settings were refused; the run goes on with those it had. */

/* Starts paused, and publishes iteration 0. */
TslRun *tsl_run_new(TslDataset *dataset, const TslSettings *settings);

/* Makes the run of `snapshot` again, with its changes of settings, and publishes that moment. */
TslRun *tsl_run_resume(TslSnapshot *snapshot);

/* Borrowed until the next "changed"; never NULL. */
TslSnapshot *tsl_run_get_snapshot(TslRun *run);

void tsl_run_play(TslRun *run);

/* Once the work that was asked for is done and published. */
void tsl_run_pause(TslRun *run);

/* Pauses at once, if need be in the middle of a step. No snapshot comes then, and the next request
 * other than a pace finishes that step first. */
void tsl_run_halt(TslRun *run);

/* Pauses after one more iteration, which may be the one that was halted. */
void tsl_run_step(TslRun *run);

/* Each of these pauses too. Going back forgets nothing, until the settings are changed there. */
void tsl_run_step_part(TslRun *run);
void tsl_run_seek(TslRun *run, size_t iteration);

/* Whether a sampler's results are its present draws instead of its running means. */
void tsl_run_show_draws(TslRun *run, bool shows_draws);

/* Goes back to iteration 0, with the present settings. A run that was not paused plays again. */
void tsl_run_restart(TslRun *run);

/* Goes on from the present state. A finished or failed run plays again; a paused one stays so. */
void tsl_run_configure(TslRun *run, const TslSettings *settings);

/* At most this many iterations a second; 0 for as fast as it goes. */
void tsl_run_set_pace(TslRun *run, double iterations_per_second);
