/* The picture area from the keyboard. */
#include "plot/pictures/tsl-pin.h"
#include "plot/pictures/tsl-readout.h"
#include "widgets/tsl-picture-area-private.h"

#define KEY_DISTANCE 64.0

/* Pins the middle, then goes through the sources, then lets go. */
static gboolean on_pin_key(GtkWidget *widget, GVariant *arguments G_GNUC_UNUSED,
                           gpointer data G_GNUC_UNUSED)
{
    TslPictureArea *self = TSL_PICTURE_AREA(widget);
    const TslScene *scene = tsl_document_get_scene(self->document);
    g_auto(TslLayout) layout = tsl_picture_area_lay_out(self);
    const TslTile *first = (const TslTile *)layout.cells->data;
    TslPin pin = scene->view.pin;

    if (!tsl_picture_area_takes_pins(self) || layout.cells->len == 0)
        return FALSE;
    if (!pin.is_set && !scene->view.probe.is_fixed)
        pin = tsl_pin_in_middle(scene, &layout);
    else if (++pin.source >= tsl_scene_estimate(scene)->n_sources || !pin.is_set)
        pin = (TslPin){0};
    if (pin.is_set || scene->view.pin.is_set || scene->view.probe.is_fixed)
        tsl_picture_area_set_pin(self, pin);
    else
        tsl_picture_area_set_probe(
            self,
            (TslProbe){tsl_readout_site(&layout, first, tsl_rect_centre(first->rect)), 1, 1, true});
    return TRUE;
}

static gboolean on_focus_key(GtkWidget *widget, GVariant *step, gpointer data G_GNUC_UNUSED)
{
    TslPictureArea *self = TSL_PICTURE_AREA(widget);

    if (self->owner != self->document)
        return FALSE;
    tsl_picture_area_single_out(self, tsl_layout_neighbour(tsl_document_get_scene(self->document),
                                                           tsl_picture_area_get_view(self).has_solo
                                                               ? g_variant_get_int32(step)
                                                               : 0));
    return TRUE;
}

static gboolean on_move_key(GtkWidget *widget, GVariant *arguments, gpointer data G_GNUC_UNUSED)
{
    TslPictureArea *self = TSL_PICTURE_AREA(widget);
    int right = 0;
    int down = 0;

    if ((!tsl_picture_area_get_view(self).pin.is_set &&
         !tsl_picture_area_get_view(self).probe.is_fixed) ||
        !tsl_picture_area_takes_pins(self))
        return FALSE;
    g_variant_get(arguments, "(ii)", &right, &down);
    if (tsl_picture_area_get_view(self).pin.is_set)
        tsl_picture_area_set_pin(self,
                                 tsl_pin_move(tsl_document_get_scene(self->document), right, down));
    else
        tsl_picture_area_set_probe(
            self, tsl_probe_move(tsl_document_get_scene(self->document), right, down));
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
    TslView view = tsl_picture_area_get_view(self);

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
    tsl_picture_area_pan(TSL_PICTURE_AREA(widget),
                         (TslPoint){-KEY_DISTANCE * right, -KEY_DISTANCE * down});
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

void tsl_picture_area_add_keys(GtkWidgetClass *widget_class)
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
