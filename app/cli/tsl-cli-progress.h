/* A progress bar on standard error, where that is a terminal. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct {
    bool is_wanted;
    bool is_drawn;
    GCancellable *cancellable; /* borrowed; its meter tells of long iterations */
    size_t n_filled;
    gint64 next_time; /* of the monotonic clock */
} TslProgressBar;

/* `progress` must stay where it is until it is cleared. */
void tsl_progress_bar_start(TslProgressBar *progress, GCancellable *cancellable);

/* Cheap enough to call at every iteration. */
void tsl_progress_bar_update(TslProgressBar *progress, size_t iteration, size_t limit);

/* Wipes the bar off its line. */
void tsl_progress_bar_clear(TslProgressBar *progress);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslProgressBar, tsl_progress_bar_clear)
