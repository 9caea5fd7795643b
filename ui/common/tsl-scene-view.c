#include "common/tsl-scene-view.h"

#include "common/tsl-widgets.h"

struct _TslSceneView {
    GtkWidget parent_instance;
    TslDocument *document;
    const TslPlot *plot;
    GdkTexture *texture;
    graphene_rect_t bounds; /* that the texture was drawn for */
    bool has_solo;
    TslPlaneId solo;
    bool is_stale;
    bool is_drawing;
};

G_DEFINE_FINAL_TYPE(TslSceneView, tsl_scene_view, GTK_TYPE_WIDGET)

typedef struct {
    TslScene *scene;
    const TslPlot *plot;
    TslTheme theme;
    TslRect area;
    double scale;
} Frame;

static void frame_free(gpointer data)
{
    Frame *frame = data;

    tsl_scene_free(frame->scene);
    g_free(frame);
}

static void draw_frame(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                       GCancellable *cancellable G_GNUC_UNUSED)
{
    const Frame *frame = data;
    g_autoptr(TslCanvas) canvas =
        tsl_canvas_new_image(frame->area.width, frame->area.height, frame->scale, &frame->theme);

    tsl_plot_draw(frame->plot, canvas, frame->scene, frame->area);
    g_task_return_pointer(task, tsl_texture_from_canvas(canvas), g_object_unref);
}

static void on_frame_drawn(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    g_autoptr(TslSceneView) self = data;
    g_autoptr(GdkTexture) texture = g_task_propagate_pointer(G_TASK(result), NULL);
    const Frame *frame = g_task_get_task_data(G_TASK(result));

    g_set_object(&self->texture, texture);
    self->bounds = GRAPHENE_RECT_INIT(0, 0, (float)frame->area.width, (float)frame->area.height);
    self->is_drawing = false;
    gtk_widget_queue_draw(GTK_WIDGET(self));
    if (self->document)
        g_signal_emit_by_name(self, "drawn");
}

static void start_frame(TslSceneView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    /* The widget is not the task's source object, whose last reference a worker might drop. */
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_frame_drawn, g_object_ref(self));
    const Frame frame = {
        .scene = tsl_scene_copy(tsl_document_get_scene(self->document)),
        .plot = self->plot,
        .theme = tsl_widget_theme(widget),
        .area = {0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)},
        .scale = gtk_widget_get_scale_factor(widget),
    };

    if (self->has_solo)
        frame.scene->view.solo = self->solo;
    self->is_stale = false;
    self->is_drawing = true;
    g_task_set_task_data(task, g_memdup2(&frame, sizeof frame), frame_free);
    g_task_run_in_thread(task, draw_frame);
}

/* Starting from here ties drawing to the frame clock, and spares it for a hidden widget. */
static void tsl_scene_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TslSceneView *self = TSL_SCENE_VIEW(widget);

    if (self->document && self->is_stale && !self->is_drawing)
        start_frame(self);
    if (self->texture)
        gtk_snapshot_append_texture(snapshot, self->texture, &self->bounds);
}

static void tsl_scene_view_size_allocate(GtkWidget *widget, int width, int height,
                                         int baseline G_GNUC_UNUSED)
{
    TslSceneView *self = TSL_SCENE_VIEW(widget);

    if ((float)width != self->bounds.size.width || (float)height != self->bounds.size.height)
        tsl_scene_view_refresh(self);
}

static void tsl_scene_view_dispose(GObject *object)
{
    TslSceneView *self = TSL_SCENE_VIEW(object);

    g_clear_weak_pointer(&self->document);
    g_clear_object(&self->texture);
    G_OBJECT_CLASS(tsl_scene_view_parent_class)->dispose(object);
}

static void tsl_scene_view_class_init(TslSceneViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tsl_scene_view_dispose;
    widget_class->snapshot = tsl_scene_view_snapshot;
    widget_class->size_allocate = tsl_scene_view_size_allocate;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    g_signal_new("drawn", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tsl_scene_view_init(TslSceneView *self)
{
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(tsl_scene_view_refresh), NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(tsl_scene_view_refresh), self, G_CONNECT_SWAPPED);
}

void tsl_scene_view_bind(TslSceneView *self, TslDocument *document, const TslPlot *plot)
{
    /* Weak, so that a frame still being drawn does not keep a closed document running. */
    g_set_weak_pointer(&self->document, document);
    self->plot = plot;
    tsl_document_watch(document, G_CALLBACK(tsl_scene_view_refresh), self);
}

void tsl_scene_view_single_out(TslSceneView *self, TslPlaneId plane)
{
    self->has_solo = true;
    self->solo = plane;
}

void tsl_scene_view_refresh(TslSceneView *self)
{
    self->is_stale = true;
    if (!self->is_drawing)
        gtk_widget_queue_draw(GTK_WIDGET(self));
}
