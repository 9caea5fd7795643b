/* Mixtures of sources that follow none of the priors. */
#pragma once

#include "tsl-problems.h"

typedef void TslMakeSource(TslGrid grid, gsl_rng *random, float *values);

/* Shaded discs of all sizes that hide one another, as the things in a photograph do. */
TslMakeSource tsl_test_paint_leaves;

/* The same with four times as many pixels along each side as their detail needs. */
TslMakeSource tsl_test_paint_broad_leaves;

TslDataset *tsl_test_make(TslProblem problem, TslMakeSource *make);
