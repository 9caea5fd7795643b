/* What sets each estimator apart, as far as a plan needs to know. */
#pragma once

#include "kernels/tsl-sweep.h"
#include "settings/tsl-settings.h"

struct TslEstimatorInfo {
    TslDecision decision; /* what it makes of a hidden variable that is in doubt */
    bool ignores_prior;
    bool ignores_domain;
    bool ignores_start;
    bool is_textbook;        /* whatever that setting says */
    bool gives_intervals;    /* which takes a posterior of all the sources together */
    bool needs_fitted_start; /* it is slow to leave a rough one */
};

extern const TslChoice tsl_estimator_table[TSL_N_ESTIMATORS];

static inline const TslEstimatorInfo *tsl_estimator_info(const TslSettings *settings)
{
    return tsl_estimator_table[settings->estimator].estimator;
}
