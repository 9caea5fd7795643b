/* One separation in progress. The caller owns the loop:
 *
 *     while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
 *         tsl_solver_iterate(solver);
 *
 * A solver belongs to one thread at a time, and spreads each sweep over the cores itself. */
#pragma once

#include <gio/gio.h>

#include "selection/tsl-memory-estimate.h"

typedef struct TslSolver TslSolver;

/* Fails when the data cannot be separated with these settings. Once `cancellable` (which may be
 * NULL) is cancelled, every call returns promptly and the solver is fit only to be freed. */
TslSolver *tsl_solver_new(TslDataset *dataset, const TslSettings *settings,
                          GCancellable *cancellable, GError **error);
/* The same for a caller that needs memory for more than one plain result. */
TslSolver *tsl_solver_new_for(TslDataset *dataset, const TslSettings *settings, TslReadout readout,
                              GCancellable *cancellable, GError **error);
void tsl_solver_free(TslSolver *solver);

/* Goes on from the present state with other settings, or begins again where they call for that or
 * the first start is still being shown. On failure nothing has changed. */
bool tsl_solver_configure(TslSolver *solver, const TslSettings *settings, GError **error);

/* The first iterations show the steps by which the start was found, at no cost. This passes over
 * those that are left. */
void tsl_solver_skip_start(TslSolver *solver);

void tsl_solver_iterate(TslSolver *solver);

/* With the steps of the start, and without. */
size_t tsl_solver_iteration(const TslSolver *solver);
size_t tsl_solver_count_iterations(const TslSolver *solver);

TslStatus tsl_solver_status(const TslSolver *solver);

/* Once a run has ended, these two sort and sign its sources and order their classes. Until then
 * all that holds still. */

/* The parameters now; cheap. Returns a new reference. */
TslEstimate *tsl_solver_estimate(TslSolver *solver);

/* The sources and labels now; costs about one iteration. Returns a new reference, which holds
 * nothing of worth once the solver has been cancelled. */
TslResult *tsl_solver_result(TslSolver *solver, TslDetail detail);

/* What is known before the first iteration, such as that A is not identifiable; newly allocated. */
GStrv tsl_solver_warnings(TslSolver *solver);

/* How many of the data channels are linearly independent. */
size_t tsl_dataset_rank(const TslDataset *dataset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslSolver, tsl_solver_free)
