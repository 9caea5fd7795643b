#include "document/tsl-job.h"

typedef struct {
    const TslJob *job;
    gpointer data;
    GCancellable *cancellable;
    GObject *owner; /* weak; only for the main thread */
} Call;

static void call_free(gpointer data)
{
    Call *call = data;

    call->job->free_data(call->data);
    g_object_unref(call->cancellable);
    g_free(call);
}

static void on_owner_gone(gpointer data, GObject *owner G_GNUC_UNUSED)
{
    Call *call = data;

    call->owner = NULL;
    g_cancellable_cancel(call->cancellable);
}

static void work(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                 GCancellable *cancellable)
{
    const Call *call = data;
    GError *error = NULL;

    if (call->job->work(call->data, cancellable, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_done(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    Call *call = data;
    g_autoptr(GError) error = NULL;

    g_task_propagate_boolean(G_TASK(result), &error);
    if (!call->owner)
        return;
    g_object_weak_unref(call->owner, on_owner_gone, call);
    if (!g_cancellable_is_cancelled(call->cancellable))
        call->job->done(call->owner, call->data, error);
}

void tsl_job_start(const TslJob *job, gpointer data, GCancellable *cancellable, gpointer owner)
{
    Call *call = g_new(Call, 1);

    *call = (Call){job, data, cancellable ? g_object_ref(cancellable) : g_cancellable_new(), owner};
    g_object_weak_ref(owner, on_owner_gone, call);

    /* The owner is not the task's source object, whose last reference a worker might drop. */
    g_autoptr(GTask) task = g_task_new(NULL, call->cancellable, on_done, call);
    g_task_set_task_data(task, call, call_free);
    g_task_run_in_thread(task, work);
}

void tsl_cancel(GCancellable **cancellable)
{
    g_cancellable_cancel(*cancellable);
    g_clear_object(cancellable);
}
