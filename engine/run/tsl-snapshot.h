/* One moment of a run. Immutable once it is handed on, and reference-counted; any thread may read
 * it. */
#pragma once

#include "model/tsl-result.h"

typedef enum {
    TSL_RUN_PLAYING,
    TSL_RUN_PAUSED,
    TSL_RUN_FINISHED, /* the result's status says why */
    TSL_RUN_FAILED,   /* there is no solver; other settings may help */
} TslRunState;

/* The parts of an iteration, in their order. Each is updated given the latest of the others. */
typedef enum {
    TSL_PART_NONE, /* the run goes by whole iterations */
    TSL_PART_PARAMETERS,
    TSL_PART_HIDDEN, /* labels or variances */
    TSL_PART_SOURCES,
} TslIterationPart;

/* Settings that were given once this iteration was made. */
typedef struct {
    size_t iteration;
    TslSettings settings;
} TslChange;

/* Iterations in a row that belong to one stage. */
typedef struct {
    TslStage stage;
    size_t first, last;
} TslStageSpan;

typedef struct {
    TslRunState state;
    TslSettings requested; /* the settings that the result answers, as they were given */
    TslResult *result;     /* with TSL_DETAIL_UNCERTAINTY; NULL until the solver has started */
    TslResult *amounts;    /* the same, on the scale that the settings ask to have shown */
    GPtrArray *history;    /* each iteration's TslEstimate up to this one, oldest first */
    TslIterationPart part; /* the one that was updated last */
    size_t last_iteration; /* the furthest that the run has been */
    GArray *stages;        /* of TslStageSpan, as far as that */
    double seconds;        /* that the engine worked to get here, without pauses and pictures */
    GArray *changes;       /* of TslChange, from the start on; NULL where they are not known */
} TslSnapshot;

/* Takes `result`, which may be NULL, and copies `history`, which may be too, up to the result. */
TslSnapshot *tsl_snapshot_new(TslRunState state, TslResult *result, GPtrArray *history);

/* The same moment with another result, which it takes. */
TslSnapshot *tsl_snapshot_with_result(const TslSnapshot *snapshot, TslResult *result);

TslSnapshot *tsl_snapshot_ref(TslSnapshot *snapshot);
void tsl_snapshot_unref(TslSnapshot *snapshot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslSnapshot, tsl_snapshot_unref)

/* An empty array that owns its estimates. */
GPtrArray *tsl_estimates_new(void);
