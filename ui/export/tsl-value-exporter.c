#include "export/tsl-value-exporter.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-widgets.h"
#include "core/tsl-buffer.h"
#include "document/tsl-outcome.h"
#include "model/tsl-copy.h"

/* A worker gets a copy of its own. */
typedef struct {
    TslOutcome *outcome;
    TslFormat format;
    TslExportExtras extras;
    bool replaces;
    char *folder;
} Job;

struct _TslValueExporter {
    GObject parent_instance;
    TslDocument *document;
    TslActivity *activity;
    AdwToastOverlay *toasts;
    GCancellable *cancellable;
    Job job; /* without an outcome */
};

G_DEFINE_FINAL_TYPE(TslValueExporter, tsl_value_exporter, G_TYPE_OBJECT)

static void start(TslValueExporter *self);

static void job_free(gpointer data)
{
    Job *job = data;

    tsl_outcome_free(job->outcome);
    g_free(job->folder);
    g_free(job);
}

/* The window's results have an uncertainty unasked, which would go beside sounds as huge arrays. */
static void drop_uncertainty(TslProject *project)
{
    g_autoptr(TslResult) whole = project->result;

    project->result = tsl_result_copy(whole);
    for (size_t i = 0; i < whole->estimate->n_sources; i++) {
        g_clear_pointer(&project->result->sources[i].deviations, tsl_buffer_free);
        g_clear_pointer(&project->result->sources[i].entropies, tsl_buffer_free);
    }
}

static bool write_folder(const Job *job, GCancellable *cancellable, GError **error)
{
    TslProject *project = job->outcome->project;
    g_auto(GStrv) inputs = tsl_project_list_files(project, job->outcome->whole);
    g_autoptr(TslFolder) folder =
        tsl_folder_open(job->folder, job->replaces, (const char **)inputs, error);

    if (!folder || !tsl_outcome_cover(job->outcome, TSL_DETAIL_UNCERTAINTY, cancellable, error))
        return false;
    if (job->format == TSL_FORMAT_WAV)
        drop_uncertainty(project);
    return tsl_export_with_choices(project->result, project->choices, job->format, job->extras,
                                   folder, cancellable, error);
}

static void work(GTask *task, gpointer source G_GNUC_UNUSED, gpointer job,
                 GCancellable *cancellable)
{
    GError *error = NULL;

    if (write_folder(job, cancellable, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void replace(TslValueExporter *self)
{
    self->job.replaces = true;
    start(self);
}

static void on_written(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    TslValueExporter *self = data;
    const Job *job = g_task_get_task_data(G_TASK(result));
    g_autofree char *name = g_filename_display_basename(job->folder);
    g_autoptr(GError) error = NULL;

    g_task_propagate_boolean(G_TASK(result), &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return; /* `self` may be gone */
    tsl_activity_end(self->activity);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_EXISTS) && !job->replaces) {
        g_autofree char *files = tsl_folder_name_results(job->folder);
        g_autofree char *body = g_strdup_printf(
            _("“%s” already holds results. These go once the new ones are complete: %s."), name,
            files);

        tsl_offer(tsl_ask(self->toasts, _("Replace Earlier Results?"), body), "replace",
                  _("_Replace"), ADW_RESPONSE_DESTRUCTIVE, G_CALLBACK(replace), self);
        return;
    }

    g_autofree char *losses = tsl_format_describe_losses(job->format, job->outcome->whole);
    g_autofree char *done =
        g_strdup_printf(_("Exported the values to “%s”. %s"), name, losses ? losses : "");
    tsl_toast_show(self->toasts, error ? error->message : g_strchomp(done));
}

static void start(TslValueExporter *self)
{
    g_clear_object(&self->cancellable);
    self->cancellable = tsl_activity_begin(self->activity, _("Exporting…"));

    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_written, self);
    Job *job = g_memdup2(&self->job, sizeof *job);
    job->outcome = tsl_outcome_new(self->document);
    job->folder = g_strdup(job->folder);
    g_task_set_task_data(task, job, job_free);
    g_task_run_in_thread(task, work);
}

void tsl_value_exporter_write(TslValueExporter *self, const char *folder)
{
    if (!folder) {
        tsl_ask_for_file(self->toasts,
                         (TslFileQuestion){_("Export Values to a Folder"),
                                           .action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER},
                         G_CALLBACK(tsl_value_exporter_write), self);
        return;
    }
    self->job.folder = g_strdup(folder);
    start(self);
}

static void tsl_value_exporter_finalize(GObject *object)
{
    TslValueExporter *self = TSL_VALUE_EXPORTER(object);

    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_object_unref(self->document);
    g_free(self->job.folder);
    G_OBJECT_CLASS(tsl_value_exporter_parent_class)->finalize(object);
}

static void tsl_value_exporter_class_init(TslValueExporterClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_value_exporter_finalize;
}

static void tsl_value_exporter_init(TslValueExporter *self G_GNUC_UNUSED)
{
}

TslValueExporter *tsl_value_exporter_new(TslDocument *document, TslFormat format,
                                         TslExportExtras extras, TslActivity *activity,
                                         AdwToastOverlay *toasts)
{
    TslValueExporter *self = g_object_new(TSL_TYPE_VALUE_EXPORTER, NULL);

    self->document = g_object_ref(document);
    self->activity = activity;
    self->toasts = toasts;
    self->job = (Job){.format = format, .extras = extras};
    return self;
}
