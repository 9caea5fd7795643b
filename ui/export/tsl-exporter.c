#include "export/tsl-exporter.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-widgets.h"
#include "document/tsl-job.h"

#define PROGRESS_MILLISECONDS 150

/* Shared with the worker, and reference-counted. */
typedef struct {
    TslFiles files;
    GStrv paths;
    int progress;
} Job;

struct _TslExporter {
    GObject parent_instance;
    gpointer asker;
    TslActivity *activity;
    AdwToastOverlay *toasts;
    Job *job; /* NULL once it is over */
    guint ticker;
};

G_DEFINE_FINAL_TYPE(TslExporter, tsl_exporter, G_TYPE_OBJECT)

static void job_clear(gpointer data)
{
    Job *job = data;

    job->files.free_data(job->files.data);
    g_strfreev(job->files.names);
    g_strfreev(job->paths);
}

static void job_release(gpointer job)
{
    g_atomic_rc_box_release_full(job, job_clear);
}

static bool write_files(gpointer data, GCancellable *cancellable, GError **error)
{
    Job *job = data;

    return job->files.write(job->files.data, (const char *const *)job->paths, &job->progress,
                            cancellable, error);
}

static char *describe_written(GStrv paths)
{
    const guint count = g_strv_length(paths);
    g_autofree char *folder = g_path_get_dirname(paths[0]);
    g_autofree char *name = g_filename_display_basename(count > 1 ? folder : paths[0]);

    if (count == 1)
        return g_strdup_printf(_("Exported “%s”"), name);
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Exported %u file to “%s”",
                                       "Exported %u files to “%s”", count),
                           count, name);
}

static void let_go(TslExporter *self)
{
    g_clear_handle_id(&self->ticker, g_source_remove);
    g_clear_pointer(&self->job, job_release);
}

static void on_written(gpointer owner, gpointer job, const GError *error)
{
    TslExporter *self = owner;
    g_autofree char *message =
        error ? g_strdup(error->message) : describe_written(((Job *)job)->paths);

    tsl_activity_end(self->activity);
    tsl_toast_show(self->toasts, message);
}

static gboolean show_progress(gpointer data)
{
    TslExporter *self = data;
    const int progress = g_atomic_int_get(&self->job->progress);

    if (progress > 0)
        tsl_activity_set_progress(self->activity, progress / 1000.0);
    return G_SOURCE_CONTINUE;
}

static void start_writing(TslExporter *self)
{
    static const TslJob writing = {write_files, on_written, job_release};
    GCancellable *cancellable = tsl_activity_begin(self->activity, _("Exporting…"));

    /* The activity cancels when it ends, for whatever reason. */
    g_signal_connect_object(cancellable, "cancelled", G_CALLBACK(let_go), self, G_CONNECT_SWAPPED);
    tsl_job_start(&writing, g_atomic_rc_box_acquire(self->job), cancellable, self);
    self->ticker = g_timeout_add(PROGRESS_MILLISECONDS, show_progress, self);
    g_signal_emit_by_name(self, "started");
}

static void start_unless_taken(TslExporter *self)
{
    g_autofree char *first = NULL;
    guint n_taken = 0;

    for (GStrv path = self->job->paths; *path; path++)
        if (g_file_test(*path, G_FILE_TEST_EXISTS) && n_taken++ == 0)
            first = g_filename_display_basename(*path);
    if (n_taken == 0) {
        start_writing(self);
        return;
    }

    g_autofree char *body =
        n_taken == 1
            ? g_strdup_printf(_("The folder already has “%s”."), first)
            : g_strdup_printf(g_dngettext(GETTEXT_PACKAGE,
                                          "The folder already has “%s” and %u more of these files.",
                                          "The folder already has “%s” and %u more of these files.",
                                          n_taken - 1),
                              first, n_taken - 1);
    tsl_offer(tsl_ask(self->asker, _("Replace Files?"), body), "replace", _("_Replace"),
              ADW_RESPONSE_DESTRUCTIVE, G_CALLBACK(start_writing), self);
}

static void ask_for_target(TslExporter *self)
{
    const TslFiles *files = &self->job->files;
    const TslFileQuestion folder = {_("Export to a Folder"),
                                    .action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER};
    const TslFileQuestion file = {_("Export the Figure"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                  .name = files->names[0]};

    tsl_ask_for_file(self->asker, files->in_folder ? folder : file, G_CALLBACK(tsl_exporter_write),
                     self);
}

void tsl_exporter_write(TslExporter *self, const char *target)
{
    if (!target) {
        ask_for_target(self);
        return;
    }

    const TslFiles *files = &self->job->files;
    const char *suffix = strrchr(files->names[0], '.');
    const char *given = strrchr(target, '.');
    const bool is_as_agreed = !files->in_folder && given && g_ascii_strcasecmp(given, suffix) == 0;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (GStrv name = files->names; *name; name++) {
        g_autofree char *path = files->in_folder
                                    ? g_build_filename(target, *name, NULL)
                                    : g_strconcat(target, is_as_agreed ? "" : suffix, NULL);

        g_strv_builder_add(paths, path);
    }
    g_strfreev(self->job->paths);
    self->job->paths = g_strv_builder_end(paths);
    if (is_as_agreed)
        start_writing(self);
    else
        start_unless_taken(self);
}

static void tsl_exporter_finalize(GObject *object)
{
    let_go(TSL_EXPORTER(object));
    G_OBJECT_CLASS(tsl_exporter_parent_class)->finalize(object);
}

static void tsl_exporter_class_init(TslExporterClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_exporter_finalize;
    g_signal_new("started", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tsl_exporter_init(TslExporter *self)
{
    self->job = g_atomic_rc_box_new0(Job);
}

TslExporter *tsl_exporter_new(TslFiles files, gpointer asker, TslActivity *activity,
                              AdwToastOverlay *toasts)
{
    TslExporter *self = g_object_new(TSL_TYPE_EXPORTER, NULL);

    self->job->files = files;
    self->asker = asker;
    self->activity = activity;
    self->toasts = toasts;
    return self;
}
