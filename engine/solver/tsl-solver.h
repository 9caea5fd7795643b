/* One separation in progress. The caller owns the loop:
 *
 *     while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
 *         tsl_solver_iterate(solver);
 *
 * A solver belongs to one thread at a time, and spreads each sweep over the cores itself. */
#pragma once

#include <gio/gio.h>

#include "solver/tsl-memory-estimate.h"

typedef struct TslSolver TslSolver;

/* Fails when the data cannot be separated with these settings. Once `cancellable` (which may be
 * NULL) is cancelled, every call returns promptly and the solver is fit only to be freed. */
TslSolver *tsl_solver_new(TslDataset *dataset, const TslSettings *settings,
                          GCancellable *cancellable, GError **error);
/* The same for a caller that needs memory for more than one plain result. */
TslSolver *tsl_solver_new_for(TslDataset *dataset, const TslSettings *settings, TslReadout readout,
                              GCancellable *cancellable, GError **error);
void tsl_solver_free(TslSolver *solver);

/* Goes on from the present state with other settings. On failure nothing has changed. */
bool tsl_solver_configure(TslSolver *solver, const TslSettings *settings, GError **error);

/* Makes the next iterations show the steps by which the start was found, from the principal
 * components on. They change nothing in the result. Call it before the first iteration. */
void tsl_solver_replay_start(TslSolver *solver);

void tsl_solver_iterate(TslSolver *solver);
size_t tsl_solver_iteration(const TslSolver *solver);
TslStatus tsl_solver_status(const TslSolver *solver);

/* The parameters now; cheap. Returns a new reference. */
TslEstimate *tsl_solver_estimate(TslSolver *solver);

/* The sources and labels now; costs about one iteration. Returns a new reference. */
TslResult *tsl_solver_result(TslSolver *solver, TslDetail detail);

/* What is known before the first iteration, such as that A is not identifiable; newly allocated. */
GStrv tsl_solver_warnings(TslSolver *solver);

/* How many of the data channels are linearly independent. */
size_t tsl_dataset_rank(const TslDataset *dataset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslSolver, tsl_solver_free)
