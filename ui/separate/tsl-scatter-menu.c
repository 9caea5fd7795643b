#include "separate/tsl-scatter-menu.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "plot/scene/tsl-names.h"
#include "run/tsl-steer.h"
#include "separate/tsl-steering.h"

#define TURN (G_PI / 6)

struct _TslScatterMenu {
    AdwBin parent_instance;
    GtkMenuButton *button;
    GtkDropDown *across, *upward, *column;
    GtkWidget *steering;
    GtkCheckButton *lock;

    TslDocument *document;
    bool is_updating;
};

G_DEFINE_FINAL_TYPE(TslScatterMenu, tsl_scatter_menu, ADW_TYPE_BIN)

static const TslScene *get_scene(TslScatterMenu *self)
{
    return tsl_document_get_scene(self->document);
}

static size_t get_source(TslScatterMenu *self)
{
    return MIN(gtk_drop_down_get_selected(self->column),
               tsl_scene_estimate(get_scene(self))->n_sources - 1);
}

static void on_pair_chosen(TslScatterMenu *self)
{
    if (self->is_updating)
        return;

    TslView view = get_scene(self)->view;
    view.scatter_channels[0] = gtk_drop_down_get_selected(self->across);
    view.scatter_channels[1] = gtk_drop_down_get_selected(self->upward);
    tsl_document_set_view(self->document, &view);
}

static void show_lock(TslScatterMenu *self)
{
    gtk_check_button_set_active(
        self->lock, get_source(self) < tsl_count_locked(tsl_scene_result(get_scene(self))));
}

/* Locking changes the order of the sources, so the menu would be out of date. */
static void on_lock_toggled(TslScatterMenu *self)
{
    const TslResult *result = tsl_scene_result(get_scene(self));
    const bool is_locked = gtk_check_button_get_active(self->lock);
    TslSettings settings = *tsl_document_get_settings(self->document);

    if (is_locked == (get_source(self) < tsl_count_locked(result)))
        return;
    tsl_steer_lock(result, get_source(self), is_locked, &settings);
    tsl_document_change_settings(self->document, &settings, _("Lock"));
    gtk_menu_button_popdown(self->button);
}

/* In the plane of the two channels, each in its own standard deviations. */
static void turn(TslScatterMenu *self, double angle)
{
    const TslScene *scene = get_scene(self);
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const size_t *pair = scene->view.scatter_channels;
    const double aspect = tsl_scene_dataset(scene)->data[pair[1]]->deviation /
                          tsl_scene_dataset(scene)->data[pair[0]]->deviation;
    double column[TSL_MAX_CHANNELS] = {0};

    for (size_t row = 0; row < estimate->n_channels; row++)
        column[row] = estimate->mixing[row * estimate->n_sources + get_source(self)];

    const TslPoint tip = {column[pair[0]], column[pair[1]]};
    column[pair[0]] = cos(angle) * tip.x - sin(angle) * tip.y / aspect;
    column[pair[1]] = sin(angle) * tip.x * aspect + cos(angle) * tip.y;
    if (isnormal(aspect))
        tsl_steering_move(self->document, get_source(self), column);
}

static void turn_left(TslScatterMenu *self)
{
    turn(self, TURN);
}

static void turn_right(TslScatterMenu *self)
{
    turn(self, -TURN);
}

static void on_shown(TslScatterMenu *self)
{
    const TslScene *scene = get_scene(self);
    const TslDataset *dataset = tsl_scene_dataset(scene);
    g_autoptr(GtkStringList) channels = gtk_string_list_new(NULL);
    g_autoptr(GtkStringList) sources = gtk_string_list_new(NULL);

    for (size_t row = 0; row < dataset->n_data; row++)
        gtk_string_list_append(channels, tsl_channel_title(dataset->data[row]));
    for (size_t source = 0; source < tsl_scene_estimate(scene)->n_sources; source++)
        gtk_string_list_take(sources, tsl_source_label(scene, source));
    self->is_updating = true;
    gtk_drop_down_set_model(self->across, G_LIST_MODEL(channels));
    gtk_drop_down_set_model(self->upward, G_LIST_MODEL(channels));
    gtk_drop_down_set_selected(self->across, (guint)scene->view.scatter_channels[0]);
    gtk_drop_down_set_selected(self->upward, (guint)scene->view.scatter_channels[1]);
    gtk_drop_down_set_model(self->column, G_LIST_MODEL(sources));
    self->is_updating = false;
    show_lock(self);
    gtk_widget_set_visible(self->steering, tsl_can_steer(tsl_scene_result(scene)));
    gtk_widget_set_sensitive(GTK_WIDGET(self->lock), tsl_can_lock(tsl_scene_result(scene)));
}

static void tsl_scatter_menu_class_init(TslScatterMenuClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-scatter-menu"));
    gtk_widget_class_bind_template_child(widget_class, TslScatterMenu, button);
    gtk_widget_class_bind_template_child(widget_class, TslScatterMenu, across);
    gtk_widget_class_bind_template_child(widget_class, TslScatterMenu, upward);
    gtk_widget_class_bind_template_child(widget_class, TslScatterMenu, column);
    gtk_widget_class_bind_template_child(widget_class, TslScatterMenu, steering);
    gtk_widget_class_bind_template_child(widget_class, TslScatterMenu, lock);
    gtk_widget_class_bind_template_callback(widget_class, on_pair_chosen);
    gtk_widget_class_bind_template_callback(widget_class, show_lock);
    gtk_widget_class_bind_template_callback(widget_class, on_lock_toggled);
    gtk_widget_class_bind_template_callback(widget_class, turn_left);
    gtk_widget_class_bind_template_callback(widget_class, turn_right);
    gtk_widget_class_bind_template_callback(widget_class, on_shown);
}

static void tsl_scatter_menu_init(TslScatterMenu *self)
{
    self->is_updating = true;
    gtk_widget_init_template(GTK_WIDGET(self));
    tsl_widget_set_label(self->button, _("Choose the Channels, Turn or Lock a Column"));
}

GtkWidget *tsl_scatter_menu_new(TslDocument *document)
{
    TslScatterMenu *self = g_object_new(TSL_TYPE_SCATTER_MENU, NULL);

    self->document = document;
    return GTK_WIDGET(self);
}
