/* Work on a worker thread, for an object on the main thread. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct {
    /* On the worker. It leaves what it makes in `data`. */
    bool (*work)(gpointer data, GCancellable *cancellable, GError **error);
    /* On the main thread, unless the job was cancelled. `error` is NULL where it went well. */
    void (*done)(gpointer owner, gpointer data, const GError *error);
    GDestroyNotify free_data; /* either thread may call it */
} TslJob;

/* Takes `data`. `job` must be static, and `cancellable` may be NULL. The job is also cancelled when
 * `owner`, a GObject, is disposed of. */
void tsl_job_start(const TslJob *job, gpointer data, GCancellable *cancellable, gpointer owner);

/* Cancels and drops the one that is there, if any. */
void tsl_cancel(GCancellable **cancellable);
