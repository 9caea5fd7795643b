#include "export/tsl-batch-dialog.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-option-words.h"
#include "common/tsl-widgets.h"
#include "document/tsl-job.h"
#include "export/tsl-batch-job.h"
#include "plot/scene/tsl-names.h"

struct _TslBatchDialog {
    AdwWindow parent_instance;
    GtkLabel *summary, *folder_name, *status;
    GtkWidget *controls, *apply, *stop;
    GtkListBox *list;
    GtkDropDown *format;
    GtkCheckButton *replace;
    GtkProgressBar *progress;
    GtkFileChooserNative *chooser;

    TslProject *model;
    TslExportExtras extras;
    TslFormat formats[TSL_N_FORMATS + 1]; /* in the order of their list */
    GPtrArray *paths;
    char *folder;     /* NULL until there is a file */
    GPtrArray *items; /* of TslBatchItem: one for each row; NULL until then too */
    guint next, n_failed;
    gint64 began;
    GCancellable *cancellable; /* while it works */
};

G_DEFINE_FINAL_TYPE(TslBatchDialog, tsl_batch_dialog, ADW_TYPE_WINDOW)

/* `style` is a class of the style sheet, or NULL. */
static void show_item(TslBatchDialog *self, guint index, const char *text, const char *style)
{
    GtkWidget *note = gtk_widget_get_last_child(
        gtk_list_box_row_get_child(gtk_list_box_get_row_at_index(self->list, (int)index)));
    g_autofree char *reworded = tsl_message_for_window(text);

    gtk_label_set_text(GTK_LABEL(note), reworded);
    gtk_widget_set_css_classes(note,
                               (const char *[]){"caption", style ? style : "dim-label", NULL});
}

static char *name_folder(TslBatchDialog *self, guint index)
{
    return g_filename_display_basename(((const TslBatchItem *)self->items->pdata[index])->folder);
}

static void add_row(TslBatchDialog *self, guint index)
{
    const TslBatchItem *item = self->items->pdata[index];
    const guint n_files = g_strv_length(item->paths);
    g_autofree char *more = g_strdup_printf(_(" and %u more"), n_files - 1);
    g_autofree char *title = g_strconcat(item->name, n_files > 1 ? more : NULL, NULL);
    g_autofree char *folder = name_folder(self, index);
    g_autofree char *plan = g_strdup_printf(_("Its results will go into “%s”."), folder);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *labels[] = {tsl_label_new(title, NULL), tsl_label_new("", NULL)};

    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        g_object_set(labels[i], "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
        gtk_box_append(GTK_BOX(box), labels[i]);
    }
    gtk_list_box_append(self->list, box);
    gtk_list_box_row_set_activatable(GTK_LIST_BOX_ROW(gtk_widget_get_parent(box)), FALSE);
    tsl_widget_set_label(gtk_widget_get_parent(box), title);
    show_item(self, index, plan, NULL);
}

static void make_plan(TslBatchDialog *self)
{
    g_autofree char *name = g_filename_display_name(self->folder);

    for (GtkListBoxRow *row = NULL; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    g_clear_pointer(&self->items, g_ptr_array_unref);
    self->items = tsl_batch_plan(
        self->model, self->paths->len ? (const char **)self->paths->pdata : (const char *[]){NULL},
        self->folder);
    for (guint i = 0; i < self->items->len; i++)
        add_row(self, i);
    gtk_label_set_text(self->folder_name, name);
    gtk_label_set_text(self->status, "");
    gtk_widget_set_sensitive(self->apply, self->items->len > 0);
}

void tsl_batch_dialog_add_files(TslBatchDialog *self, GListModel *files)
{
    for (guint i = 0; i < g_list_model_get_n_items(files) && !self->cancellable; i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        const char *path = g_file_peek_path(file);

        if (!path) {
            tsl_ask(self, _("Not a Local File"), _("Teasel can use only local files and folders."));
            break;
        }
        if (!g_ptr_array_find_with_equal_func(self->paths, path, g_str_equal, NULL))
            g_ptr_array_add(self->paths, g_strdup(path));
    }
    if (!self->folder && self->paths->len > 0) {
        g_autofree char *beside = g_path_get_dirname(self->paths->pdata[0]);

        /* Translators: the name of a folder. */
        self->folder = g_build_filename(beside, _("results"), NULL);
    }
    if (self->folder && !self->cancellable)
        make_plan(self);
}

static void on_add(TslBatchDialog *self)
{
    gtk_native_dialog_set_transient_for(GTK_NATIVE_DIALOG(self->chooser), GTK_WINDOW(self));
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

static void on_files_chosen(TslBatchDialog *self, int response)
{
    g_autoptr(GListModel) files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(self->chooser));

    if (response == GTK_RESPONSE_ACCEPT)
        tsl_batch_dialog_add_files(self, files);
}

static void on_clear(TslBatchDialog *self)
{
    g_ptr_array_set_size(self->paths, 0);
    if (self->folder)
        make_plan(self);
}

static void on_folder_chosen(TslBatchDialog *self, const char *path)
{
    if (self->cancellable)
        return;
    g_free(self->folder);
    self->folder = g_strdup(path);
    make_plan(self);
}

static void on_choose_folder(TslBatchDialog *self)
{
    tsl_ask_for_file(self,
                     (TslFileQuestion){_("Export Values to a Folder"),
                                       .action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER},
                     G_CALLBACK(on_folder_chosen), self);
}

static void show_working(TslBatchDialog *self, bool is_working)
{
    gtk_widget_set_sensitive(self->controls, !is_working);
    gtk_widget_set_visible(self->apply, !is_working);
    gtk_widget_set_visible(self->stop, is_working);
    gtk_widget_set_visible(GTK_WIDGET(self->progress), is_working);
    gtk_widget_grab_focus(is_working ? self->stop : self->apply);
}

static void finish(TslBatchDialog *self)
{
    g_autofree char *text =
        g_strdup_printf(self->n_failed ? _("%u of %u done, %u failed.") : _("%u of %u done."),
                        self->next - self->n_failed, self->items->len, self->n_failed);

    if (self->next < self->items->len)
        show_item(self, self->next, _("Stopped"), NULL);
    tsl_cancel(&self->cancellable);
    gtk_label_set_text(self->status, text);
    show_working(self, false);
}

static void show_progress(TslBatchDialog *self)
{
    const double seconds = (double)(g_get_monotonic_time() - self->began) / G_USEC_PER_SEC;
    const guint count = self->items->len;
    g_autofree char *text = g_strdup_printf(
        self->next > 0 ? _("%u of %u, about %.0f s left") : _("%u of %u"), self->next + 1, count,
        ceil(seconds * (count - self->next) / MAX(self->next, 1)));

    gtk_progress_bar_set_fraction(self->progress, (double)self->next / count);
    gtk_label_set_text(self->status, text);
    show_item(self, self->next, _("Running"), "accent");
}

static void start_next(TslBatchDialog *self);

static void on_item_done(gpointer owner, gpointer job, const GError *error)
{
    TslBatchDialog *self = owner;
    const char *remarks = ((const TslBatchJob *)job)->remarks;
    g_autofree char *folder = name_folder(self, self->next);
    g_autofree char *text =
        error ? g_strdup_printf(_("Failed: %s"), error->message)
              : g_strdup_printf(_("Exported the values to “%s”. %s"), folder, remarks);

    show_item(self, self->next++, text, error ? "error" : *remarks ? "warning" : "success");
    self->n_failed += error != NULL;
    if (self->next < self->items->len)
        start_next(self);
    else
        finish(self);
}

static void start_next(TslBatchDialog *self)
{
    static const TslJob applying = {tsl_batch_job_work, on_item_done, tsl_batch_job_free};
    const TslBatchOptions options = {self->formats[gtk_drop_down_get_selected(self->format)],
                                     self->extras, gtk_check_button_get_active(self->replace)};
    TslProject *model = tsl_project_new_for(&self->model->request);

    model->result = tsl_result_ref(self->model->result);
    memcpy(model->choices, self->model->choices, sizeof model->choices);
    show_progress(self);

    const TslBatchJob job = {model, tsl_batch_item_ref(self->items->pdata[self->next]), options};
    tsl_job_start(&applying, g_memdup2(&job, sizeof job), self->cancellable, self);
}

static void on_apply(TslBatchDialog *self)
{
    if (self->cancellable || self->paths->len == 0)
        return;
    make_plan(self);
    self->next = self->n_failed = 0;
    self->began = g_get_monotonic_time();
    self->cancellable = g_cancellable_new();
    show_working(self, true);
    start_next(self);
}

static void tsl_batch_dialog_finalize(GObject *object)
{
    TslBatchDialog *self = TSL_BATCH_DIALOG(object);

    g_clear_object(&self->cancellable);
    tsl_project_free(self->model);
    g_ptr_array_unref(self->paths);
    g_clear_pointer(&self->items, g_ptr_array_unref);
    g_free(self->folder);
    G_OBJECT_CLASS(tsl_batch_dialog_parent_class)->finalize(object);
}

static void tsl_batch_dialog_class_init(TslBatchDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_batch_dialog_finalize;
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-batch-dialog"));
    gtk_widget_class_bind_template_child(widget_class, TslBatchDialog, summary);
    gtk_widget_class_bind_template_child(widget_class, TslBatchDialog, folder_name);
    gtk_widget_class_bind_template_child(widget_class, TslBatchDialog, status);
    gtk_widget_class_bind_template_child(widget_class, TslBatchDialog, controls);
    gtk_widget_class_bind_template_child(widget_class, TslBatchDialog, apply);
    gtk_widget_class_bind_template_child(widget_class, TslBatchDialog, stop);
    gtk_widget_class_bind_template_child(widget_class, TslBatchDialog, list);
    gtk_widget_class_bind_template_child(widget_class, TslBatchDialog, format);
    gtk_widget_class_bind_template_child(widget_class, TslBatchDialog, replace);
    gtk_widget_class_bind_template_child(widget_class, TslBatchDialog, progress);
    gtk_widget_class_bind_template_child(widget_class, TslBatchDialog, chooser);
    gtk_widget_class_bind_template_callback(widget_class, on_add);
    gtk_widget_class_bind_template_callback(widget_class, on_files_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_clear);
    gtk_widget_class_bind_template_callback(widget_class, on_choose_folder);
    gtk_widget_class_bind_template_callback(widget_class, on_apply);
    gtk_widget_class_bind_template_callback(widget_class, finish);
}

static void tsl_batch_dialog_init(TslBatchDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tsl_widget_set_label(self->format, _("Format"));
    self->paths = g_ptr_array_new_null_terminated(0, g_free, TRUE);
}

static void list_formats(TslBatchDialog *self, const TslDataset *dataset)
{
    g_autoptr(GtkStringList) names = gtk_string_list_new((const char *[]){_("Automatic"), NULL});
    size_t count = 1;

    self->formats[0] = TSL_N_FORMATS;
    for (TslFormat format = 0; format < TSL_N_FORMATS; format++) {
        if (tsl_format_check(format, dataset, NULL)) {
            gtk_string_list_take(names, g_ascii_strup(tsl_format_option()->choices[format], -1));
            self->formats[count++] = format;
        }
    }
    gtk_drop_down_set_model(self->format, G_LIST_MODEL(names));
}

TslBatchDialog *tsl_batch_dialog_new(GtkWindow *parent, TslDocument *document,
                                     TslExportExtras extras)
{
    TslBatchDialog *self = g_object_new(TSL_TYPE_BATCH_DIALOG, "transient-for", parent, NULL);
    const TslDataset *whole = tsl_document_get_inputs(document)->whole;
    g_autofree char *choices = tsl_describe_choices(tsl_document_get_scene(document));
    g_autofree char *summary =
        g_strdup_printf(_("Each file is separated with the model of “%s”, without a new fit. %s"),
                        whole->name, choices ? choices : "");

    self->model = tsl_document_to_project(document);
    self->extras = extras;
    gtk_label_set_text(self->summary, summary);
    list_formats(self, whole);
    return self;
}
