/* The state that a solver's two halves share: one iterates, and the other reads results. */
#pragma once

#include "estimators/tsl-fit.h"
#include "model/tsl-arrangement.h"
#include "selection/tsl-resolve.h"
#include "solver/tsl-assessment.h"
#include "solver/tsl-solver.h"

struct TslSolver {
    GCancellable *cancellable;
    TslDataset *dataset;
    TslObservation *observation;
    TslChannels *channels; /* of the observation's corrected values */
    TslReadout readout;
    TslResolution resolved;
    TslFit *fit;
    TslAssessment *assessment; /* of the ended run, once it has been read; else NULL */
    GArray *domain_points;

    size_t n_frames_shown; /* of the resolution's trace */
    size_t iteration;      /* those included */
    TslReport report;

    /* Since the settings last changed. */
    size_t n_iterations;
    size_t best_iteration;
    double best_objective;
    double least_length;
    size_t n_falls; /* iterations in a row that lowered the objective */
};

/* The step of the start that is being shown, or NULL. */
static inline const TslFrame *tsl_solver_frame(const TslSolver *solver)
{
    const GArray *trace = solver->resolved.trace;

    return solver->n_frames_shown < trace->len
               ? &g_array_index(trace, TslFrame, solver->n_frames_shown)
               : NULL;
}

/* Newly allocated: how a run that has ended is shown. NULL before that. */
TslPlacement *tsl_solver_arrangement(const TslSolver *solver);
