/* Sends sound to the desktop's sound server. */
#pragma once

#include <gio/gio.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    const float *values; /* on any scale; NaN is silence */
    size_t length;
    double rate;
    atomic_size_t n_heard; /* kept up to date while it plays */
} TslClip;

/* Plays at a moderate, fixed loudness. It blocks until the end, or until just after it is
 * cancelled, so call it off the main thread. */
bool tsl_speaker_play(TslClip *clip, GCancellable *cancellable, GError **error);
