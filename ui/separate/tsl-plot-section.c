#include "separate/tsl-plot-section.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-scene-view.h"
#include "common/tsl-widgets.h"
#include "plot/charts/tsl-plots.h"
#include "plot/scene/tsl-nodes.h"
#include "separate/tsl-bayes-controls.h"
#include "separate/tsl-microphone-button.h"
#include "separate/tsl-scatter-menu.h"
#include "separate/tsl-steering.h"
#include "widgets/tsl-class-editor.h"
#include "widgets/tsl-setting-row.h"

#define LEAST_WIDTH 244

static GtkWidget *make_hold_switch(TslDocument *document)
{
    return tsl_setting_row_new(document, TSL_SETTING_LOCK_SPECTRA);
}

/* The controls that some plots have. Each function may be NULL. */
static const struct {
    const TslPlot *plot;
    GtkWidget *(*make_beside_title)(TslDocument *document);
    GtkWidget *(*make_over_plot)(TslDocument *document, TslPanelView *view);
    GtkWidget *(*make_under_plot)(TslDocument *document);
    void (*take_clicks)(TslDocument *document, TslPanelView *view);
} controls[] = {
    {&tsl_plot_model, .take_clicks = tsl_model_controls_attach},
    {&tsl_plot_posterior, .take_clicks = tsl_posterior_controls_attach},
    {&tsl_plot_chains, .make_beside_title = tsl_entry_button_new},
    {&tsl_plot_belief, .make_beside_title = tsl_entry_button_new},
    {&tsl_plot_scatter, tsl_scatter_menu_new, .make_over_plot = tsl_arrow_grip_new},
    {&tsl_plot_paths, .make_beside_title = tsl_microphone_button_new},
    {&tsl_plot_materials, .make_under_plot = make_hold_switch},
    {&tsl_plot_classes, .make_beside_title = tsl_class_editor_new},
    {&tsl_plot_site, .make_under_plot = tsl_adoption_buttons_new},
};

struct _TslPlotSection {
    GtkBox parent_instance;
    TslSceneView *view;

    TslDocument *document;
    const TslPlot *plot;
    bool has_centre;
    TslPin pin; /* these were drawn last */
    size_t pair[2];
    size_t entry;
    TslNode node;
    bool takes_clicks; /* so a double one does not move it */
};

G_DEFINE_FINAL_TYPE(TslPlotSection, tsl_plot_section, GTK_TYPE_BOX)

static void update(TslPlotSection *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const double magnification = tsl_panel_view_get_magnification(TSL_PANEL_VIEW(self->view));
    const double height = tsl_plot_height(self->plot, scene);

    tsl_widget_set_class(self, "lit", tsl_plot_is_lit(scene, self->plot->name));
    self->pin = scene->view.pin;
    self->entry = scene->view.entry;
    self->node = scene->view.node;
    memcpy(self->pair, scene->view.scatter_channels, sizeof self->pair);
    gtk_widget_set_visible(GTK_WIDGET(self), height > 0);
    if (!self->has_centre)
        gtk_widget_set_size_request(GTK_WIDGET(self->view), (int)(LEAST_WIDTH * magnification),
                                    (int)(height * magnification));
    tsl_scene_view_refresh(self->view);
}

/* Zooming and panning, which most changes of the view are, leave the plots as they were. */
static void on_view_changed(TslPlotSection *self)
{
    const TslView *view = &tsl_document_get_scene(self->document)->view;

    if (self->plot->follows_pointer || view->entry != self->entry || view->node != self->node ||
        view->pin.is_set != self->pin.is_set || view->pin.site != self->pin.site ||
        view->pin.source != self->pin.source ||
        memcmp(self->pair, view->scatter_channels, sizeof self->pair) != 0)
        update(self);
}

static void toggle_centre(TslPlotSection *self)
{
    TslView view = tsl_document_get_scene(self->document)->view;

    view.plot = self->has_centre ? NULL : self->plot->name;
    tsl_document_set_view(self->document, &view);
}

static void on_pressed(TslPlotSection *self, int n_presses)
{
    if (n_presses == 2 && !self->takes_clicks)
        toggle_centre(self);
}

static GtkWidget *make_centre_button(TslPlotSection *self)
{
    g_autofree char *label = g_strdup_printf(_("Enlarge “%s”"), _(self->plot->title));
    GtkWidget *button =
        self->has_centre ? tsl_icon_button_new(GTK_TYPE_BUTTON, "view-restore-symbolic",
                                               _("Back to the Pictures"))
                         : tsl_icon_button_new(GTK_TYPE_BUTTON, "view-fullscreen-symbolic", label);

    gtk_widget_set_name(button, self->has_centre ? "restore" : "enlarge");
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(toggle_centre), self);
    return button;
}

static void add_controls(TslPlotSection *self, GtkBox *header, GtkOverlay *overlay)
{
    for (size_t i = 0; i < G_N_ELEMENTS(controls); i++) {
        if (controls[i].plot != self->plot)
            continue;
        self->takes_clicks = controls[i].take_clicks != NULL;
        if (self->takes_clicks)
            controls[i].take_clicks(self->document, TSL_PANEL_VIEW(self->view));
        if (controls[i].make_beside_title)
            gtk_box_append(header, controls[i].make_beside_title(self->document));
        if (controls[i].make_over_plot)
            gtk_overlay_add_overlay(
                overlay, controls[i].make_over_plot(self->document, TSL_PANEL_VIEW(self->view)));
        if (controls[i].make_under_plot)
            gtk_box_append(GTK_BOX(self), controls[i].make_under_plot(self->document));
    }
    gtk_box_append(header, make_centre_button(self));
}

static gboolean tsl_plot_section_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(TSL_PLOT_SECTION(widget)->view));
}

static void tsl_plot_section_class_init(TslPlotSectionClass *klass)
{
    GTK_WIDGET_CLASS(klass)->grab_focus = tsl_plot_section_grab_focus;
}

static void tsl_plot_section_init(TslPlotSection *self)
{
    GtkGesture *click = gtk_gesture_click_new();

    self->view = g_object_new(TSL_TYPE_SCENE_VIEW, NULL);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
    gtk_widget_add_controller(GTK_WIDGET(self->view), GTK_EVENT_CONTROLLER(click));
}

GtkWidget *tsl_plot_section_new(TslDocument *document, const TslPlot *plot, bool has_centre)
{
    TslPlotSection *self = g_object_new(TSL_TYPE_PLOT_SECTION, "name", plot->name, "orientation",
                                        GTK_ORIENTATION_VERTICAL, "spacing", 2, NULL);
    GtkBox *header = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0));
    GtkOverlay *overlay =
        g_object_new(GTK_TYPE_OVERLAY, "child", self->view, "vexpand", has_centre, NULL);
    GtkWidget *title = tsl_label_new(_(plot->title), "heading");

    self->document = document;
    self->plot = plot;
    self->has_centre = has_centre;
    g_object_set(title, "wrap", TRUE, "hexpand", TRUE, "max-width-chars", 1, "tooltip-text",
                 _(plot->help), NULL);
    tsl_widget_set_label(self->view, _(plot->title));
    tsl_scene_view_bind(self->view, document, plot);
    gtk_box_append(header, title);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(header));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(overlay));
    add_controls(self, header, overlay);
    g_signal_connect_object(self->view, "magnified", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "view-changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
    if (plot->follows_pointer)
        g_signal_connect_object(document, "pointed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    tsl_document_watch(document, G_CALLBACK(update), self);
    return GTK_WIDGET(self);
}
