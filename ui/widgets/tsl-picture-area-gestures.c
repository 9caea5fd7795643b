/* Clicks and drags in the picture area: picking a site, panning, and the strokes of tools. */
#include <math.h>

#include "plot/pictures/tsl-navigation.h"
#include "plot/pictures/tsl-pin.h"
#include "plot/pictures/tsl-readout.h"
#include "widgets/tsl-picture-area-private.h"

/* A press that moves less than this is a click. */
#define CLICK_DISTANCE 4.0

static void change_stroke(TslPictureArea *self, void (*change)(const TslStroke *stroke))
{
    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);

    self->stroke.layout = &layout;
    if (change)
        change(&self->stroke);
    self->stroke.layout = NULL;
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
    TslView view = tsl_picture_area_get_view(self);

    if (!tsl_rect_contains(layout->overview, self->pressed))
        return false;
    view.centre.x = (x - layout->overview.x) / layout->overview.width;
    tsl_document_set_view(self->document, &view);
    return true;
}

static void on_drag_begin(TslPictureArea *self, double x, double y, GtkEventController *drag)
{
    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
    const bool leaves_out = tsl_picture_area_takes_pins(self) &&
                            gtk_event_controller_get_current_event_state(drag) & GDK_SHIFT_MASK;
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
    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
    const TslPoint moved = tsl_panel_view_to_area(self->pictures, x, y);
    const TslPoint point = {self->pressed.x + moved.x, self->pressed.y + moved.y};

    if (self->stroke.path) {
        extend_stroke(self, &layout, point);
        change_stroke(self, self->wielded->move);
    } else if (!drag_overview(self, &layout, point.x)) {
        tsl_picture_area_pan(
            self, tsl_panel_view_to_area(self->pictures, x - self->dragged.x, y - self->dragged.y));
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
    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
    const TslPoint point = tsl_panel_view_to_area(self->pictures, x, y);
    const TslTile *cell = tsl_layout_cell_at(&layout, point);
    const TslTile *thumbnail = tsl_layout_thumbnail_at(&layout, point);
    TslView view = tsl_picture_area_get_view(self);

    if (thumbnail)
        tsl_picture_area_single_out(self, thumbnail->id);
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
    const TslView earlier = tsl_picture_area_get_view(self);

    if (n_presses != 1 || !tsl_picture_area_takes_pins(self) || self->wielded ||
        hypot(self->dragged.x, self->dragged.y) > CLICK_DISTANCE)
        return;

    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
    const TslPoint point = tsl_panel_view_to_area(self->pictures, x, y);
    const TslTile *cell = tsl_layout_cell_at(&layout, point);
    const size_t site = cell ? tsl_readout_site(&layout, cell, point) : 0;
    TslPin pin = tsl_pin_at(tsl_document_get_scene(self->document), &layout, point);

    self->pin_before = earlier.pin;
    self->probe_before = earlier.probe;
    if (pin.is_set) {
        pin.is_set =
            !earlier.pin.is_set || pin.site != earlier.pin.site || pin.source != earlier.pin.source;
        tsl_picture_area_set_pin(self, pin);
    } else if (!tsl_layout_thumbnail_at(&layout, point)) {
        tsl_picture_area_set_probe(
            self,
            cell ? (TslProbe){site, 1, 1, !earlier.probe.is_fixed || site != earlier.probe.site}
                 : (TslProbe){0});
    }
}

void tsl_picture_area_add_gestures(GtkWidgetClass *widget_class)
{
    gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_end);
    gtk_widget_class_bind_template_callback(widget_class, on_pressed);
    gtk_widget_class_bind_template_callback(widget_class, on_released);
}
