#include "tsl-open.h"

#include <glib/gi18n-lib.h>

#include "formats/tsl-read.h"

/* The second half of opening: a run that has yet to publish its first result. */
typedef struct {
    GTask *task;
    TslSettings settings;
    TslDataset *dataset;
    TslRun *run;
    GSource *cancellation;
} Opening;

/* Call it once the task has returned. */
static void opening_free(Opening *opening)
{
    if (opening->run) {
        g_signal_handlers_disconnect_by_data(opening->run, opening);
        g_object_unref(opening->run);
        g_source_destroy(opening->cancellation);
        g_source_unref(opening->cancellation);
        tsl_dataset_unref(opening->dataset);
    }
    g_object_unref(opening->task);
    g_free(opening);
}

static void on_run_changed(TslRun *run, Opening *opening)
{
    if (!tsl_run_get_snapshot(run)->result)
        return;
    g_task_return_pointer(opening->task, tsl_document_new(run, &opening->settings), g_object_unref);
    opening_free(opening);
}

static void on_run_refused(TslRun *run G_GNUC_UNUSED, const GError *error, Opening *opening)
{
    g_task_return_new_error(opening->task, error->domain, error->code,
                            _("Cannot separate “%s”. %s"), opening->dataset->name, error->message);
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

    opening->dataset = g_task_propagate_pointer(G_TASK(result), &error);
    if (!opening->dataset) {
        g_task_return_error(opening->task, error);
        opening_free(opening);
        return;
    }
    opening->run = tsl_run_new(opening->dataset, &opening->settings);
    g_signal_connect(opening->run, "changed", G_CALLBACK(on_run_changed), opening);
    g_signal_connect(opening->run, "refused", G_CALLBACK(on_run_refused), opening);

    opening->cancellation = g_cancellable_source_new(g_task_get_cancellable(opening->task));
    g_source_set_callback(opening->cancellation, G_SOURCE_FUNC(on_cancelled), opening, NULL);
    g_source_attach(opening->cancellation, NULL);
}

/* The first half: a task that is to return a data set. */
static GTask *begin_loading(TslSettings settings, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer user_data)
{
    Opening *opening = g_new0(Opening, 1);

    opening->task = g_task_new(NULL, cancellable, callback, user_data);
    opening->settings = settings;
    return g_task_new(NULL, cancellable, on_loaded, opening);
}

static void return_dataset(GTask *task, TslDataset *dataset, GError *error)
{
    if (dataset)
        g_task_return_pointer(task, dataset, (GDestroyNotify)tsl_dataset_unref);
    else
        g_task_return_error(task, error);
}

static void read_files(GTask *task, gpointer source G_GNUC_UNUSED, gpointer paths,
                       GCancellable *cancellable)
{
    GError *error = NULL;
    TslDataset *dataset = tsl_read(paths, NULL, cancellable, &error);

    return_dataset(task, dataset, error);
}

static void make_example(GTask *task, gpointer source G_GNUC_UNUSED, gpointer example,
                         GCancellable *cancellable G_GNUC_UNUSED)
{
    GError *error = NULL;
    TslDataset *dataset = tsl_example_dataset(example, &error);

    return_dataset(task, dataset, error);
}

void tsl_open_files(GListModel *files, GCancellable *cancellable, GAsyncReadyCallback callback,
                    gpointer user_data)
{
    g_autoptr(GTask) task = begin_loading(tsl_settings_default(), cancellable, callback, user_data);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (guint i = 0; i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);

        if (!g_file_peek_path(file)) {
            g_autofree char *name = g_file_get_parse_name(file);
            g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                                    _("“%s” is not a local file. Save a copy and open that."),
                                    name);
            return;
        }
        g_strv_builder_add(paths, g_file_peek_path(file));
    }
    g_task_set_task_data(task, g_strv_builder_end(paths), (GDestroyNotify)g_strfreev);
    g_task_run_in_thread(task, read_files);
}

void tsl_open_example(const TslExample *example, GCancellable *cancellable,
                      GAsyncReadyCallback callback, gpointer user_data)
{
    g_autoptr(GTask) task =
        begin_loading(tsl_example_settings(example), cancellable, callback, user_data);

    g_task_set_task_data(task, (gpointer)example, NULL);
    g_task_run_in_thread(task, make_example);
}

TslDocument *tsl_open_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}
