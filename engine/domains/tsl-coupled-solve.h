/* The Gaussian posterior of sources whose prior is exp(-sum of weight (f_r - f_s)^2 / 2) over the
 * edges of the grid. */
#pragma once

#include "model/tsl-model.h"
#include "model/tsl-result.h"

typedef struct {
    const TslModel *model;
    const TslPlanes *observed;
    /* A plane for each source: the weight of the edge that leaves each site, or 0 without one. */
    const TslPlanes *rightward, *downward;
    GCancellable *cancellable;
} TslCoupledProblem;

/* Allocates and fills each source's values, by conjugate gradients. */
void tsl_coupled_solve(const TslCoupledProblem *problem, TslSource *sources);

/* Allocates and fills each source's deviations, by Gaussian belief propagation on it alone. */
void tsl_coupled_deviations(const TslCoupledProblem *problem, TslSource *sources);
