#include "shell/tsl-project-saver.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-widgets.h"
#include "document/tsl-job.h"
#include "plot/figure/tsl-row-export.h"

/* How far the work had come. */
typedef struct {
    size_t n_edits;
    size_t iteration;
} Mark;

typedef struct {
    TslInputs *inputs; /* tells whether the same document is still open afterwards */
    TslProject *project;
    char *path;
    Mark mark;
} Job;

struct _TslProjectSaver {
    GObject parent_instance;
    TslActivity *activity;
    AdwToastOverlay *toasts;
    TslDocument *document;
    char *path;       /* of the project, or NULL */
    bool is_recorded; /* the document can be had again, from `path`, an example or a recipe */
    Mark saved;
    bool is_settling;
    AdwMessageDialog *question; /* about unsaved work; weak */
};

G_DEFINE_FINAL_TYPE(TslProjectSaver, tsl_project_saver, G_TYPE_OBJECT)

static Mark mark_now(TslProjectSaver *self)
{
    return (Mark){tsl_document_count_edits(self->document),
                  tsl_scene_estimate(tsl_document_get_scene(self->document))->iteration};
}

void tsl_project_saver_set_document(TslProjectSaver *self, TslDocument *document)
{
    const TslInputs *inputs = tsl_document_get_inputs(document);

    g_set_object(&self->document, document);
    if (!tsl_document_continues(document)) {
        g_free(self->path);
        self->path = g_strdup(inputs->project_path);
    }
    self->is_recorded = !tsl_document_continues(document) && !inputs->moved &&
                        (inputs->project_path || !inputs->project->request.paths);
    self->saved = mark_now(self);
}

bool tsl_project_saver_has_unsaved_work(TslProjectSaver *self)
{
    if (!self->document)
        return false;

    const Mark now = mark_now(self);
    return !self->is_recorded || now.n_edits != self->saved.n_edits ||
           (self->path && now.iteration != self->saved.iteration);
}

static void job_free(gpointer data)
{
    Job *job = data;

    tsl_inputs_unref(job->inputs);
    tsl_project_free(job->project);
    g_free(job->path);
    g_free(job);
}

static bool save(gpointer data, GCancellable *cancellable, GError **error)
{
    const Job *job = data;

    return tsl_project_save(job->project, job->path, cancellable, error);
}

static void let_go(TslProjectSaver *self)
{
    g_signal_emit_by_name(self, "settled");
}

static bool is_asking(TslProjectSaver *self)
{
    return self->question && gtk_widget_get_visible(GTK_WIDGET(self->question));
}

static void on_saved(gpointer owner, gpointer data, const GError *error)
{
    TslProjectSaver *self = owner;
    const Job *job = data;
    g_autofree char *name = g_filename_display_basename(job->path);
    g_autofree char *done = g_strdup_printf(_("Saved “%s”"), name);

    tsl_activity_end(self->activity);
    tsl_toast_show(self->toasts, error ? error->message : done);
    if (error || job->inputs != tsl_document_get_inputs(self->document))
        return;
    g_free(self->path);
    self->path = g_strdup(job->path);
    self->is_recorded = true;
    self->saved = job->mark;
    g_signal_emit_by_name(self, "saved", self->path);
    /* A save that was under way has answered the question. */
    const bool is_answered = is_asking(self) && !tsl_project_saver_has_unsaved_work(self);
    if (is_answered)
        gtk_window_close(GTK_WINDOW(self->question));
    if (self->is_settling || is_answered)
        let_go(self);
}

static void write_to(TslProjectSaver *self, const char *path)
{
    static const TslJob saving = {save, on_saved, job_free};
    const Job job = {tsl_inputs_ref(tsl_document_get_inputs(self->document)),
                     tsl_document_to_project(self->document), g_strdup(path), mark_now(self)};

    tsl_job_start(&saving, g_memdup2(&job, sizeof job),
                  tsl_activity_begin(self->activity, _("Saving…")), self);
}

/* A project is known by its suffix. The chooser asked about replacing only the name as typed. */
static void write_to_chosen(TslProjectSaver *self, const char *path)
{
    g_autofree char *full = g_strconcat(path, TSL_PROJECT_SUFFIX, NULL);

    if (g_str_has_suffix(path, TSL_PROJECT_SUFFIX))
        write_to(self, path);
    else if (!g_file_test(full, G_FILE_TEST_EXISTS))
        write_to(self, full);
    else
        tsl_toast_show(
            self->toasts,
            _("A project of that name is already there. To replace it, choose its full name."));
}

static void save_to(TslProjectSaver *self, const char *path)
{
    if (path) {
        write_to_chosen(self, path);
        return;
    }

    g_autofree char *stem = tsl_export_stem(tsl_document_get_scene(self->document));
    g_autofree char *name = g_strconcat(stem, TSL_PROJECT_SUFFIX, NULL);
    tsl_ask_for_file(self->toasts,
                     (TslFileQuestion){_("Save the Project"), GTK_FILE_CHOOSER_ACTION_SAVE, name},
                     G_CALLBACK(write_to_chosen), self);
}

void tsl_project_saver_save_as(TslProjectSaver *self, const char *path)
{
    self->is_settling = false;
    save_to(self, path);
}

void tsl_project_saver_save(TslProjectSaver *self)
{
    tsl_project_saver_save_as(self, self->path);
}

static void save_and_let_go(TslProjectSaver *self)
{
    self->is_settling = true;
    save_to(self, self->path);
}

void tsl_project_saver_settle(TslProjectSaver *self)
{
    if (is_asking(self))
        return;

    g_autofree char *body = g_strdup_printf(_("The work on “%s” has not been saved as a project."),
                                            tsl_document_get_inputs(self->document)->whole->name);
    AdwMessageDialog *dialog = tsl_ask(self->toasts, _("Save Your Work?"), body);

    self->is_settling = false;
    g_set_weak_pointer(&self->question, dialog);
    tsl_offer(dialog, "discard", _("_Discard"), ADW_RESPONSE_DESTRUCTIVE, G_CALLBACK(let_go), self);
    tsl_offer(dialog, "save", _("_Save"), ADW_RESPONSE_SUGGESTED, G_CALLBACK(save_and_let_go),
              self);
}

static void tsl_project_saver_finalize(GObject *object)
{
    TslProjectSaver *self = TSL_PROJECT_SAVER(object);

    g_clear_object(&self->document);
    g_clear_weak_pointer(&self->question);
    g_free(self->path);
    G_OBJECT_CLASS(tsl_project_saver_parent_class)->finalize(object);
}

static void tsl_project_saver_class_init(TslProjectSaverClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_project_saver_finalize;
    g_signal_new("saved", TSL_TYPE_PROJECT_SAVER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_STRING);
    g_signal_new("settled", TSL_TYPE_PROJECT_SAVER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tsl_project_saver_init(TslProjectSaver *self G_GNUC_UNUSED)
{
}

TslProjectSaver *tsl_project_saver_new(TslActivity *activity, AdwToastOverlay *toasts)
{
    TslProjectSaver *self = g_object_new(TSL_TYPE_PROJECT_SAVER, NULL);

    self->activity = activity;
    self->toasts = toasts;
    return self;
}
