#include "document/tsl-open.h"

#include <glib/gi18n-lib.h>

/* The second half of opening: a run that has yet to publish its first result. */
typedef struct {
    GTask *task;
    TslInputs *inputs;
    TslRun *run;
    GSource *cancellation;
    TslMeterFunc tell;
    gpointer user_data;
} Opening;

/* Call it once the task has returned. */
static void opening_free(Opening *opening)
{
    if (opening->run) {
        g_signal_handlers_disconnect_by_data(opening->run, opening);
        g_object_unref(opening->run);
        g_source_destroy(opening->cancellation);
        g_source_unref(opening->cancellation);
    }
    tsl_inputs_unref(opening->inputs);
    g_object_unref(opening->task);
    g_free(opening);
}

static void succeed(Opening *opening)
{
    g_task_return_pointer(opening->task, tsl_document_new(opening->inputs, opening->run),
                          g_object_unref);
    opening_free(opening);
}

static void on_run_changed(TslRun *run, Opening *opening)
{
    if (tsl_run_get_snapshot(run)->result)
        succeed(opening);
}

static void on_run_progressed(TslRun *run G_GNUC_UNUSED, const char *text, Opening *opening)
{
    if (!g_cancellable_is_cancelled(g_task_get_cancellable(opening->task)))
        opening->tell(text, opening->user_data);
}

static void on_run_refused(TslRun *run G_GNUC_UNUSED, const GError *error, Opening *opening)
{
    g_task_return_new_error(opening->task, error->domain, error->code,
                            _("Cannot separate “%s”. %s"), opening->inputs->whole->name,
                            error->message);
    opening_free(opening);
}

static gboolean on_cancelled(GCancellable *cancellable G_GNUC_UNUSED, gpointer data)
{
    Opening *opening = data;

    g_task_return_error_if_cancelled(opening->task);
    opening_free(opening);
    return G_SOURCE_REMOVE;
}

static void on_loaded(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    Opening *opening = data;
    GError *error = NULL;

    if (!g_task_propagate_boolean(G_TASK(result), &error)) {
        g_task_return_error(opening->task, error);
        opening_free(opening);
        return;
    }
    if (opening->inputs->project->result) {
        succeed(opening);
        return;
    }
    opening->run = tsl_run_new(opening->inputs->copy, &opening->inputs->project->request.settings);
    g_signal_connect(opening->run, "changed", G_CALLBACK(on_run_changed), opening);
    g_signal_connect(opening->run, "progressed", G_CALLBACK(on_run_progressed), opening);
    g_signal_connect(opening->run, "refused", G_CALLBACK(on_run_refused), opening);

    opening->cancellation = g_cancellable_source_new(g_task_get_cancellable(opening->task));
    g_source_set_callback(opening->cancellation, G_SOURCE_FUNC(on_cancelled), opening, NULL);
    g_source_attach(opening->cancellation, NULL);
}

static void load(GTask *task, gpointer source G_GNUC_UNUSED, gpointer inputs,
                 GCancellable *cancellable)
{
    GError *error = NULL;

    if (tsl_inputs_load(inputs, cancellable, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

void tsl_open(TslInputs *inputs, GCancellable *cancellable, TslMeterFunc tell,
              GAsyncReadyCallback callback, gpointer user_data)
{
    Opening *opening = g_new0(Opening, 1);
    g_autoptr(GTask) loading = g_task_new(NULL, cancellable, on_loaded, opening);

    opening->task = g_task_new(NULL, cancellable, callback, user_data);
    opening->inputs = tsl_inputs_ref(inputs);
    opening->tell = tell;
    opening->user_data = user_data;
    g_task_set_task_data(loading, inputs, NULL);
    g_task_run_in_thread(loading, load);
}

TslDocument *tsl_open_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}
