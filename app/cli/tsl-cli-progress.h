/* A progress bar on standard error, where that is a terminal. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool is_wanted;
    bool is_drawn;
    gint64 next_time; /* of the monotonic clock */
} TslProgressBar;

TslProgressBar tsl_progress_bar_start(void);

/* Cheap enough to call at every iteration. */
void tsl_progress_bar_update(TslProgressBar *progress, size_t iteration, size_t limit);

/* Wipes the bar off its line. */
void tsl_progress_bar_clear(TslProgressBar *progress);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslProgressBar, tsl_progress_bar_clear)
