#include "shell/tsl-gallery.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "examples/tsl-example.h"
#include "lessons/tsl-lesson.h"
#include "plot/pictures/tsl-pictures.h"

#define THUMBNAIL_WIDTH 232
#define THUMBNAIL_HEIGHT 116
#define THUMBNAIL_SCALE 2

struct _TslGallery {
    AdwBin parent_instance;
    GtkFlowBox *cards;
    GtkBox *lessons;
};

G_DEFINE_FINAL_TYPE(TslGallery, tsl_gallery, ADW_TYPE_BIN)

static void draw_thumbnail(GTask *task, gpointer source G_GNUC_UNUSED, gpointer example,
                           GCancellable *cancellable G_GNUC_UNUSED)
{
    const TslTheme theme = tsl_theme_default(false);
    const TslRect area = {0, 0, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT};
    g_autoptr(TslDataset) dataset = tsl_example_kept_dataset(example, NULL);
    g_autoptr(TslCanvas) canvas =
        tsl_canvas_new_image(area.width, area.height, THUMBNAIL_SCALE, &theme);

    /* If memory is short the thumbnail stays clear; opening the example will say why. */
    if (dataset)
        tsl_thumbnail_draw(canvas, dataset, area);
    g_task_return_pointer(task, tsl_texture_from_canvas(canvas), g_object_unref);
}

static void on_thumbnail_drawn(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    g_autoptr(GtkPicture) picture = data;
    g_autoptr(GdkPaintable) texture = g_task_propagate_pointer(G_TASK(result), NULL);

    gtk_picture_set_paintable(picture, texture);
}

static GtkWidget *make_thumbnail(const TslExample *example)
{
    GtkWidget *picture =
        g_object_new(GTK_TYPE_PICTURE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    /* As an overlay the picture takes the size that it is given, whatever its texture's. */
    GtkWidget *frame = gtk_overlay_new();
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_thumbnail_drawn, g_object_ref(picture));

    gtk_picture_set_content_fit(GTK_PICTURE(picture), GTK_CONTENT_FIT_COVER);
    gtk_overlay_add_overlay(GTK_OVERLAY(frame), picture);
    gtk_widget_set_size_request(frame, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT);
    g_task_set_task_data(task, (gpointer)example, NULL);
    g_task_run_in_thread(task, draw_thumbnail);
    return frame;
}

static GtkWidget *make_text(const char *text, const char *css_class)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "xalign", 0.0,
                                    "max-width-chars", 1, NULL);

    gtk_widget_add_css_class(label, css_class);
    return label;
}

static void add_card(TslGallery *self, const TslExample *example)
{
    GtkWidget *button = gtk_button_new();
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));

    gtk_box_append(box, make_thumbnail(example));
    gtk_box_append(box, make_text(_(example->title), "heading"));
    gtk_box_append(box, make_text(_(example->description), "dim-label"));

    gtk_button_set_child(GTK_BUTTON(button), GTK_WIDGET(box));
    gtk_widget_add_css_class(button, "card");
    gtk_widget_set_overflow(button, GTK_OVERFLOW_HIDDEN);
    tsl_widget_set_label(button, _(example->title));
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", example->id);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.open-example");
    gtk_flow_box_append(self->cards, button);
    gtk_widget_set_focusable(gtk_widget_get_parent(button), FALSE);
}

static void add_lesson(TslGallery *self, const TslLesson *lesson, guint index)
{
    g_autofree char *title = g_strdup_printf("%u. %s", index + 1, lesson->title);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "has-frame", FALSE, NULL);
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 1));

    gtk_box_append(box, make_text(title, "heading"));
    gtk_box_append(box, make_text(lesson->summary, "dim-label"));
    gtk_button_set_child(GTK_BUTTON(button), GTK_WIDGET(box));
    tsl_widget_set_label(button, title);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", index);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "lesson.open");
    gtk_box_append(self->lessons, button);
}

static void tsl_gallery_class_init(TslGalleryClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-gallery"));
    gtk_widget_class_bind_template_child(widget_class, TslGallery, cards);
    gtk_widget_class_bind_template_child(widget_class, TslGallery, lessons);
}

static void tsl_gallery_init(TslGallery *self)
{
    g_autoptr(GPtrArray) lessons = tsl_lessons_load();

    gtk_widget_init_template(GTK_WIDGET(self));
    for (guint i = 0; i < lessons->len; i++)
        add_lesson(self, lessons->pdata[i], i);
    for (size_t i = 0; i < tsl_example_count(); i++)
        add_card(self, tsl_example_at(i));
}
