#include "widgets/tsl-run-bar.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-panel-view.h"
#include "common/tsl-widgets.h"
#include "plot/scene/tsl-stages.h"
#include "settings/tsl-estimator-table.h"

typedef struct {
    const char *label;
    double pace; /* iterations a second; 0 for no limit */
    bool rises;
} Speed;

static const Speed speeds[] = {
    {N_("Slow"), 1.5},
    {N_("Steady"), 5},
    {N_("Fast"), 20, true},
    {N_("Full Speed"), 0},
};

/* An example is there to be watched; a user's own data take more iterations, and are waited for. */
#define EXAMPLE_SPEED 1
#define FILE_SPEED 2

struct _TslRunBar {
    GtkBox parent_instance;
    GtkButton *play;
    GtkDropDown *speed;
    GtkStringList *speed_names;
    GtkLabel *status;
    GtkRange *timeline;
    TslPanelView *stages;
    GtkDropDown *draws;
    TslDocument *document;
};

G_DEFINE_FINAL_TYPE(TslRunBar, tsl_run_bar, GTK_TYPE_BOX)

static char *describe_end(TslStatus status, size_t n)
{
    if (status == TSL_STATUS_STALLED)
        return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Stalled after %zu iteration",
                                           "Stalled after %zu iterations", n),
                               n);
    if (status == TSL_STATUS_LIMIT)
        return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Reached the limit of %zu iteration",
                                           "Reached the limit of %zu iterations", n),
                               n);
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Converged after %zu iteration",
                                       "Converged after %zu iterations", n),
                           n);
}

static char *describe_run(TslRunState state, TslTimelineState timeline, const TslResult *result)
{
    if (state == TSL_RUN_FAILED)
        return g_strdup(_("Cannot run with these settings"));
    if (timeline.is_seeking)
        return g_strdup_printf(_("Going to step %zu of %zu…"), timeline.iteration, timeline.last);
    if (state == TSL_RUN_FINISHED) {
        g_autofree char *end = describe_end(result->status, result->estimate->step.count);

        if (result->verdict == TSL_VERDICT_UNSEPARATED)
            return g_strdup_printf(_("Not separated · %s"), end);
        return result->verdict == TSL_VERDICT_DOUBTFUL && result->status == TSL_STATUS_CONVERGED
                   ? g_strdup_printf(_("Doubtful · %s"), end)
                   : g_steal_pointer(&end);
    }

    g_autofree char *caption = tsl_step_caption(result->estimate);
    return state == TSL_RUN_PAUSED ? g_strdup_printf(_("Paused · %s"), caption)
                                   : g_steal_pointer(&caption);
}

static void draw_stages(TslCanvas *canvas, gconstpointer data, TslRect area)
{
    const GArray *stages = data;

    if (stages->len > 0)
        tsl_stages_draw(
            canvas, stages,
            (TslRange){0,
                       (double)MAX(g_array_index(stages, TslStageSpan, stages->len - 1).last, 1)},
            area);
}

static void show_stages(TslRunBar *self, GArray *stages)
{
    g_autofree char *description = tsl_stages_describe(stages);

    if (g_strcmp0(description, gtk_widget_get_tooltip_text(GTK_WIDGET(self->stages))) == 0)
        return;

    g_autoptr(TslPanel) panel =
        tsl_panel_new((TslPanel){_("Stages of the Run"), draw_stages, g_array_ref(stages),
                                 .free_data = (GDestroyNotify)g_array_unref});
    tsl_panel_view_set_panel(self->stages, panel);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->stages), description);
}

static const char *style_of(TslRunState state, const TslResult *result)
{
    if (state != TSL_RUN_FINISHED)
        return NULL;
    if (result->verdict == TSL_VERDICT_UNSEPARATED)
        return "error";
    return result->status == TSL_STATUS_CONVERGED && !result->warnings[0] ? "success" : "warning";
}

void tsl_play_button_update(GtkButton *button, bool is_playing)
{
    const char *action = is_playing ? _("Pause (Space)") : _("Run (Space)");

    if (g_strcmp0(action, gtk_widget_get_tooltip_text(GTK_WIDGET(button))) == 0)
        return;
    gtk_button_set_icon_name(button, is_playing ? "media-playback-pause-symbolic"
                                                : "media-playback-start-symbolic");
    gtk_widget_set_tooltip_text(GTK_WIDGET(button), action);
    tsl_widget_set_label(button, action);
}

static void update(TslRunBar *self)
{
    const TslResult *result = tsl_scene_result(tsl_document_get_scene(self->document));
    const TslRunState state = tsl_document_get_state(self->document);
    const TslTimelineState timeline = tsl_document_get_timeline(self->document);
    g_autofree char *status = describe_run(state, timeline, result);

    gtk_adjustment_configure(gtk_range_get_adjustment(self->timeline), (double)timeline.iteration,
                             0, (double)MAX(timeline.last, 1), 1, 10, 0);
    gtk_widget_set_sensitive(GTK_WIDGET(self->timeline), timeline.can_move);
    gtk_widget_set_visible(GTK_WIDGET(self->draws),
                           timeline.can_move &&
                               tsl_estimator_info(&result->settings)->decision == TSL_LABELS_DRAWN);
    gtk_drop_down_set_selected(self->draws, timeline.shows_draws);

    show_stages(self, tsl_document_get_scene(self->document)->snapshot->stages);
    gtk_label_set_text(self->status, status);
    gtk_widget_set_css_classes(GTK_WIDGET(self->status),
                               (const char *[]){"numeric", style_of(state, result), NULL});
    tsl_play_button_update(self->play, state == TSL_RUN_PLAYING);
}

static gboolean on_dragged(TslRunBar *self, GtkScrollType scroll G_GNUC_UNUSED, double value)
{
    const size_t iteration = (size_t)lround(fmax(value, 0));

    if (iteration != tsl_document_get_timeline(self->document).iteration)
        tsl_document_seek(self->document, iteration);
    return GDK_EVENT_STOP;
}

static void on_draws_chosen(TslRunBar *self)
{
    const bool shows_draws = gtk_drop_down_get_selected(self->draws) > 0;

    if (self->document && shows_draws != tsl_document_get_timeline(self->document).shows_draws)
        tsl_document_show_draws(self->document, shows_draws);
}

static void apply_speed(TslRunBar *self)
{
    const Speed *speed = &speeds[gtk_drop_down_get_selected(self->speed)];

    (speed->rises ? tsl_document_set_rising_pace : tsl_document_set_pace)(self->document,
                                                                          speed->pace);
}

static void tsl_run_bar_class_init(TslRunBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    g_type_ensure(TSL_TYPE_PANEL_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-run-bar"));
    gtk_widget_class_bind_template_child(widget_class, TslRunBar, play);
    gtk_widget_class_bind_template_child(widget_class, TslRunBar, speed);
    gtk_widget_class_bind_template_child(widget_class, TslRunBar, speed_names);
    gtk_widget_class_bind_template_child(widget_class, TslRunBar, status);
    gtk_widget_class_bind_template_child(widget_class, TslRunBar, timeline);
    gtk_widget_class_bind_template_child(widget_class, TslRunBar, stages);
    gtk_widget_class_bind_template_child(widget_class, TslRunBar, draws);
    gtk_widget_class_bind_template_callback(widget_class, on_dragged);
    gtk_widget_class_bind_template_callback(widget_class, on_draws_chosen);
}

static void tsl_run_bar_init(TslRunBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tsl_widget_set_label(self->speed, _("Speed"));
    tsl_widget_set_label(self->draws, _("Running Mean or Present Draw"));
    for (size_t i = 0; i < G_N_ELEMENTS(speeds); i++)
        gtk_string_list_append(self->speed_names, _(speeds[i].label));
}

void tsl_run_bar_bind(TslRunBar *self, TslDocument *document)
{
    const bool is_example = tsl_scene_dataset(tsl_document_get_scene(document))->truth != NULL;

    self->document = document;
    gtk_drop_down_set_selected(self->speed, is_example ? EXAMPLE_SPEED : FILE_SPEED);
    g_signal_connect_swapped(self->speed, "notify::selected", G_CALLBACK(apply_speed), self);
    apply_speed(self);
    g_signal_connect_object(document, "progressed", G_CALLBACK(gtk_label_set_text), self->status,
                            G_CONNECT_SWAPPED);
    tsl_document_watch(document, G_CALLBACK(update), self);
}
