/* The state that a solver's two halves share: one iterates, and the other reads results. */
#pragma once

#include "estimators/tsl-fit.h"
#include "selection/tsl-plan.h"
#include "solver/tsl-solver.h"

struct TslSolver {
    GCancellable *cancellable;
    TslChannels *channels;
    TslSettings requested;
    TslReadout readout;
    TslPlan plan;
    TslFit *fit;
    GArray *domain_points;

    GPtrArray *path; /* the start's steps */
    bool replays_path;
    size_t iteration; /* the replayed steps included */

    /* Since the settings last changed. */
    TslReport report;
    size_t n_iterations;
    size_t best_iteration;
    double best_objective;
    double least_step;
    size_t n_falls; /* iterations in a row that lowered the objective */
};

/* The step of the start that is being shown, or NULL. */
static inline const TslModel *tsl_solver_replayed_model(const TslSolver *solver)
{
    return solver->replays_path && solver->iteration + 1 < solver->path->len
               ? solver->path->pdata[solver->iteration]
               : NULL;
}
