#include "export/tsl-batch-job.h"

#include <glib/gi18n-lib.h>

void tsl_batch_job_free(gpointer data)
{
    TslBatchJob *job = data;

    tsl_project_free(job->model);
    tsl_batch_item_unref(job->item);
    g_free(job->remarks);
    g_free(job);
}

static TslFolder *open_folder(const TslBatchJob *job, const TslDataset *dataset, GError **error)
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

bool tsl_batch_job_work(gpointer data, GCancellable *cancellable, GError **error)
{
    TslBatchJob *job = data;
    const TslReadOptions reading = tsl_batch_reading(job->model);
    g_autoptr(TslDataset) dataset =
        tsl_read((const char **)job->item->paths, &reading, cancellable, error);

    if (!dataset)
        return false;

    const TslFormat format =
        job->options.format == TSL_N_FORMATS ? tsl_format_default(dataset) : job->options.format;
    g_autoptr(TslFolder) folder =
        tsl_format_check(format, dataset, error) ? open_folder(job, dataset, error) : NULL;
    g_autoptr(TslResult) result =
        folder ? tsl_project_apply(job->model, dataset, TSL_DETAIL_NONE, cancellable, error) : NULL;
    if (!result || !tsl_export_with_choices(result, job->model->choices, format,
                                            job->options.extras, folder, cancellable, error))
        return false;

    g_autofree char *warnings = g_strjoinv(" ", result->warnings);
    g_autofree char *losses = tsl_format_describe_losses(format, dataset);
    job->remarks = g_strstrip(g_strjoin(" ", warnings, losses, NULL));
    return true;
}
