/* A mean-field sweep over sources and labels that are both kept. */
#pragma once

#include "inference/tsl-hidden.h"

typedef struct {
    TslPlanes *planes;
    TslPlanes *means, *spreads; /* of each source */
    TslPlanes *marginals;
    /* What the parameters' own uncertainty adds, under the textbook's q(theta). */
    double precision_bonus[TSL_MAX_JOINT_SOURCES * TSL_MAX_JOINT_SOURCES];
    double class_penalties[TSL_MAX_MARGINALS];
} TslMeanField;

/* Returns newly allocated totals. */
TslMeanFieldTotals *tsl_mean_field_sweep(const TslHidden *hidden, const TslMeanField *state,
                                         TslDecision decision);
