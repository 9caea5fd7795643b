#include "tsl-exporter.h"

#include <glib/gi18n-lib.h>

#include "tsl-widgets.h"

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
    GtkFileChooserNative *chooser;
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

static GtkWindow *get_window(TslExporter *self)
{
    return GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self->toasts)));
}

static void confirm_replacing(TslExporter *self, const char *names)
{
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(get_window(self), _("Replace Files?"), NULL));

    adw_message_dialog_format_body(dialog, _("The folder already has %s."), names);
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "replace", _("_Replace"),
                                     NULL);
    adw_message_dialog_set_response_appearance(dialog, "replace", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_default_response(dialog, "cancel");
    g_signal_connect_object(dialog, "response::replace", G_CALLBACK(start_writing), self,
                            G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void write_into_folder(TslExporter *self, const char *folder)
{
    const TslScene *scene = self->next.scene;
    g_autoptr(GString) taken = g_string_new(NULL);

    for (size_t source = 0; source < tsl_scene_estimate(scene)->n_sources; source++) {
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

void tsl_exporter_write(TslExporter *self, GFile *target)
{
    const char *path = g_file_peek_path(target);

    if (!path) {
        tsl_toast_show(self->toasts, _("Teasel can export only to a local folder."));
    } else if (tsl_export_is_per_source(self->next.export)) {
        write_into_folder(self, path);
    } else {
        g_ptr_array_add(self->paths, g_strdup(path));
        start_writing(self);
    }
}

static void on_target_chosen(TslExporter *self, int response)
{
    g_autoptr(GFile) target = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(self->chooser));

    if (response == GTK_RESPONSE_ACCEPT && target)
        tsl_exporter_write(self, target);
}

void tsl_exporter_ask(TslExporter *self)
{
    const bool to_folder = tsl_export_is_per_source(self->next.export);

    self->chooser = gtk_file_chooser_native_new(
        to_folder ? _("Export to a Folder") : _("Export the View"), get_window(self),
        to_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_SAVE,
        _("_Export"), NULL);
    if (!to_folder) {
        g_autofree char *name = tsl_export_file_name(self->next.export, self->next.scene, 0);
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(self->chooser), name);
    }
    g_signal_connect_object(self->chooser, "response", G_CALLBACK(on_target_chosen), self,
                            G_CONNECT_SWAPPED);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

static void tsl_exporter_finalize(GObject *object)
{
    TslExporter *self = TSL_EXPORTER(object);

    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_object(&self->chooser);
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
