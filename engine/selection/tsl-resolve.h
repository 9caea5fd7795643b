/* Resolves a request into a plan: the one place where the number of sources, the prior, K, the
 * start and the method are chosen. */
#pragma once

#include "selection/tsl-memory-estimate.h"
#include "selection/tsl-prior-selection.h"

/* A plan, and what was made on the way to it. */
typedef struct {
    TslSettings requested;
    TslPlan *plan;
    TslWhitening *whitening;
    TslPlanes *values; /* x at every site; the caller may take or drop it */
    TslModel *model;   /* where the estimator begins */
    bool is_anew;      /* it owes nothing to an earlier run */
    GArray *trace;     /* of TslFrame */
    GArray *trials;    /* of TslTrial */

    bool is_cube;      /* by the look of the data; known only where non-negativity was left open */
    size_t n_counted;  /* the sources that the data hold, where they were counted; else 0 */
    TslPlanes *sample; /* of x */
    TslReplicas replicas;
    TslCandidateSet refuted; /* those that won before, and whose results were contradicted */
} TslResolution;

typedef struct {
    const TslChannels *channels;
    TslReadout readout;
    GCancellable *cancellable;

    /* Of a run that is under way; or zeros. */
    const TslResolution *earlier;
    const TslModel *present; /* NULL where the run is to begin again */
    TslMemoryEstimate need;
    TslCandidateSet refuted;
} TslResolver;

/* Fails when the request cannot be met, or memory is short. Clear `resolution` in either case. */
bool tsl_resolve(const TslResolver *resolver, const TslSettings *request, TslResolution *resolution,
                 GError **error);
void tsl_resolution_clear(TslResolution *resolution);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslResolution, tsl_resolution_clear)

/* The most that the changes in `request` call for, by the rows of the settings. A setting that goes
 * from Auto to what Auto chose calls for nothing. `going_on` receives the plan's settings, with the
 * new values that it can go on with. */
TslChangeEffect tsl_effect_of_change(const TslResolution *resolution, const TslSettings *request,
                                     TslSettings *going_on);
