/* The power spectrum of a plane along its rows, by Welch's method. */
#pragma once

#include "data/tsl-dataset.h"

#define TSL_MAX_POWER_BINS 256

/* Fills in decibels below the peak, and returns how many: bin i lies at (i + 1) / count of half the
 * sample rate. Returns 0 where the rows are too short or flat. Missing values count as the mean. */
size_t tsl_power_measure(TslGrid grid, const float *values, double *levels);
