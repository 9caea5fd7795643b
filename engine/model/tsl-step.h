/* What made each moment of a run. Captions and formulas are taken from this and nothing else. */
#pragma once

#include "data/tsl-grid.h"
#include "kernels/tsl-sweep.h"
#include "settings/tsl-prior.h"

typedef struct TslMethod TslMethod;

typedef enum {
    TSL_STAGE_MAIN,       /* the estimator's own work */
    TSL_STAGE_GUESS,      /* steps toward a first A */
    TSL_STAGE_MIXTURE,    /* a free Gaussian mixture is settling; A means nothing yet */
    TSL_STAGE_DIRECTIONS, /* A is being fitted to that mixture */
    TSL_STAGE_CHOOSING,   /* fits on a sample settle what was left open; A stays */
    TSL_STAGE_TRIAL,      /* one of several starts, as a brief fit on a sample left it */
    TSL_STAGE_SAMPLE,     /* the best start is fitted on a larger sample */
    TSL_STAGE_READY,      /* where the estimator begins */
    TSL_STAGE_SETTLING,   /* the hidden variables spread, while the parameters are held */
    TSL_STAGE_BURN_IN,    /* a sampler's draws are not yet kept */
    TSL_STAGE_INSTRUMENT, /* flaws of the observation are found, before there is an A */
    TSL_N_STAGES,
} TslStage;

typedef struct {
    TslDecision decision;
    bool moves;  /* the criterion's parameters */
    bool learns; /* the rest of the prior: weights, alpha, shapes, filters */
} TslStep;

/* A plain value. */
typedef struct {
    TslStage stage;
    bool is_start;      /* it was made on a sample, and only its A is shown */
    size_t count;       /* of the steps so far in a stage of the start; else of the estimator's */
    const char *detail; /* which choice or start it is: static, for gettext; or NULL */

    const TslMethod *method; /* NULL where no method made a step */
    TslPriorParts prior;
    TslKind kind; /* of the grid in the prior's domain */
    TslStep made;
    TslDecision readout; /* how the sources are read from the hidden variables */
} TslStepRecord;

/* Whether the parameters are those of the plan's prior, so that a model can be applied. */
static inline bool tsl_step_has_prior(const TslStepRecord *step)
{
    return !step->is_start && step->stage != TSL_STAGE_MIXTURE &&
           step->stage != TSL_STAGE_DIRECTIONS;
}
