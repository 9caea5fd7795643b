#include "lessons/tsl-lesson-pane.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"

#define PANE_WIDTH 264

struct _TslLessonPane {
    GtkBox parent_instance;
    GtkWidget *header, *answer_button;
    GtkWidget *body, *viewport, *banner; /* the first is in one of the others */
    GtkScrolledWindow *scroller;
    GtkLabel *lesson_title, *progress;
    GtkLabel *texts[TSL_N_STEP_TEXTS], *headings[TSL_N_STEP_TEXTS];
    GtkButton *next;
    bool is_banner, is_asking;
};

G_DEFINE_FINAL_TYPE(TslLessonPane, tsl_lesson_pane, GTK_TYPE_BOX)

static void show_texts(TslLessonPane *self)
{
    const bool has_question = *gtk_label_get_text(self->texts[TSL_STEP_QUESTION]);
    const char *const headings[TSL_N_STEP_TEXTS] = {[TSL_STEP_TRY] = _("Try"),
                                                    [TSL_STEP_QUESTION] = _("Question"),
                                                    [TSL_STEP_NOTICE] =
                                                        has_question ? _("Answer") : _("Notice")};
    /* On a banner the answer takes the place of what led to it. */
    const bool is_left_out[TSL_N_STEP_TEXTS] = {[TSL_STEP_TEXT] = self->is_banner,
                                                [TSL_STEP_TRY] = self->is_banner && has_question &&
                                                                 !self->is_asking,
                                                [TSL_STEP_NOTICE] = self->is_asking};

    for (TslStepText text = 0; text < TSL_N_STEP_TEXTS; text++) {
        const bool is_shown = *gtk_label_get_text(self->texts[text]) && !is_left_out[text];

        gtk_widget_set_visible(GTK_WIDGET(self->texts[text]), is_shown);
        if (headings[text])
            g_object_set(self->headings[text], "label", headings[text], "visible",
                         is_shown && !self->is_banner, NULL);
    }
    gtk_widget_set_visible(self->answer_button, self->is_asking);
}

void tsl_lesson_pane_show_step(TslLessonPane *self, const GPtrArray *lessons, size_t lesson_index,
                               size_t step_index)
{
    const TslLesson *lesson = lessons->pdata[lesson_index];
    const TslLessonStep *step = lesson->steps->pdata[step_index];
    g_autofree char *heading =
        g_strdup_printf(_("Lesson %zu: %s"), lesson_index + 1, lesson->title);
    /* Translators: a step’s number, and how many steps the lesson has. */
    g_autofree char *progress = g_strdup_printf(_("%zu of %u"), step_index + 1, lesson->steps->len);

    gtk_label_set_text(self->lesson_title, lesson->path ? lesson->title : heading);
    for (TslStepText text = 0; text < TSL_N_STEP_TEXTS; text++)
        gtk_label_set_text(self->texts[text], step->texts[text] ? step->texts[text] : "");
    self->is_asking = step->texts[TSL_STEP_QUESTION] != NULL;
    show_texts(self);
    gtk_label_set_text(self->progress, progress);
    gtk_button_set_label(self->next,
                         step_index + 1 < lesson->steps->len || lesson_index + 1 < lessons->len
                             ? _("Next")
                             : _("Finish"));
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
    gtk_widget_show(GTK_WIDGET(self));
}

bool tsl_lesson_pane_answer(TslLessonPane *self)
{
    const bool was_asking = self->is_asking;

    self->is_asking = false;
    show_texts(self);
    return was_asking;
}

void tsl_lesson_pane_set_banner(TslLessonPane *self, bool is_banner)
{
    self->is_banner = is_banner;
    gtk_widget_set_visible(self->header, !is_banner);
    gtk_widget_set_visible(GTK_WIDGET(self->scroller), !is_banner);
    gtk_widget_set_visible(self->banner, is_banner);

    /* A scrolled window would not grow with the lines of a banner. */
    G_GNUC_UNUSED g_autoptr(GtkWidget) held = g_object_ref(self->body);
    g_object_set(gtk_widget_get_parent(self->body), "child", NULL, NULL);
    g_object_set(is_banner ? self->banner : self->viewport, "child", self->body, NULL);
    g_object_set(self, "orientation",
                 is_banner ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL, "width-request",
                 PANE_WIDTH, "hexpand", is_banner, "vexpand", !is_banner, NULL);
    show_texts(self);
}

static void tsl_lesson_pane_class_init(TslLessonPaneClass *klass)
{
    static const char *const heading_names[TSL_N_STEP_TEXTS] = {
        [TSL_STEP_TRY] = "try_heading", "question_heading", "notice_heading"};
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-lesson-pane"));
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, header);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, answer_button);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, scroller);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, body);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, viewport);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, banner);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, lesson_title);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, progress);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, next);
    for (TslStepText text = 0; text < TSL_N_STEP_TEXTS; text++) {
        const gssize place = (gssize)(text * sizeof(GtkLabel *));

        gtk_widget_class_bind_template_child_full(widget_class, tsl_step_text_names[text], FALSE,
                                                  G_STRUCT_OFFSET(TslLessonPane, texts) + place);
        if (heading_names[text])
            gtk_widget_class_bind_template_child_full(widget_class, heading_names[text], FALSE,
                                                      G_STRUCT_OFFSET(TslLessonPane, headings) +
                                                          place);
    }
}

static void tsl_lesson_pane_init(TslLessonPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tsl_lesson_pane_set_banner(self, false);
}
