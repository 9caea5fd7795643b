/* Times each turn of the main loop: from when it wakes until it next waits for events. */
#pragma once

#include <glib.h>

typedef struct {
    size_t n_turns;
    double percentile_99, longest; /* in seconds */
    double most_work; /* of the processor in one turn, without waits for it or for the display */
} TslStalls;

/* Runs the default main context until `is_done`, which it asks after each turn. */
TslStalls tsl_watch_stalls(gboolean (*is_done)(gpointer data), gpointer data);
