/* The background side of a TslRun. The two threads share only what is under the lock. */
#pragma once

#include <gio/gio.h>

#include "run/tsl-run.h"

typedef enum {
    TSL_COMMAND_PLAY,
    TSL_COMMAND_PAUSE,
    TSL_COMMAND_STEP,
    TSL_COMMAND_STEP_PART,
    TSL_COMMAND_SEEK,
    TSL_COMMAND_SHOW_DRAWS,
    TSL_COMMAND_RESTART,
    TSL_COMMAND_CONFIGURE,
    TSL_COMMAND_SET_PACE,
    TSL_COMMAND_QUIT,
} TslCommandKind;

typedef struct {
    TslCommandKind kind;
    TslSettings settings;
    double pace;
    size_t iteration;
    bool shows_draws;
} TslCommand;

/* Reference-counted. */
typedef struct {
    GAsyncQueue *commands; /* of TslCommand */
    GCancellable *cancellable;
    GSource *wake_up; /* made ready when there is news */

    GMutex lock;
    TslSnapshot *snapshot; /* the latest that was not yet taken */
    GError *refusal;       /* likewise */
    char *progress;        /* likewise, and later than the snapshot */
} TslMailbox;

/* Starts a thread that works until it is told to quit. Returns a reference to its mailbox.
 * `resumed` may be NULL. */
TslMailbox *tsl_worker_start(TslDataset *dataset, const TslSettings *settings, TslSnapshot *resumed,
                             GSource *wake_up);
void tsl_mailbox_unref(TslMailbox *mailbox);
