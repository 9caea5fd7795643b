/* The results of a room, whose sources are the channels through filters. */
#pragma once

#include "solver/tsl-solver.h"

/* As tsl_solver_result(), for a solver whose estimate has a room. */
TslResult *tsl_solver_room_result(TslSolver *solver);

/* As tsl_apply(), for an estimate that has one. */
TslResult *tsl_apply_room(TslEstimate *estimate, const TslResult *fitted, TslDataset *dataset,
                          TslObservation *observation, GCancellable *cancellable, GError **error);
