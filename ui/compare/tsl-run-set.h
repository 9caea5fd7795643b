/* Runs on the same data that play, pause and step together. Main thread only. */
#pragma once

#include "compare/tsl-line-up.h"
#include "document/tsl-document.h"

#define TSL_TYPE_RUN_SET (tsl_run_set_get_type())
G_DECLARE_FINAL_TYPE(TslRunSet, tsl_run_set, TSL, RUN_SET, GObject)

/* Signals:
 *   "changed" ()    any run, or their number, has changed. */

/* It has no runs yet. They will take the data, names and marks of `model`, and its order of the
 * sources; a refusal of their settings is signalled on it. */
TslRunSet *tsl_run_set_new(TslDocument *model);

/* Makes the model's result the first run, as it stands. Until the user has chosen other runs, a
 * rival estimator goes beside it. It does nothing where that result is there already, or after
 * tsl_run_set_load(). */
void tsl_run_set_catch_up(TslRunSet *self);

/* Forgets all runs, and starts from the model's result again. */
void tsl_run_set_reset(TslRunSet *self);

/* Gives a run's result to the model. It becomes the first, and the others stay. */
void tsl_run_set_promote(TslRunSet *self, size_t index);
bool tsl_run_set_can_promote(TslRunSet *self, size_t index);

/* Replaces all runs. The new ones play, or wait at iteration 0. */
void tsl_run_set_load(TslRunSet *self, const TslLineUp *line_up, bool is_paused);

/* Adds a run like the last one. */
void tsl_run_set_add(TslRunSet *self);
void tsl_run_set_remove(TslRunSet *self, size_t index);
size_t tsl_run_set_count(TslRunSet *self);

/* Borrowed; NULL while the run is starting. That of a refused run serves to mend its settings. */
TslDocument *tsl_run_set_get_document(TslRunSet *self, size_t index);

/* Starts a run afresh if its settings were edited, so that its scores and time are theirs alone. */
void tsl_run_set_settle(TslRunSet *self, size_t index);

/* Finished once no run can go on. */
TslRunState tsl_run_set_get_state(TslRunSet *self);

/* Plays or pauses; finished runs start again. */
void tsl_run_set_toggle(TslRunSet *self);
void tsl_run_set_step(TslRunSet *self);

/* Takes the runs that are furthest on back by one iteration. */
void tsl_run_set_step_back(TslRunSet *self);

/* Starts all runs afresh, and waits at iteration 0. */
void tsl_run_set_restart(TslRunSet *self);

TslComparison *tsl_run_set_compare(TslRunSet *self, const TslView *view);
