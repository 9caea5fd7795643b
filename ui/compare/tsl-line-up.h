/* The settings of runs that are to be compared, and the usual choices of them. */
#pragma once

#include "plot/compare/tsl-comparison.h"

/* A plain value. */
typedef struct {
    size_t n_runs;
    TslSettings runs[TSL_MOST_RUNS];
} TslLineUp;

/* The settings of `snapshot`, with what Auto made of the model, for another estimator that can do
 * the same job. */
TslSettings tsl_line_up_rival(const TslSnapshot *snapshot);

/* Both vary the settings that gave `snapshot`. What Auto made of the number of sources and of the
 * domain is kept, and all begin where that run did, so that they differ in nothing else. */

/* IGM and CGM. */
TslLineUp tsl_line_up_priors(const TslSnapshot *snapshot);

/* JMAP, VB, Gibbs and FastICA; under CGM, where the snapshot's prior does not serve them all. */
TslLineUp tsl_line_up_estimators(const TslSnapshot *snapshot);
