#include "shell/tsl-opener.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-widgets.h"
#include "core/tsl-error.h"
#include "document/tsl-job.h"
#include "document/tsl-open.h"
#include "examples/tsl-example.h"
#include "input/tsl-data-panel.h"
#include "input/tsl-describe.h"

struct _TslOpener {
    GObject parent_instance;
    TslActivity *activity;
    AdwToastOverlay *toasts;
    GCancellable *cancellable;
    TslInputs *inputs;   /* the latest that were tried */
    TslDataPanel *panel; /* weak */
    bool is_revising; /* the panel is for the data that are open, and not for some that were refused
                       */
};

G_DEFINE_FINAL_TYPE(TslOpener, tsl_opener, G_TYPE_OBJECT)

static gboolean on_panel_closed(TslOpener *self)
{
    tsl_activity_end(self->activity);
    g_clear_weak_pointer(&self->panel);
    return GDK_EVENT_PROPAGATE;
}

static void on_applied(TslOpener *self, TslInputs *inputs)
{
    inputs->is_revision = self->is_revising;
    tsl_opener_open(self, inputs);
}

static void show_panel(TslOpener *self, TslInputs *inputs, const TslSettings *settings,
                       const char *part_in_view)
{
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self->toasts)));

    g_set_weak_pointer(&self->panel, tsl_data_panel_new(window, inputs, settings, part_in_view));
    g_signal_connect_object(self->panel, "apply", G_CALLBACK(on_applied), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->panel, "close-request", G_CALLBACK(on_panel_closed), self,
                            G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(self->panel));
}

void tsl_opener_revise(TslOpener *self, TslDocument *document, const char *part_in_view)
{
    if (self->panel)
        return;
    self->is_revising = true;
    show_panel(self, tsl_document_get_inputs(document), tsl_document_get_settings(document),
               part_in_view);
}

void tsl_opener_leave_out(TslOpener *self, TslDocument *document, TslCrop part)
{
    const TslInputs *open = tsl_document_get_inputs(document);
    g_autoptr(TslInputs) inputs = tsl_inputs_new(tsl_project_new_for(&open->project->request));
    TslRequest *request = &inputs->project->request;
    g_autofree char *text =
        tsl_describe_part(open, tsl_scene_dataset(tsl_document_get_scene(document)), part);

    request->settings = *tsl_document_get_settings(document);
    inputs->is_revision = true;
    if (text && tsl_preparation_leave_out(&request->preparation, text, NULL))
        tsl_opener_open(self, inputs);
}

void tsl_opener_locate(TslOpener *self, const char *path)
{
    g_autoptr(TslInputs) again = tsl_inputs_new_saved(self->inputs->project_path);
    g_autoptr(GStrvBuilder) moved = g_strv_builder_new();

    if (self->inputs->moved)
        g_strv_builder_addv(moved, (const char **)self->inputs->moved);
    g_strv_builder_add(moved, path);
    again->moved = g_strv_builder_end(moved);
    tsl_opener_open(self, again);
}

static void ask_for_place(TslOpener *self)
{
    tsl_ask_for_file(
        self->toasts,
        (TslFileQuestion){_("Locate the File"), .action = GTK_FILE_CHOOSER_ACTION_OPEN},
        G_CALLBACK(tsl_opener_locate), self);
}

/* Whether the files were refused in a format that leaves room for doubt. */
static bool may_be_misread(const TslInputs *inputs)
{
    return !inputs->whole && !inputs->project_path &&
           (tsl_read_option_applies(inputs->provenance, TSL_READ_OPTION_AS) ||
            tsl_read_option_applies(inputs->provenance, TSL_READ_OPTION_VARIABLE));
}

/* Whether the data were read, and a crop or fewer channels might fit. */
static bool may_be_reduced(const TslInputs *inputs, const GError *error)
{
    return inputs->powers && !inputs->project_path &&
           g_error_matches(error, TSL_ERROR, TSL_ERROR_LIMIT);
}

static void explain(TslOpener *self, const GError *error)
{
    if (!self->panel && (may_be_misread(self->inputs) || may_be_reduced(self->inputs, error))) {
        self->is_revising = false;
        show_panel(self, self->inputs, &self->inputs->project->request.settings, NULL);
    }
    if (self->panel)
        tsl_data_panel_show_problem(self->panel, error->message);
    else if (error->domain == TSL_PROJECT_ERROR)
        tsl_offer(tsl_ask(self->toasts, _("Locate the Original File?"), error->message), "locate",
                  _("_Locate…"), ADW_RESPONSE_SUGGESTED, G_CALLBACK(ask_for_place), self);
    else
        tsl_toast_show(self->toasts, error->message);
}

static void on_opened(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    TslOpener *self = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(TslDocument) document = tsl_open_finish(result, &error);

    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return; /* `self` may be gone */
    tsl_activity_end(self->activity);
    if (!document) {
        explain(self, error);
        return;
    }
    if (self->panel)
        gtk_window_close(GTK_WINDOW(self->panel));
    g_signal_emit_by_name(self, "opened", document);
}

static void tell(const char *text, void *data)
{
    tsl_activity_set_news(TSL_OPENER(data)->activity, text);
}

static char *name_inputs(const TslInputs *inputs)
{
    if (inputs->project_path)
        return g_filename_display_basename(inputs->project_path);
    if (inputs->project->request.paths)
        return g_filename_display_basename(inputs->project->request.paths[0]);
    if (inputs->project->request.recipe)
        return g_strdup(_("Mixture"));
    return g_strdup(_(tsl_example_find(inputs->project->request.example, NULL)->title));
}

void tsl_opener_open(TslOpener *self, TslInputs *inputs)
{
    g_autofree char *name = name_inputs(inputs);
    g_autofree char *text = g_strdup_printf(_("Opening “%s”…"), name);

    g_clear_pointer(&self->inputs, tsl_inputs_unref);
    self->inputs = tsl_inputs_ref(inputs);
    g_set_object(&self->cancellable, tsl_activity_begin(self->activity, text));
    tsl_open(inputs, self->cancellable, tell, on_opened, self);
}

static void tsl_opener_finalize(GObject *object)
{
    TslOpener *self = TSL_OPENER(object);

    tsl_cancel(&self->cancellable);
    g_clear_weak_pointer(&self->panel);
    g_clear_pointer(&self->inputs, tsl_inputs_unref);
    G_OBJECT_CLASS(tsl_opener_parent_class)->finalize(object);
}

static void tsl_opener_class_init(TslOpenerClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_opener_finalize;
    g_signal_new("opened", TSL_TYPE_OPENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 TSL_TYPE_DOCUMENT);
}

static void tsl_opener_init(TslOpener *self G_GNUC_UNUSED)
{
}

TslOpener *tsl_opener_new(TslActivity *activity, AdwToastOverlay *toasts)
{
    TslOpener *self = g_object_new(TSL_TYPE_OPENER, NULL);

    self->activity = activity;
    self->toasts = toasts;
    return self;
}
