#include "separate/tsl-separate-page.h"

#include "common/tsl-flap.h"
#include "common/tsl-widgets.h"
#include "input/tsl-describe.h"
#include "plot/charts/tsl-plots.h"
#include "separate/tsl-part-bar.h"
#include "separate/tsl-plot-pane.h"
#include "separate/tsl-plot-section.h"
#include "separate/tsl-sidebar.h"
#include "widgets/tsl-picture-area.h"
#include "widgets/tsl-rows-menu.h"
#include "widgets/tsl-run-bar.h"
#include "widgets/tsl-tool-chooser.h"
#include "widgets/tsl-verdict-bar.h"
#include "widgets/tsl-view-bar.h"

struct _TslSeparatePage {
    GtkBox parent_instance;
    AdwFlap *settings_flap, *plots_flap;
    TslSidebar *sidebar;
    TslPictureArea *pictures;
    TslPlotPane *plots;
    TslPartBar *part_bar;
    TslRunBar *run_bar;
    TslVerdictBar *verdict;
    AdwBin *view_bar, *tool_options, *centre;

    TslDocument *document;
    const TslPlot *central; /* the plot in the centre, or NULL */
    bool had_pin;
};

G_DEFINE_FINAL_TYPE(TslSeparatePage, tsl_separate_page, GTK_TYPE_BOX)

static void on_run_action(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    TslDocument *document = TSL_SEPARATE_PAGE(widget)->document;

    if (g_str_equal(name, "run.step"))
        tsl_document_step(document);
    else if (g_str_equal(name, "run.step-part"))
        tsl_document_step_part(document);
    else if (g_str_equal(name, "run.back"))
        tsl_document_back(document);
    else if (g_str_equal(name, "run.restart"))
        tsl_document_restart(document);
    else
        tsl_document_toggle(document);
}

static void on_zoom(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    tsl_picture_area_zoom(TSL_SEPARATE_PAGE(widget)->pictures,
                          g_str_equal(name, "view.zoom-in") ? TSL_ZOOM_STEP : 1 / TSL_ZOOM_STEP);
}

static void on_show_all(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                        GVariant *parameter G_GNUC_UNUSED)
{
    TslDocument *document = TSL_SEPARATE_PAGE(widget)->document;
    TslView view = tsl_document_get_scene(document)->view;

    view.zoom = 1;
    view.plot = NULL;
    view.has_solo = view.pin.is_set = view.probe.is_fixed = false;
    tsl_document_set_view(document, &view);
}

/* A plot with nothing to show gives the centre back to the pictures meanwhile. */
static void update_centre(TslSeparatePage *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const TslPlot *wanted = tsl_plot_find(scene->view.plot);
    const TslPlot *plot = wanted && tsl_plot_height(wanted, scene) > 0 ? wanted : NULL;

    if (plot == self->central)
        return;
    self->central = plot;
    gtk_widget_set_visible(GTK_WIDGET(self->centre), plot != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->pictures), !plot);
    if (plot)
        adw_bin_set_child(self->centre, tsl_plot_section_new(self->document, plot, true));
    gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void on_view_changed(TslSeparatePage *self)
{
    const TslView *view = &tsl_document_get_scene(self->document)->view;
    const bool has_pin = view->pin.is_set || view->probe.is_fixed;

    /* What was picked is explained among the plots. */
    if (has_pin && !self->had_pin)
        tsl_flap_reveal(self->plots_flap, true);
    self->had_pin = has_pin;
    update_centre(self);
}

static void update(TslSeparatePage *self)
{
    const TslTimelineState timeline = tsl_document_get_timeline(self->document);
    const bool goes_on = tsl_document_get_state(self->document) != TSL_RUN_FINISHED;

    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.step", goes_on);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.step-part", goes_on);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.back",
                                  timeline.can_move && timeline.iteration > 0);
    update_centre(self);
}

static gboolean tsl_separate_page_grab_focus(GtkWidget *widget)
{
    TslSeparatePage *self = TSL_SEPARATE_PAGE(widget);

    return gtk_widget_grab_focus(self->central ? adw_bin_get_child(self->centre)
                                               : GTK_WIDGET(self->pictures));
}

/* The widgets that borrow the document are gone by now. */
static void tsl_separate_page_finalize(GObject *object)
{
    TslSeparatePage *self = TSL_SEPARATE_PAGE(object);

    g_object_unref(self->document);
    G_OBJECT_CLASS(tsl_separate_page_parent_class)->finalize(object);
}

static void tsl_separate_page_class_init(TslSeparatePageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_separate_page_finalize;
    widget_class->grab_focus = tsl_separate_page_grab_focus;

    gtk_widget_class_install_action(widget_class, "run.toggle", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.step", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.step-part", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.back", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.restart", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "view.zoom-in", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "view.zoom-out", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "view.show-all", NULL, on_show_all);

    g_type_ensure(TSL_TYPE_PART_BAR);
    g_type_ensure(TSL_TYPE_PICTURE_AREA);
    g_type_ensure(TSL_TYPE_PLOT_PANE);
    g_type_ensure(TSL_TYPE_RUN_BAR);
    g_type_ensure(TSL_TYPE_SIDEBAR);
    g_type_ensure(TSL_TYPE_VERDICT_BAR);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-separate-page"));
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, settings_flap);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, plots_flap);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, sidebar);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, part_bar);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, pictures);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, plots);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, run_bar);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, verdict);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, view_bar);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, tool_options);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, centre);
}

static void tsl_separate_page_init(TslSeparatePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tsl_separate_page_new(TslDocument *document)
{
    TslSeparatePage *self = g_object_new(TSL_TYPE_SEPARATE_PAGE, NULL);

    self->document = g_object_ref(document);
    tsl_sidebar_bind(self->sidebar, document);
    tsl_picture_area_bind(self->pictures, document);
    tsl_plot_pane_bind(self->plots, document);
    tsl_part_bar_bind(self->part_bar, document);
    tsl_run_bar_bind(self->run_bar, document);
    tsl_verdict_bar_bind(self->verdict, document);
    adw_bin_set_child(
        self->view_bar,
        tsl_view_bar_new(document, self->pictures,
                         tsl_tool_chooser_new(document, self->pictures, self->tool_options),
                         tsl_rows_menu_new(document)));
    tsl_document_watch(document, G_CALLBACK(update), self);
    g_signal_connect_object(document, "view-changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

TslDocument *tsl_separate_page_get_document(TslSeparatePage *self)
{
    return self->document;
}

GtkWidget *tsl_separate_page_get_view_bar(TslSeparatePage *self)
{
    return GTK_WIDGET(self->view_bar);
}

char *tsl_separate_page_describe_view(TslSeparatePage *self)
{
    return tsl_describe_part(tsl_document_get_inputs(self->document),
                             tsl_scene_dataset(tsl_document_get_scene(self->document)),
                             tsl_picture_area_get_part(self->pictures));
}

void tsl_separate_page_show_panes(TslSeparatePage *self, bool shows_settings, bool shows_plots)
{
    tsl_flap_reveal(self->settings_flap, shows_settings);
    tsl_flap_reveal(self->plots_flap, shows_plots);
}

void tsl_separate_page_get_panes(TslSeparatePage *self, bool *shows_settings, bool *shows_plots)
{
    *shows_settings = adw_flap_get_reveal_flap(self->settings_flap);
    *shows_plots = adw_flap_get_reveal_flap(self->plots_flap);
}

void tsl_separate_page_scroll_to_plot(TslSeparatePage *self, const char *plot_name)
{
    tsl_plot_pane_scroll_to(self->plots, plot_name);
}
