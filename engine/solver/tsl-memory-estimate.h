/* The memory that a run needs besides its data set. tests/memory/test-need.c holds these figures to
 * the measured peaks. */
#pragma once

#include "model/tsl-result.h"

/* Bytes for the samples that starts are made on, and the threads' stacks. */
#define TSL_LEAST_SLACK 24e6

/* How a caller reads a run. */
typedef struct {
    TslDetail detail;
    size_t n_results; /* that it keeps at once */
    size_t n_held;    /* of those, how many it has already */
} TslReadout;

/* In bytes. */
typedef struct {
    double fit;     /* held from the first iteration on */
    double begun;   /* the part of that which is held from the start */
    double work;    /* on top of it, while starting or iterating */
    double result;  /* for each that is kept */
    double reading; /* on top of that, while one is being read */
    double slack;   /* for what does not grow with the grid */
} TslMemoryEstimate;

/* `n_dims` is the working space's. Classes that are still left open count as three. */
TslMemoryEstimate tsl_memory_estimate(TslGrid grid, size_t n_dims, const TslSettings *settings,
                                      TslDetail detail);

double tsl_memory_peak(TslMemoryEstimate need, TslReadout readout);

/* Whether even a change of alpha makes a second fit beside the first, instead of taking it over. */
bool tsl_need_begins_anew(const TslSettings *settings);
