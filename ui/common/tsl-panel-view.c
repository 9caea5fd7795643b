#include "common/tsl-panel-view.h"

#include "common/tsl-panel-menu.h"
#include "common/tsl-widgets.h"
#include "core/tsl-parallel.h"

/* In a presentation: on a screen that is wider than a small projector, and on such a one. */
#define PRESENTING_MAGNIFICATION 1.5
#define SMALL_MAGNIFICATION 1.25
#define SMALL_SCREEN 1280

/* So that quick plots do not wait behind a slow picture. */
#define N_PAINTERS 4

/* A view that is scrolled further out of sight than this waits to be drawn. */
#define LOOK_AHEAD 60.0F
/* Milliseconds that a rough frame stands before a fine one is drawn. */
#define REFINING_DELAY 200

typedef struct {
    TslPanel *panel;
    char *title; /* the accessible name */
    GskRenderNode *picture;
    graphene_rect_t bounds; /* that the picture was drawn for */
    GtkAdjustment *scroll;  /* of the scrolled window around it, while it is mapped; or NULL */
    double magnification;
    bool needs_panel;
    bool needs_frame;
    bool is_drawing;
    guint refiner; /* a timeout, while a rough frame is the newest */
} TslPanelViewPrivate;

G_DEFINE_TYPE_WITH_PRIVATE(TslPanelView, tsl_panel_view, GTK_TYPE_WIDGET)

typedef struct {
    TslPanel *panel;
    TslTheme theme;
    TslRect area;
    double scale;
    graphene_rect_t bounds;
    bool is_hurried, is_rough;
    bool is_for_cairo; /* the window is drawn without a graphics card */
} Frame;

static void frame_free(gpointer data)
{
    Frame *frame = data;

    tsl_panel_unref(frame->panel);
    g_free(frame);
}

/* GTK's Cairo renderer converts every texture of a window anew for each frame, by way of floats. */
static GskRenderNode *make_picture(const Frame *frame, cairo_surface_t *image)
{
    if (cairo_surface_status(image) != CAIRO_STATUS_SUCCESS ||
        cairo_image_surface_get_width(image) == 0 || cairo_image_surface_get_height(image) == 0)
        return NULL;
    if (!frame->is_for_cairo) {
        g_autoptr(GdkTexture) texture = tsl_texture_from_image(image);
        return gsk_texture_node_new(texture, &frame->bounds);
    }

    GskRenderNode *picture = gsk_cairo_node_new(&frame->bounds);
    g_autoptr(cairo_t) cr = gsk_cairo_node_get_draw_context(picture);

    cairo_surface_set_device_scale(image, 1, 1);
    cairo_scale(cr, (double)frame->bounds.size.width / cairo_image_surface_get_width(image),
                (double)frame->bounds.size.height / cairo_image_surface_get_height(image));
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_paint(cr);
    return picture;
}

static void draw_frame(gpointer data, gpointer pool_data G_GNUC_UNUSED)
{
    g_autoptr(GTask) task = data;
    Frame *frame = g_task_get_task_data(task);
    g_autoptr(TslCanvas) canvas =
        tsl_canvas_new_image(frame->area.width, frame->area.height, frame->scale, &frame->theme);

    tsl_thread_give_way(TSL_THREAD_DRAWS);
    canvas->is_draft = true;
    canvas->is_hurried = frame->is_hurried;
    frame->panel->draw(canvas, frame->panel->data, frame->area);
    frame->is_rough = canvas->is_rough;
    g_task_return_pointer(task, make_picture(frame, cairo_get_target(canvas->cr)),
                          (GDestroyNotify)gsk_render_node_unref);
}

/* Threads of their own, since a thread that has given way cannot take its place back. */
static GThreadPool *painters(void)
{
    static GThreadPool *pool;

    if (!pool)
        pool = g_thread_pool_new(draw_frame, NULL, N_PAINTERS, TRUE, NULL);
    return pool;
}

static void start_frame(TslPanelView *self, bool is_hurried);

static void refine(gpointer self)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);

    priv->refiner = 0;
    if (priv->panel && !priv->needs_frame)
        start_frame(self, false);
}

static void on_frame_drawn(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    g_autoptr(TslPanelView) self = data;
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);
    g_autoptr(GskRenderNode) picture = g_task_propagate_pointer(G_TASK(result), NULL);
    const Frame *frame = g_task_get_task_data(G_TASK(result));

    priv->is_drawing = false;
    if (!priv->panel && !priv->needs_panel)
        return;
    g_clear_pointer(&priv->picture, gsk_render_node_unref);
    priv->picture = g_steal_pointer(&picture);
    priv->bounds = frame->bounds;
    if (frame->is_rough)
        priv->refiner = g_timeout_add_once(REFINING_DELAY, refine, self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
    if (gtk_widget_get_root(GTK_WIDGET(self)))
        g_signal_emit_by_name(self, "drawn");
}

static void start_frame(TslPanelView *self, bool is_hurried)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);
    GtkWidget *widget = GTK_WIDGET(self);
    GtkNative *native = gtk_widget_get_native(widget);
    /* The widget is not the task's source object, whose last reference a worker might drop. */
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_frame_drawn, g_object_ref(self));
    const Frame frame = {
        .panel = tsl_panel_ref(priv->panel),
        .theme = tsl_widget_theme(widget),
        .area = tsl_panel_view_get_area(self),
        .is_hurried = is_hurried,
        .is_for_cairo = native && GSK_IS_CAIRO_RENDERER(gtk_native_get_renderer(native)),
        .scale = gtk_widget_get_scale_factor(widget) * priv->magnification,
        .bounds = GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(widget),
                                     (float)gtk_widget_get_height(widget)),
    };

    priv->needs_frame = false;
    priv->is_drawing = true;
    g_clear_handle_id(&priv->refiner, g_source_remove);
    g_task_set_task_data(task, g_memdup2(&frame, sizeof frame), frame_free);
    g_thread_pool_push(painters(), g_steal_pointer(&task), NULL);
}

static void redraw(TslPanelView *self)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);

    priv->needs_frame = true;
    if (!priv->is_drawing)
        gtk_widget_queue_draw(GTK_WIDGET(self));
}

static bool is_in_sight(GtkWidget *widget)
{
    GtkWidget *scroller = gtk_widget_get_ancestor(widget, GTK_TYPE_SCROLLED_WINDOW);
    graphene_rect_t bounds;

    return !scroller || !gtk_widget_compute_bounds(widget, scroller, &bounds) ||
           (bounds.origin.y + bounds.size.height > -LOOK_AHEAD &&
            bounds.origin.y < (float)gtk_widget_get_height(scroller) + LOOK_AHEAD);
}

static void on_scrolled(TslPanelView *self)
{
    const TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);

    if (priv->needs_frame)
        redraw(self);
}

static void tsl_panel_view_map(GtkWidget *widget)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(TSL_PANEL_VIEW(widget));
    GtkWidget *scroller = gtk_widget_get_ancestor(widget, GTK_TYPE_SCROLLED_WINDOW);

    GTK_WIDGET_CLASS(tsl_panel_view_parent_class)->map(widget);
    if (!scroller)
        return;
    priv->scroll = g_object_ref(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller)));
    g_signal_connect_swapped(priv->scroll, "value-changed", G_CALLBACK(on_scrolled), widget);
    g_signal_connect_swapped(priv->scroll, "changed", G_CALLBACK(on_scrolled), widget);
}

static void tsl_panel_view_unmap(GtkWidget *widget)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(TSL_PANEL_VIEW(widget));

    if (priv->scroll)
        g_signal_handlers_disconnect_by_data(priv->scroll, widget);
    g_clear_object(&priv->scroll);
    GTK_WIDGET_CLASS(tsl_panel_view_parent_class)->unmap(widget);
}

/* Starting from here ties drawing to the frame clock, and spares it for a hidden widget. */
static void tsl_panel_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TslPanelView *self = TSL_PANEL_VIEW(widget);
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);

    if (priv->needs_frame && !priv->is_drawing && is_in_sight(widget) &&
        tsl_panel_view_get_panel(self))
        start_frame(self, true);
    if (priv->picture)
        gtk_snapshot_append_node(snapshot, priv->picture);
}

static void tsl_panel_view_size_allocate(GtkWidget *widget, int width, int height,
                                         int baseline G_GNUC_UNUSED)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(TSL_PANEL_VIEW(widget));

    if ((float)width != priv->bounds.size.width || (float)height != priv->bounds.size.height)
        redraw(TSL_PANEL_VIEW(widget));
    if (tsl_panel_menu_of(widget))
        gtk_popover_present(GTK_POPOVER(tsl_panel_menu_of(widget)));
}

static double magnification_to_present(GtkWidget *root)
{
    GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(root));
    GdkMonitor *monitor =
        surface ? gdk_display_get_monitor_at_surface(gtk_widget_get_display(root), surface) : NULL;
    GdkRectangle screen = {0};

    if (monitor)
        gdk_monitor_get_geometry(monitor, &screen);
    return screen.width > SMALL_SCREEN ? PRESENTING_MAGNIFICATION : SMALL_MAGNIFICATION;
}

static void follow_root(TslPanelView *self)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);
    GtkWidget *root = GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self)));
    const double magnification =
        gtk_widget_has_css_class(root, "presenting") ? magnification_to_present(root) : 1;

    if (magnification == priv->magnification)
        return;
    priv->magnification = magnification;
    redraw(self);
    g_signal_emit_by_name(self, "magnified");
}

static void tsl_panel_view_root(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(tsl_panel_view_parent_class)->root(widget);
    g_signal_connect_swapped(gtk_widget_get_root(widget), "notify::css-classes",
                             G_CALLBACK(follow_root), widget);
    follow_root(TSL_PANEL_VIEW(widget));
}

static void tsl_panel_view_unroot(GtkWidget *widget)
{
    g_signal_handlers_disconnect_matched(gtk_widget_get_root(widget), G_SIGNAL_MATCH_DATA, 0, 0,
                                         NULL, NULL, widget);
    GTK_WIDGET_CLASS(tsl_panel_view_parent_class)->unroot(widget);
}

static void tsl_panel_view_dispose(GObject *object)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(TSL_PANEL_VIEW(object));

    g_clear_pointer(&priv->panel, tsl_panel_unref);
    priv->needs_panel = false;
    g_clear_handle_id(&priv->refiner, g_source_remove);
    g_clear_pointer(&priv->title, g_free);
    g_clear_pointer(&priv->picture, gsk_render_node_unref);
    if (tsl_panel_menu_of(GTK_WIDGET(object)))
        gtk_widget_unparent(tsl_panel_menu_of(GTK_WIDGET(object)));
    G_OBJECT_CLASS(tsl_panel_view_parent_class)->dispose(object);
}

static void tsl_panel_view_class_init(TslPanelViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tsl_panel_view_dispose;
    widget_class->snapshot = tsl_panel_view_snapshot;
    widget_class->size_allocate = tsl_panel_view_size_allocate;
    widget_class->map = tsl_panel_view_map;
    widget_class->unmap = tsl_panel_view_unmap;
    widget_class->root = tsl_panel_view_root;
    widget_class->unroot = tsl_panel_view_unroot;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_set_css_name(widget_class, "panel-view");
    tsl_panel_menu_install(widget_class);
    g_signal_new("drawn", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    g_signal_new("magnified", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tsl_panel_view_init(TslPanelView *self)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);

    priv->magnification = 1;
    tsl_panel_menu_attach(GTK_WIDGET(self));
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(redraw), NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(redraw),
                            self, G_CONNECT_SWAPPED);
}

static void take_panel(TslPanelView *self, TslPanel *panel)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);

    g_clear_pointer(&priv->panel, tsl_panel_unref);
    priv->panel = panel;
    priv->needs_panel = false;
    if (!panel)
        g_clear_pointer(&priv->picture, gsk_render_node_unref);
    if (panel && panel->title && g_strcmp0(priv->title, panel->title) != 0) {
        g_free(priv->title);
        priv->title = g_strdup(panel->title);
        tsl_widget_set_label(self, panel->title);
    }
}

void tsl_panel_view_set_panel(TslPanelView *self, TslPanel *panel)
{
    take_panel(self, panel ? tsl_panel_ref(panel) : NULL);
    redraw(self);
    if (!panel)
        gtk_widget_queue_draw(GTK_WIDGET(self));
}

TslPanel *tsl_panel_view_get_panel(TslPanelView *self)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);

    if (priv->needs_panel)
        take_panel(self, TSL_PANEL_VIEW_GET_CLASS(self)->make_panel(self));
    return priv->panel;
}

void tsl_panel_view_invalidate(TslPanelView *self)
{
    TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);

    /* A hidden view would otherwise keep an old snapshot's planes in memory. */
    g_clear_pointer(&priv->panel, tsl_panel_unref);
    priv->needs_panel = true;
    redraw(self);
}

bool tsl_panel_view_is_behind(TslPanelView *self)
{
    const TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);

    return priv->is_drawing || (priv->needs_frame && (priv->panel || priv->needs_panel) &&
                                is_in_sight(GTK_WIDGET(self)));
}

double tsl_panel_view_get_magnification(TslPanelView *self)
{
    const TslPanelViewPrivate *priv = tsl_panel_view_get_instance_private(self);

    return priv->magnification;
}

TslRect tsl_panel_view_get_area(TslPanelView *self)
{
    const TslPoint corner = tsl_panel_view_to_area(self, gtk_widget_get_width(GTK_WIDGET(self)),
                                                   gtk_widget_get_height(GTK_WIDGET(self)));

    return (TslRect){0, 0, corner.x, corner.y};
}

TslPoint tsl_panel_view_to_area(TslPanelView *self, double x, double y)
{
    const double magnification = tsl_panel_view_get_magnification(self);

    return (TslPoint){x / magnification, y / magnification};
}
