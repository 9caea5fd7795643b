/* The paper's own parameter updates: each conjugate factor given the estimated sources. They stall
 * at low noise, since the sources then explain the data under any mixing matrix. */
#pragma once

#include "methods/tsl-mean-field-sweep.h"

/* Updates the model, and in `state` the terms by which the next sweep averages over q(theta). */
void tsl_textbook_update(const TslHidden *hidden, TslDecision decision,
                         const TslMeanFieldTotals *totals, TslMeanField *state);

TslIterationText tsl_textbook_describe(const TslStepRecord *step);
