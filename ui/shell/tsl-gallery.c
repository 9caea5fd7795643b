#include "shell/tsl-gallery.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-panel-view.h"
#include "common/tsl-widgets.h"
#include "examples/tsl-example.h"
#include "lessons/tsl-lesson.h"
#include "plot/pictures/tsl-pictures.h"

#define THUMBNAIL_WIDTH 232
#define THUMBNAIL_HEIGHT 116

struct _TslGallery {
    AdwBin parent_instance;
    GtkFlowBox *cards;
    GtkBox *lessons;
};

G_DEFINE_FINAL_TYPE(TslGallery, tsl_gallery, ADW_TYPE_BIN)

static void draw_thumbnail(TslCanvas *canvas, gconstpointer example, TslRect area)
{
    g_autoptr(TslDataset) dataset = tsl_example_kept_dataset(example, NULL);

    /* If memory is short the thumbnail stays clear; opening the example will say why. */
    if (dataset)
        tsl_thumbnail_draw(canvas, dataset, area);
}

static GtkWidget *make_thumbnail(const TslExample *example)
{
    g_autoptr(TslPanel) panel =
        tsl_panel_new((TslPanel){.draw = draw_thumbnail, .data = (gpointer)example});
    TslPanelView *view =
        g_object_new(TSL_TYPE_PANEL_VIEW, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                     "width-request", THUMBNAIL_WIDTH, "height-request", THUMBNAIL_HEIGHT,
                     "focusable", FALSE, "can-target", FALSE, NULL);

    tsl_panel_view_set_panel(view, panel);
    return GTK_WIDGET(view);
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
