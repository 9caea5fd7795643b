#include "separate/tsl-plot-pane.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-scene-view.h"
#include "common/tsl-widgets.h"
#include "plot/charts/tsl-plots.h"

#define LEAST_WIDTH 260

struct _TslPlotPane {
    AdwBin parent_instance;
    GtkBox *sections; /* a box for each plot, which ends with its TslSceneView */
    GtkWidget *pair_button;
    GtkStringList *channel_names;
    GtkDropDown *across;
    GtkDropDown *upward;
    GtkAdjustment *scroll;
    TslDocument *document;
    TslPin pin;            /* that was shown last */
    const TslPlot *wanted; /* still to be scrolled to */
};

G_DEFINE_FINAL_TYPE(TslPlotPane, tsl_plot_pane, ADW_TYPE_BIN)

static void update(TslPlotPane *self)
{
    GtkWidget *section = gtk_widget_get_first_child(GTK_WIDGET(self->sections));

    for (size_t i = 0; section; i++, section = gtk_widget_get_next_sibling(section)) {
        GtkWidget *view = gtk_widget_get_last_child(section);
        const double magnification = tsl_panel_view_get_magnification(TSL_PANEL_VIEW(view));
        const double height =
            tsl_plot_height(tsl_plot_at(i), tsl_document_get_scene(self->document));

        gtk_widget_set_visible(section, height > 0);
        gtk_widget_set_size_request(view, (int)(LEAST_WIDTH * magnification),
                                    (int)(height * magnification));
        tsl_scene_view_refresh(TSL_SCENE_VIEW(view));
    }
}

/* The sections are measured, since they may not have their places yet. */
static gboolean scroll(GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED,
                       gpointer data G_GNUC_UNUSED)
{
    TslPlotPane *self = TSL_PLOT_PANE(widget);

    if (!self->wanted || gtk_adjustment_get_page_size(self->scroll) == 0)
        return G_SOURCE_REMOVE;

    GtkWidget *section = gtk_widget_get_first_child(GTK_WIDGET(self->sections));
    int top = 0;

    for (size_t i = 0; section; i++, section = gtk_widget_get_next_sibling(section)) {
        int height = 0;

        if (!gtk_widget_get_visible(section))
            continue;
        if (tsl_plot_at(i) == self->wanted) {
            self->wanted = NULL;
            gtk_adjustment_set_value(self->scroll, top);
            break;
        }
        gtk_widget_measure(section, GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
        top += height + gtk_box_get_spacing(self->sections);
    }
    return G_SOURCE_REMOVE;
}

/* A value that is set while the pane gets its size would not move it. */
static void scroll_to_wanted(TslPlotPane *self)
{
    if (self->wanted)
        gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll, NULL, NULL);
}

static void on_view_changed(TslPlotPane *self)
{
    const TslPin pin = tsl_document_get_scene(self->document)->view.pin;

    if (pin.is_set == self->pin.is_set && pin.site == self->pin.site &&
        pin.source == self->pin.source)
        return;
    self->pin = pin;
    update(self);
    if (pin.is_set)
        tsl_plot_pane_scroll_to(self, tsl_plot_why.name);
}

static void on_pair_chosen(TslPlotPane *self)
{
    if (!self->document)
        return;

    TslView view = tsl_document_get_scene(self->document)->view;
    view.scatter_channels[0] = gtk_drop_down_get_selected(self->across);
    view.scatter_channels[1] = gtk_drop_down_get_selected(self->upward);
    tsl_document_set_view(self->document, &view);
    update(self);
}

static void add_section(TslPlotPane *self, const TslPlot *plot)
{
    GtkBox *section = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2));
    GtkBox *header = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
    GtkWidget *title = g_object_new(GTK_TYPE_LABEL, "label", _(plot->title), "xalign", 0.0, "wrap",
                                    TRUE, "tooltip-text", _(plot->help), NULL);
    TslSceneView *view = g_object_new(TSL_TYPE_SCENE_VIEW, "tooltip-text", _(plot->help), NULL);

    gtk_widget_add_css_class(title, "heading");
    gtk_box_append(header, title);
    if (plot->uses_channel_pair)
        gtk_box_append(header, self->pair_button);
    tsl_widget_set_label(view, _(plot->title));
    tsl_scene_view_bind(view, self->document, plot);

    gtk_box_append(section, GTK_WIDGET(header));
    gtk_box_append(section, GTK_WIDGET(view));
    gtk_box_append(self->sections, GTK_WIDGET(section));
    g_signal_connect_object(view, "magnified", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
}

static void tsl_plot_pane_class_init(TslPlotPaneClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-plot-pane"));
    gtk_widget_class_bind_template_child(widget_class, TslPlotPane, sections);
    gtk_widget_class_bind_template_child(widget_class, TslPlotPane, pair_button);
    gtk_widget_class_bind_template_child(widget_class, TslPlotPane, channel_names);
    gtk_widget_class_bind_template_child(widget_class, TslPlotPane, across);
    gtk_widget_class_bind_template_child(widget_class, TslPlotPane, upward);
    gtk_widget_class_bind_template_child(widget_class, TslPlotPane, scroll);
    gtk_widget_class_bind_template_callback(widget_class, scroll_to_wanted);
    gtk_widget_class_bind_template_callback(widget_class, on_pair_chosen);
}

static void tsl_plot_pane_init(TslPlotPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void tsl_plot_pane_bind(TslPlotPane *self, TslDocument *document)
{
    const TslScene *scene = tsl_document_get_scene(document);
    const TslDataset *dataset = tsl_scene_dataset(scene);

    for (size_t i = 0; i < dataset->n_data; i++)
        gtk_string_list_append(self->channel_names, tsl_channel_title(dataset->data[i]));
    gtk_drop_down_set_selected(self->across, (guint)scene->view.scatter_channels[0]);
    gtk_drop_down_set_selected(self->upward, (guint)scene->view.scatter_channels[1]);

    self->document = document;
    for (size_t i = 0; i < tsl_plot_count(); i++)
        add_section(self, tsl_plot_at(i));
    tsl_document_watch(document, G_CALLBACK(update), self);
    g_signal_connect_object(document, "view-changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
}

void tsl_plot_pane_scroll_to(TslPlotPane *self, const char *plot_name)
{
    for (size_t i = 0; i < tsl_plot_count(); i++)
        if (g_str_equal(tsl_plot_at(i)->name, plot_name))
            self->wanted = tsl_plot_at(i);
    scroll_to_wanted(self);
}
