#include "separate/tsl-plot-pane.h"

#include "common/tsl-widgets.h"
#include "plot/charts/tsl-columns.h"
#include "plot/charts/tsl-plots.h"
#include "separate/tsl-plot-section.h"

#define LEAST_WIDTH 272
#define WINDOW_SHARE 0.2

struct _TslPlotPane {
    AdwBin parent_instance;
    GtkBox *sections; /* one for each plot */
    GtkAdjustment *scroll;
    TslDocument *document;
    TslPin pin; /* these were shown last */
    TslProbe probe;
    const TslPlot *wanted; /* still to be scrolled to */
};

G_DEFINE_FINAL_TYPE(TslPlotPane, tsl_plot_pane, ADW_TYPE_BIN)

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

/* What was picked is explained in a plot, which comes into sight. */
static void on_view_changed(TslPlotPane *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const TslView *view = &scene->view;
    const bool has_spectrum = tsl_columns_are_spectra(scene);
    const TslProbe probe = view->probe;

    if (view->pin.is_set && (!self->pin.is_set || view->pin.site != self->pin.site ||
                             view->pin.source != self->pin.source))
        tsl_plot_pane_scroll_to(self, has_spectrum ? tsl_plot_site.name : tsl_plot_why.name);
    else if (!view->pin.is_set && probe.is_fixed &&
             (!self->probe.is_fixed || probe.site != self->probe.site))
        tsl_plot_pane_scroll_to(self, tsl_plot_site.name);
    self->pin = view->pin;
    self->probe = probe;
}

static void fit_width(GtkWidget *widget)
{
    const int width = gdk_surface_get_width(gtk_native_get_surface(gtk_widget_get_native(widget)));

    gtk_widget_set_size_request(widget, MAX((int)(WINDOW_SHARE * width), LEAST_WIDTH), -1);
}

static void tsl_plot_pane_realize(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(tsl_plot_pane_parent_class)->realize(widget);
    g_signal_connect_swapped(gtk_native_get_surface(gtk_widget_get_native(widget)), "notify::width",
                             G_CALLBACK(fit_width), widget);
    fit_width(widget);
}

static void tsl_plot_pane_unrealize(GtkWidget *widget)
{
    g_signal_handlers_disconnect_by_data(gtk_native_get_surface(gtk_widget_get_native(widget)),
                                         widget);
    GTK_WIDGET_CLASS(tsl_plot_pane_parent_class)->unrealize(widget);
}

static void tsl_plot_pane_class_init(TslPlotPaneClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    widget_class->realize = tsl_plot_pane_realize;
    widget_class->unrealize = tsl_plot_pane_unrealize;
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-plot-pane"));
    gtk_widget_class_bind_template_child(widget_class, TslPlotPane, sections);
    gtk_widget_class_bind_template_child(widget_class, TslPlotPane, scroll);
    gtk_widget_class_bind_template_callback(widget_class, scroll_to_wanted);
}

static void tsl_plot_pane_init(TslPlotPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void tsl_plot_pane_bind(TslPlotPane *self, TslDocument *document)
{
    self->document = document;
    for (size_t i = 0; i < tsl_plot_count(); i++)
        gtk_box_append(self->sections, tsl_plot_section_new(document, tsl_plot_at(i), false));
    g_signal_connect_object(document, "view-changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
}

void tsl_plot_pane_scroll_to(TslPlotPane *self, const char *plot_name)
{
    self->wanted = tsl_plot_find(plot_name);
    scroll_to_wanted(self);
}
