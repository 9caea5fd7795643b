#include "compare/tsl-run-editor.h"

#include "common/tsl-widgets.h"
#include "widgets/tsl-setting-row.h"

struct _TslRunEditor {
    GtkBox parent_instance;
    GtkLabel *title;
    GtkWidget *settings;
    GtkBox *basic, *advanced;
    TslDocument *document; /* which the rows borrow */
};

G_DEFINE_FINAL_TYPE(TslRunEditor, tsl_run_editor, GTK_TYPE_BOX)

void tsl_run_editor_show(TslRunEditor *self, const char *title, TslDocument *document)
{
    gtk_label_set_text(self->title, title);
    gtk_widget_set_visible(self->settings, document != NULL);
    if (document == self->document)
        return;
    tsl_box_clear(self->basic);
    tsl_box_clear(self->advanced);
    g_set_object(&self->document, document);
    /* All runs share the start. */
    for (TslSettingId id = 0; document && id < TSL_N_SETTINGS; id++)
        if (id != TSL_SETTING_START)
            gtk_box_append(tsl_setting_info(id)->advanced ? self->advanced : self->basic,
                           tsl_setting_row_new(document, id));
}

/* The rows are gone by now. */
static void tsl_run_editor_finalize(GObject *object)
{
    g_clear_object(&TSL_RUN_EDITOR(object)->document);
    G_OBJECT_CLASS(tsl_run_editor_parent_class)->finalize(object);
}

static void tsl_run_editor_class_init(TslRunEditorClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_run_editor_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-run-editor"));
    gtk_widget_class_bind_template_child(widget_class, TslRunEditor, title);
    gtk_widget_class_bind_template_child(widget_class, TslRunEditor, settings);
    gtk_widget_class_bind_template_child(widget_class, TslRunEditor, basic);
    gtk_widget_class_bind_template_child(widget_class, TslRunEditor, advanced);
}

static void tsl_run_editor_init(TslRunEditor *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
