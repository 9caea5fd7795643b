#include "lessons/tsl-lesson-pane.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"

#define PANE_WIDTH 300

struct _TslLessonPane {
    GtkBox parent_instance;
    GtkWidget *header, *banner;
    GtkScrolledWindow *scroller;
    GtkLabel *lesson_title, *title, *text, *to_try, *to_notice, *progress;
    GtkButton *next;
};

G_DEFINE_FINAL_TYPE(TslLessonPane, tsl_lesson_pane, GTK_TYPE_BOX)

void tsl_lesson_pane_show_step(TslLessonPane *self, const GPtrArray *lessons, size_t lesson_index,
                               size_t step_index)
{
    const TslLesson *lesson = lessons->pdata[lesson_index];
    const TslLessonStep *step = lesson->steps->pdata[step_index];
    g_autofree char *heading =
        g_strdup_printf(_("Lesson %zu: %s"), lesson_index + 1, _(lesson->title));
    /* Translators: a step’s number, and how many steps the lesson has. */
    g_autofree char *progress = g_strdup_printf(_("%zu of %u"), step_index + 1, lesson->steps->len);

    gtk_label_set_text(self->lesson_title, heading);
    gtk_label_set_text(self->title, _(step->title));
    gtk_label_set_text(self->text, _(step->text));
    gtk_label_set_text(self->to_try, _(step->to_try));
    gtk_label_set_text(self->to_notice, _(step->to_notice));
    gtk_label_set_text(self->progress, progress);
    gtk_button_set_label(self->next, step_index + 1 < lesson->steps->len ? _("Next")
                                     : lesson_index + 1 < lessons->len   ? _("Next Lesson")
                                                                         : _("Finish"));
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
    gtk_widget_show(GTK_WIDGET(self));
}

void tsl_lesson_pane_set_banner(TslLessonPane *self, bool is_banner)
{
    gtk_widget_set_visible(self->header, !is_banner);
    gtk_widget_set_visible(GTK_WIDGET(self->scroller), !is_banner);
    gtk_widget_set_visible(self->banner, is_banner);
    g_object_set(self, "orientation",
                 is_banner ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL, "width-request",
                 PANE_WIDTH, "hexpand", is_banner, "vexpand", !is_banner, NULL);
}

static void tsl_lesson_pane_class_init(TslLessonPaneClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-lesson-pane"));
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, header);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, banner);

    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, scroller);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, lesson_title);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, title);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, text);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, to_try);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, to_notice);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, progress);
    gtk_widget_class_bind_template_child(widget_class, TslLessonPane, next);
}

static void tsl_lesson_pane_init(TslLessonPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tsl_lesson_pane_set_banner(self, false);
}
