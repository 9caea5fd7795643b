#include "export/tsl-exporter.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-widgets.h"
#include "plot/tsl-rows.h"

/* One file to write. A worker gets a copy of its own. */
typedef struct {
    const TslExport *export;
    TslScene *scene;
    TslTheme theme;
    size_t source;
    char *path;
} Job;

struct _TslExporter {
    GObject parent_instance;
    TslActivity *activity;
    AdwToastOverlay *toasts;
    GCancellable *cancellable;
    GPtrArray *paths;
    Job next; /* its path is not used */
};

G_DEFINE_FINAL_TYPE(TslExporter, tsl_exporter, G_TYPE_OBJECT)

static void write_next(TslExporter *self);

static void job_free(gpointer data)
{
    Job *job = data;

    tsl_scene_free(job->scene);
    g_free(job->path);
    g_free(job);
}

static void write_file(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                       GCancellable *cancellable)
{
    const Job *job = data;
    GError *error = NULL;

    if (tsl_export_write(job->export, job->scene, &job->theme, job->source, job->path, cancellable,
                         &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static char *describe_written(const GPtrArray *paths)
{
    g_autofree char *folder = g_path_get_dirname(paths->pdata[0]);
    g_autofree char *name = g_filename_display_basename(paths->len > 1 ? folder : paths->pdata[0]);

    if (paths->len == 1)
        return g_strdup_printf(_("Exported “%s”"), name);
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Exported %u file to “%s”",
                                       "Exported %u files to “%s”", paths->len),
                           paths->len, name);
}

static void on_written(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    TslExporter *self = data;
    g_autoptr(GError) error = NULL;

    g_task_propagate_boolean(G_TASK(result), &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return; /* `self` may be gone */
    if (!error && ++self->next.source < self->paths->len) {
        tsl_activity_set_progress(self->activity, (double)self->next.source / self->paths->len);
        write_next(self);
        return;
    }

    g_autofree char *message = error ? g_strdup(error->message) : describe_written(self->paths);
    tsl_activity_end(self->activity);
    tsl_toast_show(self->toasts, message);
}

static void write_next(TslExporter *self)
{
    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_written, self);
    Job *job = g_memdup2(&self->next, sizeof *job);

    job->scene = tsl_scene_copy(job->scene);
    job->path = g_strdup(self->paths->pdata[job->source]);
    g_task_set_task_data(task, job, job_free);
    g_task_run_in_thread(task, write_file);
}

static void start_writing(TslExporter *self)
{
    self->cancellable = tsl_activity_begin(self->activity, _("Exporting…"));
    write_next(self);
}

static void confirm_replacing(TslExporter *self, const char *names)
{
    g_autofree char *body = g_strdup_printf(_("The folder already has %s."), names);

    tsl_offer(tsl_ask(self->toasts, _("Replace Files?"), body), "replace", _("_Replace"),
              ADW_RESPONSE_DESTRUCTIVE, G_CALLBACK(start_writing), self);
}

static void write_into_folder(TslExporter *self, const char *folder)
{
    const TslScene *scene = self->next.scene;
    g_autoptr(GString) taken = g_string_new(NULL);

    for (size_t source = 0; source < tsl_row(self->next.export->row)->count(scene); source++) {
        g_autofree char *name = tsl_export_file_name(self->next.export, scene, source);
        char *path = g_build_filename(folder, name, NULL);

        if (g_file_test(path, G_FILE_TEST_EXISTS))
            g_string_append_printf(taken, "%s“%s”", taken->len ? ", " : "", name);
        g_ptr_array_add(self->paths, path);
    }
    if (taken->len > 0)
        confirm_replacing(self, taken->str);
    else
        start_writing(self);
}

static void ask_for_target(TslExporter *self)
{
    g_autofree char *name = tsl_export_file_name(self->next.export, self->next.scene, 0);
    const TslFileQuestion folder = {_("Export to a Folder"),
                                    .action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER};
    const TslFileQuestion file = {_("Export the View"), GTK_FILE_CHOOSER_ACTION_SAVE, name};

    tsl_ask_for_file(self->toasts, tsl_export_is_per_source(self->next.export) ? folder : file,
                     G_CALLBACK(tsl_exporter_write), self);
}

void tsl_exporter_write(TslExporter *self, const char *target)
{
    if (!target) {
        ask_for_target(self);
    } else if (tsl_export_is_per_source(self->next.export)) {
        write_into_folder(self, target);
    } else {
        g_ptr_array_add(self->paths, g_strdup(target));
        start_writing(self);
    }
}

static void tsl_exporter_finalize(GObject *object)
{
    TslExporter *self = TSL_EXPORTER(object);

    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_ptr_array_unref(self->paths);
    tsl_scene_free(self->next.scene);
    G_OBJECT_CLASS(tsl_exporter_parent_class)->finalize(object);
}

static void tsl_exporter_class_init(TslExporterClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_exporter_finalize;
}

static void tsl_exporter_init(TslExporter *self)
{
    self->paths = g_ptr_array_new_with_free_func(g_free);
}

TslExporter *tsl_exporter_new(const TslExport *export, const TslScene *scene, TslActivity *activity,
                              AdwToastOverlay *toasts)
{
    TslExporter *self = g_object_new(TSL_TYPE_EXPORTER, NULL);

    self->activity = activity;
    self->toasts = toasts;
    self->next =
        (Job){export, tsl_scene_copy(scene), .theme = tsl_widget_theme(GTK_WIDGET(toasts))};
    return self;
}
