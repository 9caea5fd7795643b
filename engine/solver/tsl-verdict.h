/* Says in plain words what there is to distrust in a result, and what to do about it. */
#pragma once

#include "solver/tsl-assessment.h"

/* What is known before the first iteration. */
GStrv tsl_early_warnings(const TslResolution *resolved);

/* Fills in the warnings; and from `assessment`, which is NULL while the run goes on, each source's
 * reliability, the verdict and the remedy. It withholds intervals that the data contradict. */
void tsl_judge(const TslResolution *resolved, const TslAssessment *assessment, TslResult *result);
