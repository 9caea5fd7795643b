/* An estimate together with the sources and labels at every site. Immutable and
 * reference-counted; any thread may read it. */
#pragma once

#include "data/tsl-dataset.h"
#include "model/tsl-estimate.h"
#include "model/tsl-settings.h"

typedef enum {
    TSL_STATUS_RUNNING,
    TSL_STATUS_CONVERGED, /* for a sampler: it has made all its draws */
    TSL_STATUS_STALLED,   /* the objective stopped rising while the parameters still move */
    TSL_STATUS_LIMIT,     /* the iteration limit came first */
} TslStatus;

/* What a result holds, and how it is arranged. */
typedef enum {
    TSL_DETAIL_NONE = 0,
    TSL_DETAIL_PROBABILITIES = 1 << 0,
    /* Sort and sign the sources afresh, instead of holding them as they were earlier in the run. */
    TSL_DETAIL_SORTED = 1 << 1,
} TslDetail;

/* Each plane holds one value for each site of the data set's grid. */
typedef struct {
    float *values;   /* NaN where a channel is missing and no label tells more */
    uint8_t *labels; /* from 0; NULL where the estimate has no classes */
    /* Classes x sites, with 255 for certainty; NULL without labels or TSL_DETAIL_PROBABILITIES. */
    uint8_t *probabilities;
    /* The true source that this one matches, its sign, and the scores against it. Without a truth
     * of as many sources, `truth_sign` is 0 and the scores are NaN. */
    size_t truth_index;
    int truth_sign;
    double sdr; /* dB */
    double label_error;
} TslSource;

typedef struct {
    TslDataset *dataset;
    TslSettings settings; /* as resolved: no TSL_AUTO is left */
    TslEstimate *estimate;
    TslStatus status;
    size_t rank;        /* of the data channels */
    TslSource *sources; /* `estimate->n_sources` of them */
    GStrv warnings;     /* translated sentences; never NULL */
} TslResult;

/* Takes the estimate and the sources; the solver fills in the rest. */
TslResult *tsl_result_new(TslDataset *dataset, TslEstimate *estimate, TslSource *sources);
TslResult *tsl_result_ref(TslResult *result);
void tsl_result_unref(TslResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslResult, tsl_result_unref)
