#include "widgets/tsl-display-menu.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-scene-view.h"
#include "common/tsl-widgets.h"
#include "data/tsl-scale.h"
#include "plot/pictures/tsl-tone-plot.h"
#include "plot/scene/tsl-names.h"
#include "plot/scene/tsl-rows.h"

/* Between black and white, as a part of the suggested range. */
#define LEAST_SPAN 0.01

struct _TslDisplayMenu {
    AdwBin parent_instance;
    GtkDropDown *target, *curve, *map;
    TslSceneView *histogram;
    GtkRange *black, *white, *opacity;
    GtkCheckButton *in_composite, *scale_bar;

    TslDocument *document;
    GtkRange *gripped; /* the end that a drag over the histogram moves */
    double grip_x;
    bool is_updating;
};

G_DEFINE_FINAL_TYPE(TslDisplayMenu, tsl_display_menu, ADW_TYPE_BIN)

/* The input heads the list, and the sources follow. */
static TslPlaneId get_target(TslDisplayMenu *self)
{
    const guint position = gtk_drop_down_get_selected(self->target);

    return position == 0 || position > TSL_MAX_SOURCES
               ? (TslPlaneId){TSL_ROW_OBSERVED, 0}
               : (TslPlaneId){TSL_ROW_SOURCES, position - 1};
}

static void update(TslDisplayMenu *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    TslDisplay display = scene->view.display;
    const TslTone tone = *tsl_display_tone(&display, get_target(self));

    self->is_updating = true;
    gtk_range_set_value(self->black, tone.black);
    gtk_range_set_value(self->white, 1 + tone.white);
    gtk_drop_down_set_selected(self->curve, tone.curve);
    gtk_drop_down_set_selected(self->map, tone.map);
    gtk_check_button_set_active(self->in_composite, !tone.is_left_out);
    gtk_range_set_value(self->opacity, 1 - display.label_transparency);
    gtk_check_button_set_active(self->scale_bar, !display.hides_scale_bar);
    self->is_updating = false;
    gtk_widget_set_sensitive(GTK_WIDGET(self->in_composite),
                             get_target(self).row == TSL_ROW_SOURCES);
    gtk_widget_set_sensitive(GTK_WIDGET(self->opacity), tsl_row(TSL_ROW_LABELS)->count(scene) > 0);
    gtk_widget_set_visible(GTK_WIDGET(self->scale_bar), tsl_has_scale(tsl_scene_dataset(scene)));
    tsl_scene_view_single_out(self->histogram, get_target(self));
    tsl_scene_view_refresh(self->histogram);
}

static void set_tone(TslDisplayMenu *self, TslTone tone)
{
    TslView view = tsl_document_get_scene(self->document)->view;

    *tsl_display_tone(&view.display, get_target(self)) = tone;
    view.display.label_transparency = 1 - gtk_range_get_value(self->opacity);
    view.display.hides_scale_bar = !gtk_check_button_get_active(self->scale_bar);
    tsl_document_set_view(self->document, &view);
    update(self);
}

static void on_edited(TslDisplayMenu *self)
{
    const double black = fmin(gtk_range_get_value(self->black), TSL_TONE_SPAN.high - LEAST_SPAN);

    if (!self->is_updating)
        set_tone(self,
                 (TslTone){black, fmax(gtk_range_get_value(self->white), black + LEAST_SPAN) - 1,
                           gtk_drop_down_get_selected(self->curve),
                           gtk_drop_down_get_selected(self->map),
                           !gtk_check_button_get_active(self->in_composite)});
}

static void on_reset(TslDisplayMenu *self)
{
    set_tone(self, (TslTone){0});
}

static void on_target_chosen(TslDisplayMenu *self)
{
    if (!self->is_updating)
        update(self);
}

static double value_at(TslDisplayMenu *self, double x)
{
    return TSL_TONE_SPAN.low + (TSL_TONE_SPAN.high - TSL_TONE_SPAN.low) * x /
                                   MAX(gtk_widget_get_width(GTK_WIDGET(self->histogram)), 1);
}

static void on_dragged(TslDisplayMenu *self, double x)
{
    gtk_range_set_value(self->gripped, value_at(self, self->grip_x + x));
}

static void on_drag_begin(TslDisplayMenu *self, double x)
{
    self->gripped =
        2 * value_at(self, x) < gtk_range_get_value(self->black) + gtk_range_get_value(self->white)
            ? self->black
            : self->white;
    self->grip_x = x;
    on_dragged(self, 0);
}

/* It opens on the picture that has the centre. */
static void on_shown(TslDisplayMenu *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const TslView *view = &scene->view;
    g_autoptr(GtkStringList) names = gtk_string_list_new((const char *[]){_("Input"), NULL});
    guint position =
        get_target(self).row == TSL_ROW_SOURCES ? gtk_drop_down_get_selected(self->target) : 0;

    for (size_t source = 0; source < tsl_scene_estimate(scene)->n_sources; source++)
        gtk_string_list_take(names, tsl_source_label(scene, source));
    if (view->has_solo)
        position = tsl_row_has_channels(view->solo.row)  ? 0
                   : view->solo.row == TSL_ROW_COMPOSITE ? MAX(position, 1)
                                                         : (guint)view->solo.index + 1;
    self->is_updating = true;
    gtk_drop_down_set_model(self->target, G_LIST_MODEL(names));
    gtk_drop_down_set_selected(self->target,
                               position <= tsl_scene_estimate(scene)->n_sources ? position : 0);
    update(self);
}

static void tsl_display_menu_class_init(TslDisplayMenuClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    g_type_ensure(TSL_TYPE_SCENE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-display-menu"));
    gtk_widget_class_bind_template_child(widget_class, TslDisplayMenu, target);
    gtk_widget_class_bind_template_child(widget_class, TslDisplayMenu, curve);
    gtk_widget_class_bind_template_child(widget_class, TslDisplayMenu, map);
    gtk_widget_class_bind_template_child(widget_class, TslDisplayMenu, histogram);
    gtk_widget_class_bind_template_child(widget_class, TslDisplayMenu, black);
    gtk_widget_class_bind_template_child(widget_class, TslDisplayMenu, white);
    gtk_widget_class_bind_template_child(widget_class, TslDisplayMenu, opacity);
    gtk_widget_class_bind_template_child(widget_class, TslDisplayMenu, in_composite);
    gtk_widget_class_bind_template_child(widget_class, TslDisplayMenu, scale_bar);
    gtk_widget_class_bind_template_callback(widget_class, on_edited);
    gtk_widget_class_bind_template_callback(widget_class, on_reset);
    gtk_widget_class_bind_template_callback(widget_class, on_target_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_dragged);
    gtk_widget_class_bind_template_callback(widget_class, on_shown);
}

static void tsl_display_menu_init(TslDisplayMenu *self)
{
    self->is_updating = true;
    gtk_widget_init_template(GTK_WIDGET(self));
    self->gripped = self->white;
    tsl_widget_set_label(self->target, _("Picture"));
    tsl_widget_set_label(self->curve, _("Curve"));
    tsl_widget_set_label(self->map, _("Colours"));
}

GtkWidget *tsl_display_menu_new(TslDocument *document)
{
    TslDisplayMenu *self = g_object_new(TSL_TYPE_DISPLAY_MENU, NULL);

    self->document = document;

    tsl_scene_view_bind(self->histogram, document, &tsl_plot_tone);
    return GTK_WIDGET(self);
}
