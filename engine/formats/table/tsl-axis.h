/* Which of a table's columns say when or where a sample was taken, and the rate that they give. */
#pragma once

#include "data/tsl-dataset.h"

/* Seconds since 1970 passed this in 2001; finer clocks count higher still. */
#define TSL_LEAST_TIMESTAMP 1e9

/* A column, or a row where the channels lie in rows, with all its digits. */
typedef struct {
    const char *name;
    const char *unit;
    bool is_named;        /* by the file */
    bool is_clock;        /* its cells were times or dates, now seconds */
    bool leads;           /* no data come before it, and there are other columns */
    bool has_first_rules; /* see TslRules */
    const double *values;
    size_t length;
} TslSeries;

bool tsl_series_is_axis(const TslSeries *series);

/* Adds a day to the times of day after each midnight. */
void tsl_pass_midnights(double *seconds, size_t length);

/* Samples a second, for an axis of evenly spaced times; otherwise 0. */
double tsl_series_rate(const TslSeries *series);
