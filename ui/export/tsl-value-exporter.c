#include "export/tsl-value-exporter.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-widgets.h"
#include "core/tsl-buffer.h"
#include "document/tsl-job.h"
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

static bool write_folder(gpointer data, GCancellable *cancellable, GError **error)
{
    const Job *job = data;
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

static void replace(TslValueExporter *self)
{
    self->job.replaces = true;
    start(self);
}

static void on_written(gpointer owner, gpointer data, const GError *error)
{
    TslValueExporter *self = owner;
    const Job *job = data;
    g_autofree char *name = g_filename_display_basename(job->folder);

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
    static const TslJob writing = {write_folder, on_written, job_free};
    Job *job = g_memdup2(&self->job, sizeof *job);

    job->outcome = tsl_outcome_new(self->document);
    job->folder = g_strdup(job->folder);
    tsl_job_start(&writing, job, tsl_activity_begin(self->activity, _("Exporting…")), self);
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
