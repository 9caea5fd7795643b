/* Filters that shift nothing in time: each runs forwards, then backwards. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* In cycles a sample, below one half. 0 leaves a filter out. */
typedef struct {
    double high_pass;   /* second-order Butterworth each way; the amplitude is halved here */
    double notch;       /* a thirtieth of its frequency wide */
    bool has_harmonics; /* notches as wide at the first few multiples too */
} TslFilter;

/* Filters `values` into `filtered`, which may be the same. Missing values stay missing, and the
 * filter sees a straight line across them. Fails when cancelled or short of memory. */
bool tsl_filter_run(TslFilter filter, const float *values, size_t length, float *filtered,
                    GCancellable *cancellable, GError **error);
