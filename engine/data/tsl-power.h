/* The power spectrum of a plane along its rows, by Welch's method. */
#pragma once

#include "data/tsl-grid.h"

#define TSL_MAX_POWER_BINS 1024

/* Bin i lies at (i + 1) / count of half the sample rate. The powers sum to the variance. */
typedef struct {
    size_t count; /* 0 where the rows are too short */
    double powers[TSL_MAX_POWER_BINS];
} TslPowerSpectrum;

/* Adds to `spectrum`, which begins as zeros. The bins are about half a hertz wide where `rate` is
 * known and the rows allow it. Missing values count as the mean. */
void tsl_power_add(TslPowerSpectrum *spectrum, TslGrid grid, double rate, const float *values);
