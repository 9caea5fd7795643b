/* The paper's own parameter updates: each conjugate factor given the estimated sources. They stall
 * at low noise, since the sources then explain the data under any mixing matrix. */
#pragma once

#include "methods/tsl-mean-field-sweep.h"

/* Updates the model, and in `state` the terms by which the next sweep averages over q(theta). */
void tsl_textbook_update(const TslHidden *hidden, TslDecision decision,
                         const TslMeanFieldTotals *totals, TslMeanField *state);

/* Only A and the noise, from the sums of (x, f) (x, f)'. They are drawn unless `random` is NULL. */
void tsl_textbook_regress(const TslHidden *hidden, const double *moments, gsl_rng *random);

TslIterationText tsl_textbook_describe(const TslStepRecord *step);
