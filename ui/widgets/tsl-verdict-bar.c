#include "widgets/tsl-verdict-bar.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-option-words.h"
#include "common/tsl-widgets.h"

struct _TslVerdictBar {
    GtkBox parent_instance;
    GtkRevealer *warning_bar, *note_bar;
    GtkLabel *warning, *note, *warnings_text, *notes_text;
    GtkWidget *warnings, *notes;
    GtkButton *remedy;

    TslDocument *document;
};

G_DEFINE_FINAL_TYPE(TslVerdictBar, tsl_verdict_bar, GTK_TYPE_BOX)

/* Where no setting would help, the manual says what might. */
static void on_remedy(TslVerdictBar *self)
{
    TslDocument *document = self->document;
    const TslResult *result = tsl_scene_result(tsl_document_get_scene(document));
    const TslRemedy remedy = result->remedy;
    TslSettings settings = *tsl_document_get_settings(document);

    if (remedy == TSL_REMEDY_NONE) {
        gtk_widget_activate_action(GTK_WIDGET(self), "app.help", NULL);
        return;
    }
    tsl_remedy_apply(remedy, result->estimate->n_sources, &settings);
    tsl_document_set_settings(document, &settings);
    /* The present sources are the ones in doubt, so they are no place to go on from. */
    if (remedy != TSL_REMEDY_MORE_ITERATIONS)
        tsl_document_restart(document);
}

static void show_sentences(GtkRevealer *bar, GtkLabel *first, GtkLabel *all, GStrv sentences)
{
    const guint count = g_strv_length(sentences);

    gtk_revealer_set_reveal_child(bar, count > 0);
    if (count == 0)
        return;

    g_autofree char *joined = g_strjoinv("\n\n", sentences);
    g_autofree char *text = tsl_message_for_window(joined);
    g_autofree char *opening = tsl_message_for_window(sentences[0]);
    g_autofree char *counted = g_strdup_printf(_("1 of %u: %s"), count, opening);
    gtk_label_set_text(first, count > 1 ? counted : opening);
    gtk_label_set_text(all, text);
}

static void update(TslVerdictBar *self)
{
    const TslResult *result = tsl_scene_result(tsl_document_get_scene(self->document));

    show_sentences(self->warning_bar, self->warning, self->warnings_text, result->warnings);
    show_sentences(self->note_bar, self->note, self->notes_text, result->notes);
    gtk_button_set_label(self->remedy, result->remedy == TSL_REMEDY_NONE
                                           ? _("Open the Manual")
                                           : tsl_remedy_label(result->remedy));
}

static void tsl_verdict_bar_class_init(TslVerdictBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-verdict-bar"));
    gtk_widget_class_bind_template_child(widget_class, TslVerdictBar, warning_bar);
    gtk_widget_class_bind_template_child(widget_class, TslVerdictBar, note_bar);
    gtk_widget_class_bind_template_child(widget_class, TslVerdictBar, warning);
    gtk_widget_class_bind_template_child(widget_class, TslVerdictBar, note);
    gtk_widget_class_bind_template_child(widget_class, TslVerdictBar, warnings_text);
    gtk_widget_class_bind_template_child(widget_class, TslVerdictBar, notes_text);
    gtk_widget_class_bind_template_child(widget_class, TslVerdictBar, warnings);
    gtk_widget_class_bind_template_child(widget_class, TslVerdictBar, notes);
    gtk_widget_class_bind_template_child(widget_class, TslVerdictBar, remedy);
    gtk_widget_class_bind_template_callback(widget_class, on_remedy);
}

static void tsl_verdict_bar_init(TslVerdictBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tsl_widget_set_label(self->warnings, _("All Warnings"));
    tsl_widget_set_label(self->notes, _("All Notes"));
}

void tsl_verdict_bar_bind(TslVerdictBar *self, TslDocument *document)
{
    self->document = document;
    tsl_document_watch(document, G_CALLBACK(update), self);
}
