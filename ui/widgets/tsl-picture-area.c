#include "widgets/tsl-picture-area.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/tsl-widgets.h"
#include "plot/charts/tsl-plots.h"
#include "plot/pictures/tsl-navigation.h"
#include "plot/pictures/tsl-pin.h"
#include "plot/pictures/tsl-readout.h"
#include "plot/scene/tsl-scene-panel.h"
#include "widgets/tsl-picture-area-private.h"

/* What one click of the wheel does. */
#define WHEEL_ZOOM 1.25
#define WHEEL_DISTANCE 48.0

#define NOWHERE ((TslPoint){-1, -1})

G_DEFINE_FINAL_TYPE(TslPictureArea, tsl_picture_area, ADW_TYPE_BIN)

TslLayout tsl_picture_area_lay_out(TslPictureArea *self)
{
    return self->source->lay_out(self->owner, tsl_panel_view_get_area(self->pictures));
}

TslView tsl_picture_area_get_view(TslPictureArea *self)
{
    return tsl_document_get_scene(self->document)->view;
}

bool tsl_picture_area_takes_pins(TslPictureArea *self)
{
    return self->owner == self->document && tsl_document_get_inputs(self->document);
}

void tsl_picture_area_set_pin(TslPictureArea *self, TslPin pin)
{
    TslView view = tsl_picture_area_get_view(self);

    view.pin = pin;
    view.probe = pin.is_set && tsl_scene_result(tsl_document_get_scene(self->document))->hop == 0
                     ? (TslProbe){pin.site, 1, 1, true}
                     : (TslProbe){0};
    tsl_document_set_view(self->document, &view);
}

void tsl_picture_area_set_probe(TslPictureArea *self, TslProbe probe)
{
    TslView view = tsl_picture_area_get_view(self);

    view.pin.is_set = false;
    view.probe = probe;
    tsl_document_set_view(self->document, &view);
}

void tsl_picture_area_single_out(TslPictureArea *self, TslPlaneId id)
{
    TslView view = tsl_picture_area_get_view(self);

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
    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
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
    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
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
        tsl_picture_area_takes_pins(self) &&
        tsl_pin_at(tsl_document_get_scene(self->document), &layout, self->pointer).is_set;
    g_autofree char *markup = g_markup_printf_escaped(
        "%s\n<span alpha='60%%'>%s%s%s</span>", text,
        has_label ? _("Click to see why it has its label") : "", has_label ? "\n" : "",
        self->source->is_fixed                     ? _("Scroll to zoom, and drag to pan")
        : tsl_picture_area_get_view(self).has_solo ? _("Double-click to show all again")
                                                   : _("Double-click to show this alone"));
    gtk_label_set_markup(self->readout, markup);
    gtk_widget_set_halign(readout, self->pointer.x < middle.x ? GTK_ALIGN_END : GTK_ALIGN_START);
    gtk_widget_set_valign(readout, self->pointer.y < middle.y && !layout.strip ? GTK_ALIGN_END
                                                                               : GTK_ALIGN_START);
}

static void on_drawn(TslPictureArea *self)
{
    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
    const double page = fmax(layout.page.height, 0);

    gtk_widget_set_visible(self->scrollbar, layout.overflow > 0);
    gtk_adjustment_configure(self->scroll, gtk_adjustment_get_value(self->scroll), 0,
                             page + layout.overflow, WHEEL_DISTANCE, page, page);
    tsl_slice_bar_update(self->slice_bar);
    update_readout(self);
}

static void zoom_about(TslPictureArea *self, double factor, TslPoint point)
{
    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
    TslView view = tsl_picture_area_get_view(self);

    tsl_layout_zoom(&layout, &view, factor, point);
    tsl_document_set_view(self->document, &view);
}

void tsl_picture_area_pan(TslPictureArea *self, TslPoint distance)
{
    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
    TslView view = tsl_picture_area_get_view(self);

    tsl_layout_pan(&layout, &view, distance);
    tsl_document_set_view(self->document, &view);
}

static void on_scrolled(TslPictureArea *self)
{
    TslView view = tsl_picture_area_get_view(self);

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

    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
    const TslTile *cell = tsl_layout_cell_at(&layout, pointer);
    if (cell && tsl_picture_area_takes_pins(self))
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
        tsl_picture_area_pan(self, (TslPoint){-dx * unit, 0});
    else if (gtk_widget_get_visible(self->scrollbar) && !with_control)
        gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) + dy * unit);
    else
        zoom_about(self, pow(WHEEL_ZOOM, -dy * unit / WHEEL_DISTANCE), self->pointer);
    return GDK_EVENT_STOP;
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
    tsl_picture_area_add_keys(widget_class);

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
    tsl_picture_area_add_gestures(widget_class);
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
    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
    const TslRect window = layout.window;

    return (TslCrop){(size_t)window.x, (size_t)window.y, (size_t)window.width,
                     (size_t)window.height};
}
