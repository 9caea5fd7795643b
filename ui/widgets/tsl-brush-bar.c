#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "plot/scene/tsl-names.h"
#include "widgets/tsl-brush.h"
#include "widgets/tsl-class-editor.h"

#define SWATCH_SIZE 18
#define WIDEST_BRUSH 501

#define TSL_TYPE_BRUSH_BAR (tsl_brush_bar_get_type())
G_DECLARE_FINAL_TYPE(TslBrushBar, tsl_brush_bar, TSL, BRUSH_BAR, AdwBin)

struct _TslBrushBar {
    AdwBin parent_instance;
    TslDocument *document;
    GtkWidget *labels[TSL_MAX_CLASSES + 1]; /* the eraser, and then the classes */
    GtkWidget *editor, *entropy, *fill, *clear;
};

G_DEFINE_FINAL_TYPE(TslBrushBar, tsl_brush_bar, ADW_TYPE_BIN)

static size_t label_of(gpointer widget)
{
    return GPOINTER_TO_SIZE(g_object_get_data(widget, "held-to"));
}

static void update(TslBrushBar *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const size_t n_classes = tsl_scene_most_classes(scene);

    /* A start has no classes yet, and the bar is not to jump meanwhile. */
    for (size_t k = 0; k < TSL_MAX_CLASSES && n_classes > 0; k++) {
        GtkWidget *button = self->labels[k + 1];
        g_autofree char *name = tsl_class_label(scene, k);

        gtk_widget_set_visible(button, k < n_classes);
        gtk_widget_set_tooltip_text(button, name);
        tsl_widget_set_label(button, name);
        gtk_widget_queue_draw(gtk_button_get_child(GTK_BUTTON(button)));
    }
    if (n_classes > 0 && tsl_brush_of(self->document)->label > n_classes)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->labels[1]), TRUE);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->entropy),
                                 tsl_row_is_shown(scene, TSL_ROW_ENTROPIES));
    gtk_widget_set_visible(self->editor, tsl_scene_has_one_map(scene));
    gtk_widget_set_visible(self->fill, scene->view.probe.is_fixed);
    gtk_widget_set_sensitive(self->clear,
                             tsl_document_get_settings(self->document)->painting != NULL);
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer document)
{
    const size_t label = label_of(gtk_widget_get_parent(GTK_WIDGET(area)));
    const TslTheme theme = tsl_widget_theme(GTK_WIDGET(area));
    const TslColour colour =
        tsl_scene_shown_class_colour(tsl_document_get_scene(document), label - 1);
    const double ink = 0.3 * colour.red + 0.6 * colour.green + 0.1 * colour.blue < 0.5;
    const TslRect all = {0, 0, width, height};
    g_autoptr(TslCanvas) canvas = tsl_canvas_new(cr, &theme);
    g_autofree char *number = g_strdup_printf("%zu", label);

    tsl_canvas_fill(canvas, all, colour);
    tsl_canvas_text(
        canvas, tsl_rect_centre(all),
        (TslTextStyle){.align = TSL_ALIGN_CENTRE, .colour = &(TslColour){ink, ink, ink, 1}},
        number);
}

static void on_label_chosen(GtkToggleButton *button, TslBrushBar *self)
{
    if (gtk_toggle_button_get_active(button))
        tsl_brush_of(self->document)->label = label_of(button);
}

static GtkWidget *make_label_button(TslBrushBar *self, size_t label)
{
    GtkWidget *button =
        tsl_icon_button_new(GTK_TYPE_TOGGLE_BUTTON, "edit-clear-symbolic", _("Eraser"));
    g_autofree char *name = g_strdup_printf("brush-%zu", label);

    gtk_widget_set_name(button, name);
    g_object_set_data(G_OBJECT(button), "held-to", GSIZE_TO_POINTER(label));
    if (label > 0) {
        GtkWidget *swatch =
            g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE, "content-height",
                         SWATCH_SIZE, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER,
                         "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

        gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, self->document, NULL);
        gtk_button_set_child(GTK_BUTTON(button), swatch);
        gtk_toggle_button_set_group(GTK_TOGGLE_BUTTON(button), GTK_TOGGLE_BUTTON(self->labels[0]));
        gtk_widget_hide(button);
    }
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button),
                                 label == tsl_brush_of(self->document)->label);
    g_signal_connect(button, "toggled", G_CALLBACK(on_label_chosen), self);
    return button;
}

static void on_resized(GtkSpinButton *spin, TslBrushBar *self)
{
    tsl_brush_of(self->document)->radius = (size_t)gtk_spin_button_get_value_as_int(spin) / 2;
}

static GtkWidget *make_size(TslBrushBar *self)
{
    GtkWidget *spin = gtk_spin_button_new_with_range(1, WIDEST_BRUSH, 2);

    g_object_set(spin, "name", "brush-size", "snap-to-ticks", TRUE, "value",
                 (double)(2 * tsl_brush_of(self->document)->radius + 1), "tooltip-text",
                 _("Width of the Brush, in Pixels"), NULL);
    tsl_widget_set_label(spin, _("Width of the Brush, in Pixels"));
    g_signal_connect(spin, "value-changed", G_CALLBACK(on_resized), self);
    return spin;
}

static void on_entropy_toggled(TslBrushBar *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const bool is_shown = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->entropy));
    TslView view = scene->view;

    if (is_shown == tsl_row_is_shown(scene, TSL_ROW_ENTROPIES))
        return;
    tsl_view_show_row(&view, TSL_ROW_ENTROPIES, is_shown);
    if (view.solo.row == TSL_ROW_LABELS || view.solo.row == TSL_ROW_ENTROPIES)
        view.solo.row = is_shown ? TSL_ROW_ENTROPIES : TSL_ROW_LABELS;
    tsl_document_set_view(self->document, &view);
}

/* The way to paint without a pointer. A region is one stroke, to and fro. */
static void fill_picked(TslBrushBar *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const TslProbe probe = scene->view.probe;
    const size_t width = tsl_scene_dataset(scene)->grid.width;
    const size_t source = scene->view.pin.is_set ? scene->view.pin.source : scene->view.solo.index;
    g_autofree TslSitePlace *points = g_new(TslSitePlace, 2 * probe.height);
    TslBrushStroke stroke = *tsl_brush_of(self->document);

    for (size_t i = 0; i < 2 * probe.height; i++)
        points[i] = (TslSitePlace){probe.site % width + (i + 1) / 2 % 2 * (probe.width - 1),
                                   probe.site / width + i / 2};
    stroke.map = source < tsl_count_label_maps(tsl_scene_result(scene)) ? source : 0;
    stroke.radius = probe.width * probe.height > 1 ? 0 : stroke.radius;
    stroke.n_points = 2 * probe.height;
    stroke.points = points;
    tsl_brush_apply(self->document, &stroke);
}

static void clear_strokes(TslBrushBar *self)
{
    TslSettings settings = *tsl_document_get_settings(self->document);

    settings.painting = NULL;
    tsl_document_change_settings(self->document, &settings, _("Removal of the strokes"));
}

static GtkWidget *add_button(TslBrushBar *self, GtkBox *box, GtkWidget *button, const char *name,
                             GCallback clicked)
{
    gtk_widget_set_name(button, name);
    g_signal_connect_data(button, GTK_IS_TOGGLE_BUTTON(button) ? "toggled" : "clicked", clicked,
                          self, NULL, G_CONNECT_SWAPPED);
    gtk_box_append(box, button);
    return button;
}

static void add_controls(TslBrushBar *self, GtkBox *box)
{
    for (size_t label = 0; label <= TSL_MAX_CLASSES; label++)
        self->labels[label] = make_label_button(self, label);
    for (size_t i = 1; i <= G_N_ELEMENTS(self->labels); i++)
        gtk_box_append(box, self->labels[i % G_N_ELEMENTS(self->labels)]);
    if (tsl_scene_dataset(tsl_document_get_scene(self->document))->grid.kind == TSL_KIND_IMAGE)
        gtk_box_append(box, make_size(self));
    self->fill = add_button(self, box,
                            tsl_icon_button_new(GTK_TYPE_BUTTON, "color-select-symbolic",
                                                _("Paint the Picked Site or Region")),
                            "brush-fill", G_CALLBACK(fill_picked));
    gtk_box_append(box, g_object_new(ADW_TYPE_BIN, "hexpand", TRUE, NULL));
    self->entropy = add_button(
        self, box,
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Doubt"), "has-frame", FALSE,
                     "tooltip-text",
                     _("Show the Label Entropy, Which Is High Where a Stroke Helps Most"), NULL),
        "brush-entropy", G_CALLBACK(on_entropy_toggled));
    self->editor = tsl_class_editor_new(self->document);
    gtk_box_append(box, self->editor);
    self->clear = add_button(
        self, box,
        tsl_icon_button_new(GTK_TYPE_BUTTON, "user-trash-symbolic", _("Remove All Strokes")),
        "brush-clear", G_CALLBACK(clear_strokes));
}

/* What is painted has to be seen. */
static void show_labels(TslDocument *document)
{
    const TslScene *scene = tsl_document_get_scene(document);
    TslView view = scene->view;

    view.plot = NULL;
    tsl_view_show_row(&view, TSL_ROW_LABELS, true);
    if (!tsl_row_lies_behind(scene, TSL_ROW_LABELS))
        view.solo = (TslPlaneId){
            TSL_ROW_LABELS,
            view.solo.index < tsl_row(TSL_ROW_LABELS)->count(scene) ? view.solo.index : 0};
    tsl_document_set_view(document, &view);
}

static void tsl_brush_bar_class_init(TslBrushBarClass *klass G_GNUC_UNUSED)
{
}

static void tsl_brush_bar_init(TslBrushBar *self G_GNUC_UNUSED)
{
}

GtkWidget *tsl_brush_bar_new(TslDocument *document)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 2, NULL);
    TslBrushBar *self = g_object_new(TSL_TYPE_BRUSH_BAR, "child",
                                     g_object_new(GTK_TYPE_SCROLLED_WINDOW, "vscrollbar-policy",
                                                  GTK_POLICY_NEVER, "child", box, NULL),
                                     NULL);

    self->document = document;
    gtk_widget_add_css_class(GTK_WIDGET(box), "view-bar");
    add_controls(self, box);
    show_labels(document);
    tsl_document_watch(document, G_CALLBACK(update), self);
    g_signal_connect_object(document, "view-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
