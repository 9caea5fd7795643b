#include "common/tsl-scene-view.h"

#include "plot/scene/tsl-scene-panel.h"

struct _TslSceneView {
    TslPanelView parent_instance;
    TslDocument *document;
    const TslPlot *plot;
    TslPanelMaker make;
    gpointer owner;
    bool has_solo;
    TslPlaneId solo;
    double aspect; /* height over width; 0 for any */
};

G_DEFINE_FINAL_TYPE(TslSceneView, tsl_scene_view, TSL_TYPE_PANEL_VIEW)

static TslPanel *tsl_scene_view_make_panel(TslPanelView *view)
{
    TslSceneView *self = TSL_SCENE_VIEW(view);

    if (!self->document)
        return NULL;
    if (self->make)
        return self->make(self->owner);

    TslScene scene = *tsl_document_get_scene(self->document);
    if (self->has_solo)
        scene.view.solo = self->solo;
    return tsl_scene_panel_new(&scene, self->plot);
}

static void tsl_scene_view_dispose(GObject *object)
{
    g_clear_weak_pointer(&TSL_SCENE_VIEW(object)->document);
    G_OBJECT_CLASS(tsl_scene_view_parent_class)->dispose(object);
}

static GtkSizeRequestMode tsl_scene_view_get_request_mode(GtkWidget *widget)
{
    return TSL_SCENE_VIEW(widget)->aspect > 0 ? GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH
                                              : GTK_SIZE_REQUEST_CONSTANT_SIZE;
}

static void tsl_scene_view_measure(GtkWidget *widget, GtkOrientation orientation, int across,
                                   int *least, int *natural, int *least_baseline,
                                   int *natural_baseline)
{
    *least = *natural = orientation == GTK_ORIENTATION_VERTICAL
                            ? (int)(MAX(across, 0) * TSL_SCENE_VIEW(widget)->aspect)
                            : 0;
    *least_baseline = *natural_baseline = -1;
}

static void tsl_scene_view_class_init(TslSceneViewClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = tsl_scene_view_dispose;
    GTK_WIDGET_CLASS(klass)->get_request_mode = tsl_scene_view_get_request_mode;
    GTK_WIDGET_CLASS(klass)->measure = tsl_scene_view_measure;
    TSL_PANEL_VIEW_CLASS(klass)->make_panel = tsl_scene_view_make_panel;
}

static void tsl_scene_view_init(TslSceneView *self G_GNUC_UNUSED)
{
}

void tsl_scene_view_bind(TslSceneView *self, TslDocument *document, const TslPlot *plot)
{
    /* Weak, so that a frame still being drawn does not keep a closed document running. */
    g_set_weak_pointer(&self->document, document);
    self->plot = plot;
    tsl_document_watch(document, G_CALLBACK(tsl_scene_view_refresh), self);
}

void tsl_scene_view_bind_maker(TslSceneView *self, TslDocument *document, TslPanelMaker make,
                               gpointer owner)
{
    self->make = make;
    self->owner = owner;
    tsl_scene_view_bind(self, document, NULL);
}

void tsl_scene_view_single_out(TslSceneView *self, TslPlaneId plane)
{
    self->has_solo = true;
    self->solo = plane;
}

void tsl_scene_view_set_aspect(TslSceneView *self, double height_over_width)
{
    self->aspect = height_over_width;
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

void tsl_scene_view_refresh(TslSceneView *self)
{
    tsl_panel_view_invalidate(TSL_PANEL_VIEW(self));
}
