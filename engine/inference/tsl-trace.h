/* The steps by which a start was found, kept so that a run can show them. */
#pragma once

#include "inference/tsl-method.h"

typedef struct {
    TslModel *model; /* normalised, and without a prior */
    TslStepRecord step;
    double objective;
    const char *objective_name;
} TslFrame;

/* An array of TslFrame that owns their models. */
GArray *tsl_trace_new(void);

/* Appends a copy of the model, unless `trace` is NULL. `progress` may be NULL. */
void tsl_trace_add(GArray *trace, const TslModel *model, TslStepRecord step,
                   const TslProgress *progress);

/* For fits that settle a choice and leave A as it is. `what` is static, for gettext. */
void tsl_trace_add_choice(GArray *trace, const TslModel *model, const char *what);
