/* What the benchmarks share: a stopwatch, and the form of a line. */
#pragma once

#include <glib.h>

typedef void (*TslBenchFunc)(void *data);

/* Since a g_get_monotonic_time(). */
double tsl_seconds_since(gint64 began);

/* The shortest of several calls, in seconds. Slow work is called only once. */
double tsl_bench_time(TslBenchFunc work, void *data);

/* Prints the time, and the rate for `n_values` values unless that is 0. */
void tsl_bench_report(const char *name, const char *input, double seconds, size_t n_values);
