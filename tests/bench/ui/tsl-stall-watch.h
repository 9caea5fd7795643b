/* Times each turn of the main loop: from when it wakes until it next waits for events. */
#pragma once

#include <glib.h>

typedef struct {
    size_t n_turns;
    double percentile_99, longest; /* in seconds */
    double most_work; /* of the processor in one turn, without waits for it or for the display */
    size_t n_long;    /* turns of more than a frame, 16 ms */
} TslStalls;

/* Runs the default main context until `is_done`, which it asks after each turn. */
TslStalls tsl_watch_stalls(gboolean (*is_done)(gpointer data), gpointer data);

/* The percentile is lost. */
TslStalls tsl_stalls_join(TslStalls a, TslStalls b);
