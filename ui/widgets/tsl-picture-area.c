#include "widgets/tsl-picture-area.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/tsl-widgets.h"
#include "plot/charts/tsl-plots.h"
#include "plot/pictures/tsl-navigation.h"
#include "plot/pictures/tsl-pin.h"
#include "plot/pictures/tsl-readout.h"
#include "plot/scene/tsl-scene-panel.h"
#include "widgets/tsl-slice-bar.h"

/* What one click of the wheel does. */
#define WHEEL_ZOOM 1.25
#define WHEEL_DISTANCE 48.0

/* And one key. */

#define KEY_DISTANCE 64.0

/* A press that moves less than this is a click. */
#define CLICK_DISTANCE 4.0

#define NOWHERE ((TslPoint){-1, -1})

struct _TslPictureArea {
    AdwBin parent_instance;
    TslPanelView *pictures;
    GtkWidget *marks;
    GtkWidget *scrollbar;
    GtkAdjustment *scroll;
    GtkLabel *readout;
    TslSliceBar *slice_bar;
    TslDocument *document;
    const TslPictureSource *source;
    gpointer owner;
    double playhead;
    TslPoint pointer;
    TslPoint dragged;       /* so far in the present drag */
    const TslTool *tool;    /* or NULL */
    const TslTool *wielded; /* in the present or the last drag; or NULL */
    TslStroke stroke;       /* it has a path while that lasts */
    TslPoint pressed;
    TslPin pin_before; /* the first click of a double one */
    TslProbe probe_before;
};

G_DEFINE_FINAL_TYPE(TslPictureArea, tsl_picture_area, ADW_TYPE_BIN)

static TslLayout make_layout(TslPictureArea *self)
{
    return self->source->lay_out(self->owner, tsl_panel_view_get_area(self->pictures));
}

static TslView get_view(TslPictureArea *self)
{
    return tsl_document_get_scene(self->document)->view;
}

/* Sites are looked into beside the pictures of the document's own run. */
static bool takes_pins(TslPictureArea *self)
{
    return self->owner == self->document && tsl_document_get_inputs(self->document);
}

static void change_stroke(TslPictureArea *self, void (*change)(const TslStroke *stroke))
{
    g_auto(TslLayout) layout = make_layout(self);

    self->stroke.layout = &layout;
    if (change)
        change(&self->stroke);
    self->stroke.layout = NULL;
}

static void set_pin(TslPictureArea *self, TslPin pin)
{
    TslView view = get_view(self);

    view.pin = pin;
    view.probe = pin.is_set && tsl_scene_result(tsl_document_get_scene(self->document))->hop == 0
                     ? (TslProbe){pin.site, 1, 1, true}
                     : (TslProbe){0};
    tsl_document_set_view(self->document, &view);
}

static void set_probe(TslPictureArea *self, TslProbe probe)
{
    TslView view = get_view(self);

    view.pin.is_set = false;
    view.probe = probe;
    tsl_document_set_view(self->document, &view);
}

static void focus_on(TslPictureArea *self, TslPlaneId id)
{
    TslView view = get_view(self);

    view.has_solo = true;
    view.solo = id;
    tsl_document_set_view(self->document, &view);
}

static bool draws_always(TslPictureArea *self)
{
    return self->tool && self->tool->draw_always;
}

static void draw_marks(GtkDrawingArea *area, cairo_t *cr, int width G_GNUC_UNUSED,
                       int height G_GNUC_UNUSED, gpointer data)
{
    TslPictureArea *self = data;
    const TslTheme theme = tsl_widget_theme(GTK_WIDGET(area));
    g_auto(TslLayout) layout = make_layout(self);
    g_autoptr(TslCanvas) canvas = tsl_canvas_new(cr, &theme);
    const double magnification = tsl_panel_view_get_magnification(self->pictures);

    cairo_scale(cr, magnification, magnification);
    tsl_readout_draw_marks(canvas, &layout, self->pointer);
    tsl_readout_draw_playhead(canvas, &layout, self->playhead);
    if (self->stroke.path && self->wielded->draw) {
        TslStroke stroke = self->stroke;
        stroke.layout = &layout;
        self->wielded->draw(&stroke, canvas);
    }
    if (draws_always(self))
        self->tool->draw_always(
            &(TslStroke){GTK_WIDGET(self), self->document, &layout, self->stroke.cell,
                         self->wielded == self->tool ? self->stroke.path : NULL},
            canvas, self->pointer);
}

static void update_readout(TslPictureArea *self)
{
    g_auto(TslLayout) layout = make_layout(self);
    g_autofree char *text = self->source->describe(self->owner, &layout, self->pointer);
    const TslPoint middle = tsl_rect_centre(layout.page);
    GtkWidget *readout = GTK_WIDGET(self->readout);

    gtk_widget_set_visible(readout, text != NULL && !self->stroke.path && !draws_always(self));
    gtk_widget_set_visible(self->marks, text != NULL || isfinite(self->playhead) ||
                                            self->stroke.path || draws_always(self));
    gtk_widget_queue_draw(self->marks);
    if (!text)
        return;

    const bool has_label =
        takes_pins(self) &&
        tsl_pin_at(tsl_document_get_scene(self->document), &layout, self->pointer).is_set;
    g_autofree char *markup = g_markup_printf_escaped(
        "%s\n<span alpha='60%%'>%s%s%s</span>", text,
        has_label ? _("Click to see why it has its label") : "", has_label ? "\n" : "",
        self->source->is_fixed    ? _("Scroll to zoom, and drag to pan")
        : get_view(self).has_solo ? _("Double-click to show all again")
                                  : _("Double-click to show this alone"));
    gtk_label_set_markup(self->readout, markup);
    gtk_widget_set_halign(readout, self->pointer.x < middle.x ? GTK_ALIGN_END : GTK_ALIGN_START);
    gtk_widget_set_valign(readout, self->pointer.y < middle.y && !layout.strip ? GTK_ALIGN_END
                                                                               : GTK_ALIGN_START);
}

static void on_drawn(TslPictureArea *self)
{
    g_auto(TslLayout) layout = make_layout(self);
    const double page = fmax(layout.page.height, 0);

    gtk_widget_set_visible(self->scrollbar, layout.overflow > 0);
    gtk_adjustment_configure(self->scroll, gtk_adjustment_get_value(self->scroll), 0,
                             page + layout.overflow, WHEEL_DISTANCE, page, page);
    tsl_slice_bar_update(self->slice_bar);
    update_readout(self);
}

static void zoom_about(TslPictureArea *self, double factor, TslPoint point)
{
    g_auto(TslLayout) layout = make_layout(self);
    TslView view = get_view(self);

    tsl_layout_zoom(&layout, &view, factor, point);
    tsl_document_set_view(self->document, &view);
}

static void pan(TslPictureArea *self, TslPoint distance)
{
    g_auto(TslLayout) layout = make_layout(self);
    TslView view = get_view(self);

    tsl_layout_pan(&layout, &view, distance);
    tsl_document_set_view(self->document, &view);
}

static void on_scrolled(TslPictureArea *self)
{
    TslView view = get_view(self);

    view.scroll = gtk_adjustment_get_value(self->scroll);
    tsl_document_set_view(self->document, &view);
}

static void on_motion(TslPictureArea *self, double x, double y)
{
    const TslPoint pointer = tsl_panel_view_to_area(self->pictures, x, y);

    /* GTK repeats the last motion whenever the widgets under the pointer change. */
    if (pointer.x == self->pointer.x && pointer.y == self->pointer.y)
        return;
    self->pointer = pointer;
    update_readout(self);

    g_auto(TslLayout) layout = make_layout(self);
    const TslTile *cell = tsl_layout_cell_at(&layout, pointer);
    if (cell && takes_pins(self))
        tsl_document_point_at(self->document, tsl_readout_site(&layout, cell, pointer));
}

static void on_leave(TslPictureArea *self)
{
    on_motion(self, NOWHERE.x, NOWHERE.y);
}

static gboolean on_wheel(TslPictureArea *self, double dx, double dy, GtkEventController *wheel)
{
    const bool in_clicks = gtk_event_controller_scroll_get_unit(
                               GTK_EVENT_CONTROLLER_SCROLL(wheel)) == GDK_SCROLL_UNIT_WHEEL;
    const double unit = in_clicks ? WHEEL_DISTANCE : 1;
    const bool with_control =
        gtk_event_controller_get_current_event_state(wheel) & GDK_CONTROL_MASK;

    if (fabs(dx) > fabs(dy))
        pan(self, (TslPoint){-dx * unit, 0});
    else if (gtk_widget_get_visible(self->scrollbar) && !with_control)
        gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) + dy * unit);
    else
        zoom_about(self, pow(WHEEL_ZOOM, -dy * unit / WHEEL_DISTANCE), self->pointer);
    return GDK_EVENT_STOP;
}

static void extend_stroke(TslPictureArea *self, const TslLayout *layout, TslPoint point)
{
    const TslRect rect = self->stroke.cell.rect;
    const TslPoint place =
        tsl_layout_to_grid(layout, &self->stroke.cell,
                           (TslPoint){CLAMP(point.x, rect.x, rect.x + rect.width),
                                      CLAMP(point.y, rect.y, rect.y + rect.height)});

    g_array_append_val(self->stroke.path, place);
}

/* Whether the drag began on the overview, whose window then follows it. */
static bool drag_overview(TslPictureArea *self, const TslLayout *layout, double x)
{
    TslView view = get_view(self);

    if (!tsl_rect_contains(layout->overview, self->pressed))
        return false;
    view.centre.x = (x - layout->overview.x) / layout->overview.width;
    tsl_document_set_view(self->document, &view);
    return true;
}

static void on_drag_begin(TslPictureArea *self, double x, double y, GtkEventController *drag)
{
    g_auto(TslLayout) layout = make_layout(self);
    const bool leaves_out =
        takes_pins(self) && gtk_event_controller_get_current_event_state(drag) & GDK_SHIFT_MASK;
    const TslTool *tool = leaves_out ? &tsl_tool_leave_out : self->tool;

    self->pressed = tsl_panel_view_to_area(self->pictures, x, y);
    self->dragged = (TslPoint){0, 0};
    self->wielded = NULL;
    g_clear_pointer(&self->stroke.path, g_array_unref);
    gtk_widget_grab_focus(GTK_WIDGET(self->pictures));

    const TslTile *cell = tsl_layout_cell_at(&layout, self->pressed);
    if (drag_overview(self, &layout, self->pressed.x) || !cell || !tool ||
        (!tool->move && !tool->end))
        return;
    self->stroke = (TslStroke){GTK_WIDGET(self), self->document, &layout, *cell,
                               g_array_new(FALSE, FALSE, sizeof(TslPoint))};
    extend_stroke(self, &layout, self->pressed);
    if (!tool->takes || tool->takes(&self->stroke))
        self->wielded = tool;
    else
        g_clear_pointer(&self->stroke.path, g_array_unref);
    change_stroke(self, self->wielded ? tool->move : NULL);
}

static void on_drag_update(TslPictureArea *self, double x, double y)
{
    g_auto(TslLayout) layout = make_layout(self);
    const TslPoint moved = tsl_panel_view_to_area(self->pictures, x, y);
    const TslPoint point = {self->pressed.x + moved.x, self->pressed.y + moved.y};

    if (self->stroke.path) {
        extend_stroke(self, &layout, point);
        change_stroke(self, self->wielded->move);
    } else if (!drag_overview(self, &layout, point.x)) {
        pan(self, tsl_panel_view_to_area(self->pictures, x - self->dragged.x, y - self->dragged.y));
    }
    self->dragged = (TslPoint){x, y};
    gtk_widget_queue_draw(self->marks);
}

static void on_drag_end(TslPictureArea *self)
{
    if (self->stroke.path && gtk_widget_get_mapped(GTK_WIDGET(self)))
        change_stroke(self, self->wielded->end);
    g_clear_pointer(&self->stroke.path, g_array_unref);
    gtk_widget_queue_draw(self->marks);
}

static void on_pressed(TslPictureArea *self, int n_presses, double x, double y)
{
    g_auto(TslLayout) layout = make_layout(self);
    const TslPoint point = tsl_panel_view_to_area(self->pictures, x, y);
    const TslTile *cell = tsl_layout_cell_at(&layout, point);
    const TslTile *thumbnail = tsl_layout_thumbnail_at(&layout, point);
    TslView view = get_view(self);

    if (thumbnail)
        focus_on(self, thumbnail->id);
    if (n_presses != 2 || thumbnail || self->source->is_fixed ||
        (cell && self->tool && self->tool->end))
        return;
    view.pin = self->pin_before;
    view.probe = self->probe_before;
    view.has_solo = cell && !view.has_solo;
    if (cell)
        view.solo = cell->id;
    tsl_document_set_view(self->document, &view);
}

static void on_released(TslPictureArea *self, int n_presses, double x, double y)
{
    const TslView earlier = get_view(self);

    if (n_presses != 1 || !takes_pins(self) || self->wielded ||
        hypot(self->dragged.x, self->dragged.y) > CLICK_DISTANCE)
        return;

    g_auto(TslLayout) layout = make_layout(self);
    const TslPoint point = tsl_panel_view_to_area(self->pictures, x, y);
    const TslTile *cell = tsl_layout_cell_at(&layout, point);
    const size_t site = cell ? tsl_readout_site(&layout, cell, point) : 0;
    TslPin pin = tsl_pin_at(tsl_document_get_scene(self->document), &layout, point);

    self->pin_before = earlier.pin;
    self->probe_before = earlier.probe;
    if (pin.is_set) {
        pin.is_set =
            !earlier.pin.is_set || pin.site != earlier.pin.site || pin.source != earlier.pin.source;
        set_pin(self, pin);
    } else if (!tsl_layout_thumbnail_at(&layout, point)) {
        set_probe(self, cell ? (TslProbe){site, 1, 1,
                                          !earlier.probe.is_fixed || site != earlier.probe.site}
                             : (TslProbe){0});
    }
}

/* Pins the middle, then goes through the sources, then lets go. */
static gboolean on_pin_key(GtkWidget *widget, GVariant *arguments G_GNUC_UNUSED,
                           gpointer data G_GNUC_UNUSED)
{
    TslPictureArea *self = TSL_PICTURE_AREA(widget);
    const TslScene *scene = tsl_document_get_scene(self->document);
    g_auto(TslLayout) layout = make_layout(self);
    const TslTile *first = (const TslTile *)layout.cells->data;
    TslPin pin = scene->view.pin;

    if (!takes_pins(self) || layout.cells->len == 0)
        return FALSE;
    if (!pin.is_set && !scene->view.probe.is_fixed)
        pin = tsl_pin_in_middle(scene, &layout);
    else if (++pin.source >= tsl_scene_estimate(scene)->n_sources || !pin.is_set)
        pin = (TslPin){0};
    if (pin.is_set || scene->view.pin.is_set || scene->view.probe.is_fixed)
        set_pin(self, pin);
    else
        set_probe(self, (TslProbe){tsl_readout_site(&layout, first, tsl_rect_centre(first->rect)),
                                   1, 1, true});
    return TRUE;
}

static gboolean on_focus_key(GtkWidget *widget, GVariant *step, gpointer data G_GNUC_UNUSED)
{
    TslPictureArea *self = TSL_PICTURE_AREA(widget);

    if (self->owner != self->document)
        return FALSE;
    focus_on(self, tsl_layout_neighbour(tsl_document_get_scene(self->document),
                                        get_view(self).has_solo ? g_variant_get_int32(step) : 0));
    return TRUE;
}

static gboolean on_move_key(GtkWidget *widget, GVariant *arguments, gpointer data G_GNUC_UNUSED)
{
    TslPictureArea *self = TSL_PICTURE_AREA(widget);
    int right = 0;
    int down = 0;

    if ((!get_view(self).pin.is_set && !get_view(self).probe.is_fixed) || !takes_pins(self))
        return FALSE;
    g_variant_get(arguments, "(ii)", &right, &down);
    if (get_view(self).pin.is_set)
        set_pin(self, tsl_pin_move(tsl_document_get_scene(self->document), right, down));
    else
        set_probe(self, tsl_probe_move(tsl_document_get_scene(self->document), right, down));
    return TRUE;
}

static gboolean on_zoom_key(GtkWidget *widget, GVariant *factor, gpointer data G_GNUC_UNUSED)
{
    tsl_picture_area_zoom(TSL_PICTURE_AREA(widget), g_variant_get_double(factor));
    return TRUE;
}

static gboolean on_show_all_key(GtkWidget *widget, GVariant *arguments G_GNUC_UNUSED,
                                gpointer data G_GNUC_UNUSED)
{
    TslPictureArea *self = TSL_PICTURE_AREA(widget);
    TslView view = get_view(self);

    view.zoom = 1;
    view.has_solo = false;
    tsl_document_set_view(self->document, &view);
    return TRUE;
}

static gboolean on_pan_key(GtkWidget *widget, GVariant *arguments, gpointer data G_GNUC_UNUSED)
{
    int right = 0;
    int down = 0;

    g_variant_get(arguments, "(ii)", &right, &down);
    pan(TSL_PICTURE_AREA(widget), (TslPoint){-KEY_DISTANCE * right, -KEY_DISTANCE * down});
    return TRUE;
}

static gboolean on_page_key(GtkWidget *widget, GVariant *pages, gpointer data G_GNUC_UNUSED)
{
    GtkAdjustment *scroll = TSL_PICTURE_AREA(widget)->scroll;

    gtk_adjustment_set_value(scroll, gtk_adjustment_get_value(scroll) +
                                         g_variant_get_double(pages) *
                                             gtk_adjustment_get_page_size(scroll));
    return gtk_widget_get_visible(TSL_PICTURE_AREA(widget)->scrollbar);
}

static void add_keys(GtkWidgetClass *widget_class)
{
    static const struct {
        guint key;
        int right, down;
    } arrows[] = {
        {GDK_KEY_Left, -1, 0}, {GDK_KEY_Right, 1, 0}, {GDK_KEY_Up, 0, -1}, {GDK_KEY_Down, 0, 1}};
    static const struct {
        guint key;
        double factor;
    } zooms[] = {{GDK_KEY_plus, TSL_ZOOM_STEP},
                 {GDK_KEY_equal, TSL_ZOOM_STEP},
                 {GDK_KEY_minus, 1 / TSL_ZOOM_STEP}};

    for (size_t i = 0; i < G_N_ELEMENTS(arrows); i++) {
        gtk_widget_class_add_binding(widget_class, arrows[i].key, GDK_ALT_MASK, on_move_key, "(ii)",
                                     arrows[i].right, arrows[i].down);
        gtk_widget_class_add_binding(widget_class, arrows[i].key, GDK_CONTROL_MASK, on_pan_key,
                                     "(ii)", arrows[i].right, arrows[i].down);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(zooms); i++)
        gtk_widget_class_add_binding(widget_class, zooms[i].key, GDK_CONTROL_MASK, on_zoom_key, "d",
                                     zooms[i].factor);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_0, GDK_CONTROL_MASK, on_show_all_key, NULL);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Page_Up, 0, on_page_key, "d", -0.9);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Page_Down, 0, on_page_key, "d", 0.9);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Page_Up, GDK_CONTROL_MASK, on_focus_key, "i",
                                 -1);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Page_Down, GDK_CONTROL_MASK, on_focus_key,
                                 "i", 1);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Return, 0, on_pin_key, NULL);
}

static gboolean tsl_picture_area_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(TSL_PICTURE_AREA(widget)->pictures));
}

static void tsl_picture_area_finalize(GObject *object)
{
    g_clear_pointer(&TSL_PICTURE_AREA(object)->stroke.path, g_array_unref);
    G_OBJECT_CLASS(tsl_picture_area_parent_class)->finalize(object);
}

static void tsl_picture_area_class_init(TslPictureAreaClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_picture_area_finalize;
    widget_class->grab_focus = tsl_picture_area_grab_focus;
    add_keys(widget_class);

    g_type_ensure(TSL_TYPE_SCENE_VIEW);
    g_type_ensure(TSL_TYPE_SLICE_BAR);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-picture-area"));
    gtk_widget_class_bind_template_child(widget_class, TslPictureArea, pictures);
    gtk_widget_class_bind_template_child(widget_class, TslPictureArea, marks);
    gtk_widget_class_bind_template_child(widget_class, TslPictureArea, scrollbar);
    gtk_widget_class_bind_template_child(widget_class, TslPictureArea, scroll);
    gtk_widget_class_bind_template_child(widget_class, TslPictureArea, readout);
    gtk_widget_class_bind_template_child(widget_class, TslPictureArea, slice_bar);

    gtk_widget_class_bind_template_callback(widget_class, on_drawn);
    gtk_widget_class_bind_template_callback(widget_class, on_scrolled);
    gtk_widget_class_bind_template_callback(widget_class, on_motion);
    gtk_widget_class_bind_template_callback(widget_class, on_leave);
    gtk_widget_class_bind_template_callback(widget_class, on_wheel);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_end);
    gtk_widget_class_bind_template_callback(widget_class, on_pressed);
    gtk_widget_class_bind_template_callback(widget_class, on_released);
}

static void tsl_picture_area_init(TslPictureArea *self)
{
    self->pointer = NOWHERE;
    self->playhead = NAN;
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->marks), draw_marks, self, NULL);
}

static TslLayout lay_out_scene(gpointer document, TslRect area)
{
    return tsl_layout_make(tsl_document_get_scene(document), area);
}

static TslPanel *make_scene_panel(gpointer document)
{
    return tsl_scene_panel_new(tsl_document_get_scene(document), &tsl_plot_pictures);
}

static char *describe_scene(gpointer document, const TslLayout *layout, TslPoint pointer)
{
    return tsl_readout_describe(tsl_document_get_scene(document), layout, pointer);
}

void tsl_picture_area_bind(TslPictureArea *self, TslDocument *document)
{
    static const TslPictureSource scene = {lay_out_scene, make_scene_panel, describe_scene};

    tsl_picture_area_bind_source(self, document, &scene, document);
}

void tsl_picture_area_bind_source(TslPictureArea *self, TslDocument *document,
                                  const TslPictureSource *source, gpointer owner)
{
    self->document = document;
    self->source = source;
    self->owner = owner;
    tsl_scene_view_bind_maker(TSL_SCENE_VIEW(self->pictures), document, source->make_panel, owner);
    g_signal_connect_object(document, "view-changed", G_CALLBACK(tsl_scene_view_refresh),
                            self->pictures, G_CONNECT_SWAPPED);
    tsl_slice_bar_bind(self->slice_bar, document, owner == document);
}

void tsl_picture_area_set_tool(TslPictureArea *self, const TslTool *tool)
{
    self->tool = tool;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->pictures), tool->cursor);
    gtk_widget_set_visible(self->marks, draws_always(self));
    gtk_widget_queue_draw(self->marks);
}

void tsl_picture_area_set_playhead(TslPictureArea *self, double place)
{
    self->playhead = place;
    update_readout(self);
}

void tsl_picture_area_zoom(TslPictureArea *self, double factor)
{
    zoom_about(self, factor, NOWHERE);
}

TslCrop tsl_picture_area_get_part(TslPictureArea *self)
{
    g_auto(TslLayout) layout = make_layout(self);
    const TslRect window = layout.window;

    return (TslCrop){(size_t)window.x, (size_t)window.y, (size_t)window.width,
                     (size_t)window.height};
}
