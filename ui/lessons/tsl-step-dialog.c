#include "lessons/tsl-step-dialog.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-widgets.h"

struct _TslStepDialog {
    AdwWindow parent_instance;
    GtkListBox *rows;
    GtkEditable *entries[TSL_N_STEP_TEXTS];
    GtkLabel *problem;
    GtkButton *add_button;
    TslLessonStep *step;
    char *path;
};

G_DEFINE_FINAL_TYPE(TslStepDialog, tsl_step_dialog, ADW_TYPE_WINDOW)

void tsl_step_dialog_add_to(TslStepDialog *self, const char *path)
{
    const bool is_named = g_str_has_suffix(path, TSL_LESSON_SUFFIX);
    g_autofree char *whole = g_strconcat(
        path, is_named || g_file_test(path, G_FILE_TEST_EXISTS) ? "" : TSL_LESSON_SUFFIX, NULL);
    g_autoptr(GError) error = NULL;

    if (!tsl_lesson_append(whole, self->step, &error)) {
        gtk_label_set_text(self->problem, error->message);
        return;
    }
    g_signal_emit_by_name(self, "added", whole);
    gtk_window_close(GTK_WINDOW(self));
}

static void on_add(GtkWidget *widget, const char *name G_GNUC_UNUSED, GVariant *target)
{
    TslStepDialog *self = TSL_STEP_DIALOG(widget);
    const char *which = g_variant_get_string(target, NULL);
    const TslFileQuestion new_one = {_("New Lesson"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                     "my" TSL_LESSON_SUFFIX};
    const TslFileQuestion other = {_("Add to a Lesson"), .action = GTK_FILE_CHOOSER_ACTION_OPEN};

    if (g_str_equal(which, "last"))
        tsl_step_dialog_add_to(self, self->path);
    else
        tsl_ask_for_file(self, g_str_equal(which, "new") ? new_one : other,
                         G_CALLBACK(tsl_step_dialog_add_to), self);
}

static void on_changed(TslStepDialog *self)
{
    char **texts = self->step->texts;

    for (TslStepText text = 0; text < TSL_N_STEP_TEXTS; text++) {
        g_free(texts[text]);
        texts[text] = g_strstrip(g_strdup(gtk_editable_get_text(self->entries[text])));
        if (!*texts[text])
            g_clear_pointer(&texts[text], g_free);
    }
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "step.add",
                                  texts[TSL_STEP_TITLE] &&
                                      (texts[TSL_STEP_NOTICE] || !texts[TSL_STEP_QUESTION]));
}

static void tsl_step_dialog_finalize(GObject *object)
{
    tsl_lesson_step_free(TSL_STEP_DIALOG(object)->step);
    g_free(TSL_STEP_DIALOG(object)->path);
    G_OBJECT_CLASS(tsl_step_dialog_parent_class)->finalize(object);
}

static void tsl_step_dialog_class_init(TslStepDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_step_dialog_finalize;
    g_signal_new("added", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_STRING);
    gtk_widget_class_install_action(widget_class, "step.add", "s", on_add);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-step-dialog"));
    gtk_widget_class_bind_template_child(widget_class, TslStepDialog, rows);
    gtk_widget_class_bind_template_child(widget_class, TslStepDialog, problem);
    gtk_widget_class_bind_template_child(widget_class, TslStepDialog, add_button);
}

static void tsl_step_dialog_init(TslStepDialog *self)
{
    const char *const titles[TSL_N_STEP_TEXTS] = {_("Title"), _("Text"), _("Try"), _("Question"),
                                                  _("Notice, or the answer")};

    gtk_widget_init_template(GTK_WIDGET(self));
    for (TslStepText text = 0; text < TSL_N_STEP_TEXTS; text++) {
        self->entries[text] = g_object_new(ADW_TYPE_ENTRY_ROW, "name", tsl_step_text_names[text],
                                           "title", titles[text], NULL);
        g_signal_connect_swapped(self->entries[text], "changed", G_CALLBACK(on_changed), self);
        gtk_list_box_append(self->rows, GTK_WIDGET(self->entries[text]));
    }
}

TslStepDialog *tsl_step_dialog_new(GtkWindow *parent, TslLessonStep *step, const char *path)
{
    TslStepDialog *self = g_object_new(TSL_TYPE_STEP_DIALOG, "transient-for", parent, NULL);
    g_autofree char *name = g_filename_display_basename(path ? path : "");
    g_autofree char *label = g_strdup_printf(_("Add to “%s”"), name);

    self->step = step;
    self->path = g_strdup(path);
    gtk_button_set_label(self->add_button, label);
    gtk_widget_set_visible(GTK_WIDGET(self->add_button), path != NULL);
    on_changed(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->entries[TSL_STEP_TITLE]));
    return self;
}
