/* The memory that a run needs besides its data set. tests/memory/test-need.c holds these figures to
 * the measured peaks. */
#pragma once

#include "inference/tsl-method.h"

/* Bytes for the samples that starts are made on, and the threads' stacks. */
#define TSL_LEAST_SLACK 24e6

/* How a caller reads a run. */
typedef struct {
    TslDetail detail;
    size_t n_results; /* that it keeps at once */
    size_t n_held;    /* of those, how many it has already */
} TslReadout;

/* `n_dims` is of the whitened channels. Classes that are still left open count as three, and a NULL
 * method as the one that would be chosen then. */
TslMemoryEstimate tsl_memory_estimate(TslGrid grid, size_t n_dims, const TslSettings *settings,
                                      const TslMethod *method, TslDetail detail);

double tsl_memory_peak(TslMemoryEstimate need, TslReadout readout);

/* Whether even a change of alpha makes a second fit beside the first, instead of taking it over. */
bool tsl_begins_anew(const TslPlan *plan);
