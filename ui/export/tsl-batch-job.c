#include "export/tsl-batch-job.h"

#include <glib/gi18n-lib.h>

typedef struct {
    TslProject *model;
    TslBatchItem *item;
    TslBatchOptions options;
} Job;

static void job_free(gpointer data)
{
    Job *job = data;

    tsl_project_free(job->model);
    tsl_batch_item_unref(job->item);
    g_free(job);
}

static TslFolder *open_folder(const Job *job, const TslDataset *dataset, GError **error)
{
    g_auto(GStrv) inputs = tsl_project_list_files(job->model, dataset);
    g_autofree char *earlier = tsl_folder_name_results(job->item->folder);

    if (job->options.replaces || !*earlier)
        return tsl_folder_open(job->item->folder, job->options.replaces, (const char **)inputs,
                               error);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                        _("Its folder holds earlier results, which were left as they are."));
    return NULL;
}

static char *do_job(const Job *job, GCancellable *cancellable, GError **error)
{
    const TslReadOptions reading = tsl_batch_reading(job->model);
    g_autoptr(TslDataset) dataset =
        tsl_read((const char **)job->item->paths, &reading, cancellable, error);

    if (!dataset)
        return NULL;

    const TslFormat format =
        job->options.format == TSL_N_FORMATS ? tsl_format_default(dataset) : job->options.format;
    g_autoptr(TslFolder) folder =
        tsl_format_check(format, dataset, error) ? open_folder(job, dataset, error) : NULL;
    g_autoptr(TslResult) result =
        folder ? tsl_project_apply(job->model, dataset, TSL_DETAIL_NONE, cancellable, error) : NULL;
    if (!result || !tsl_export_with_choices(result, job->model->choices, format,
                                            job->options.extras, folder, cancellable, error))
        return NULL;

    g_autofree char *warnings = g_strjoinv(" ", result->warnings);
    g_autofree char *losses = tsl_format_describe_losses(format, dataset);
    return g_strstrip(g_strjoin(" ", warnings, losses, NULL));
}

static void work(GTask *task, gpointer source G_GNUC_UNUSED, gpointer job,
                 GCancellable *cancellable)
{
    GError *error = NULL;
    char *remarks = do_job(job, cancellable, &error);

    if (remarks)
        g_task_return_pointer(task, remarks, g_free);
    else
        g_task_return_error(task, error);
}

void tsl_batch_job_start(TslProject *model, TslBatchItem *item, TslBatchOptions options,
                         GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, data);
    const Job job = {model, tsl_batch_item_ref(item), options};

    g_task_set_task_data(task, g_memdup2(&job, sizeof job), job_free);
    g_task_run_in_thread(task, work);
}

char *tsl_batch_job_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}
