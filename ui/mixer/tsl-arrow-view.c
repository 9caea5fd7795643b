#include "mixer/tsl-arrow-view.h"

#include <math.h>

#include "common/tsl-widgets.h"
#include "plot/mixer/tsl-mixture-scene.h"

#define LEAST_REACH 3.0
#define GRAB_DISTANCE 22.0
#define NO_SOURCE SIZE_MAX

struct _TslArrowView {
    TslPanelView parent_instance;
    TslMixing *mixing;
    size_t pair[2];
    double reach;   /* holds still during a drag */
    size_t dragged; /* or NO_SOURCE */
    TslPoint grip;  /* where the dragged tip began */
};

G_DEFINE_FINAL_TYPE(TslArrowView, tsl_arrow_view, TSL_TYPE_PANEL_VIEW)

static double choose_reach(const TslMixtureScene *scene)
{
    double reach = LEAST_REACH;

    for (size_t axis = 0; axis < 2; axis++)
        for (size_t source = 0; source < scene->recipe.n_sources; source++)
            reach = fmax(reach, ceil(TSL_ARROW_LENGTH *
                                     fabs(scene->recipe.mixing[scene->pair[axis]][source])));
    return reach;
}

static TslPanel *make_panel(TslPanelView *view)
{
    TslArrowView *self = TSL_ARROW_VIEW(view);
    TslMixtureScene scene = {*tsl_mixing_get_mixed_recipe(self->mixing),
                             .mixture = tsl_mixing_get_mixture(self->mixing)};

    if (!scene.mixture)
        return NULL;
    for (size_t axis = 0; axis < 2; axis++)
        scene.pair[axis] = MIN(self->pair[axis], scene.recipe.n_channels - 1);
    if (self->dragged == NO_SOURCE)
        self->reach = choose_reach(&scene);
    scene.reach = self->reach;
    return tsl_mixture_scatter_new(&scene);
}

/* NULL before the first mixture. */
static const TslMixtureScene *get_scene(TslArrowView *self, TslAxes *axes)
{
    const TslPanel *panel = tsl_panel_view_get_panel(TSL_PANEL_VIEW(self));
    const TslTheme theme = tsl_widget_theme(GTK_WIDGET(self));

    if (!panel)
        return NULL;
    *axes = tsl_mixture_scatter_axes(panel->data, &theme,
                                     tsl_panel_view_get_area(TSL_PANEL_VIEW(self)));
    return panel->data;
}

/* The source whose arrow ends nearest, if that is near enough. */
static size_t find_source(TslArrowView *self, double x, double y, TslPoint *offset)
{
    const TslPoint point = tsl_panel_view_to_area(TSL_PANEL_VIEW(self), x, y);
    TslAxes axes;
    const TslMixtureScene *scene = get_scene(self, &axes);
    size_t found = NO_SOURCE;

    *offset = (TslPoint){GRAB_DISTANCE, 0};
    for (size_t source = 0; scene && source < scene->recipe.n_sources; source++) {
        const TslPoint tip = tsl_mixture_arrow_tip(scene, &axes, source);

        if (hypot(tip.x - point.x, tip.y - point.y) < hypot(offset->x, offset->y)) {
            *offset = (TslPoint){tip.x - point.x, tip.y - point.y};
            found = source;
        }
    }
    return found;
}

static void on_motion(TslArrowView *self, double x, double y)
{
    TslPoint offset;

    if (self->dragged == NO_SOURCE)
        gtk_widget_set_cursor_from_name(
            GTK_WIDGET(self), find_source(self, x, y, &offset) == NO_SOURCE ? NULL : "grab");
}

static void on_drag_begin(TslArrowView *self, double x, double y)
{
    const TslPoint start = tsl_panel_view_to_area(TSL_PANEL_VIEW(self), x, y);
    TslPoint offset;

    self->dragged = find_source(self, x, y, &offset);
    self->grip = (TslPoint){start.x + offset.x, start.y + offset.y};
    if (self->dragged != NO_SOURCE)
        gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
}

/* `part` runs from 0 to 1 along an axis. */
static double entry_at(const TslArrowView *self, double part)
{
    const double entry = (2 * CLAMP(part, 0, 1) - 1) * self->reach / TSL_ARROW_LENGTH;

    return round(100 * entry) / 100 + 0; /* which is never −0 */
}

static void on_drag_update(TslArrowView *self, double dx, double dy)
{
    const TslPoint moved = tsl_panel_view_to_area(TSL_PANEL_VIEW(self), dx, dy);
    TslRecipe recipe = *tsl_mixing_get_recipe(self->mixing);
    TslAxes axes;
    const TslMixtureScene *scene = self->dragged == NO_SOURCE ? NULL : get_scene(self, &axes);

    if (!scene)
        return;
    recipe.mixing[scene->pair[0]][self->dragged] =
        entry_at(self, (self->grip.x + moved.x - axes.frame.x) / axes.frame.width);
    recipe.mixing[scene->pair[1]][self->dragged] =
        entry_at(self, 1 - (self->grip.y + moved.y - axes.frame.y) / axes.frame.height);
    tsl_mixing_set_recipe(self->mixing, &recipe);
}

static void on_drag_end(TslArrowView *self)
{
    self->dragged = NO_SOURCE;
    gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
    tsl_panel_view_invalidate(TSL_PANEL_VIEW(self));
}

void tsl_arrow_view_set_pair(TslArrowView *self, size_t across, size_t upward)
{
    self->pair[0] = across;
    self->pair[1] = upward;
    tsl_panel_view_invalidate(TSL_PANEL_VIEW(self));
}

void tsl_arrow_view_bind(TslArrowView *self, TslMixing *mixing)
{
    self->mixing = mixing;
    g_signal_connect_object(mixing, "mixed", G_CALLBACK(tsl_panel_view_invalidate), self,
                            G_CONNECT_SWAPPED);
}

static void tsl_arrow_view_class_init(TslArrowViewClass *klass)
{
    TSL_PANEL_VIEW_CLASS(klass)->make_panel = make_panel;
}

static void tsl_arrow_view_init(TslArrowView *self)
{
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkGesture *drag = gtk_gesture_drag_new();

    self->pair[1] = 1;
    self->dragged = NO_SOURCE;
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
}
