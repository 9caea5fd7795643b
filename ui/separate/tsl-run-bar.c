#include "separate/tsl-run-bar.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"

typedef struct {
    const char *label;
    double pace; /* iterations a second; 0 for no limit */
} Speed;

static const Speed speeds[] = {
    {N_("Slow"), 1.5},
    {N_("Steady"), 5},
    {N_("Fast"), 20},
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

static const char *describe_stage(TslStage stage)
{
    switch (stage) {
    case TSL_STAGE_START:
        return _("finding a start with FastICA");
    case TSL_STAGE_MIXTURE:
        return _("fitting a free Gaussian mixture");
    case TSL_STAGE_DIRECTIONS:
        return _("turning A’s columns into place");
    default:
        return _("estimating the sources");
    }
}

static char *describe_run(TslRunState state, const TslResult *result)
{
    const size_t iteration = result->estimate->iteration;

    if (state == TSL_RUN_FAILED)
        return g_strdup(_("Cannot run with these settings"));
    if (state == TSL_RUN_FINISHED)
        return describe_end(result->status, iteration);
    return g_strdup_printf(state == TSL_RUN_PAUSED ? _("Stopped at iteration %zu: %s")
                                                   : _("Iteration %zu: %s"),
                           iteration, describe_stage(result->estimate->stage));
}

static const char *style_of(TslRunState state, const TslResult *result)
{
    if (state != TSL_RUN_FINISHED)
        return NULL;
    return result->status == TSL_STATUS_CONVERGED ? "success" : "warning";
}

static void update(TslRunBar *self)
{
    const TslResult *result = tsl_scene_result(tsl_document_get_scene(self->document));
    const TslRunState state = tsl_document_get_state(self->document);
    const bool is_playing = state == TSL_RUN_PLAYING;
    const char *action = is_playing ? _("Pause (Space)") : _("Run (Space)");
    g_autofree char *status = describe_run(state, result);

    gtk_label_set_text(self->status, status);
    gtk_widget_set_css_classes(GTK_WIDGET(self->status),
                               (const char *[]){"numeric", style_of(state, result), NULL});
    if (g_strcmp0(action, gtk_widget_get_tooltip_text(GTK_WIDGET(self->play))) == 0)
        return;
    gtk_button_set_icon_name(self->play, is_playing ? "media-playback-pause-symbolic"
                                                    : "media-playback-start-symbolic");
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->play), action);
    tsl_widget_set_label(self->play, action);
}

static void apply_speed(TslRunBar *self)
{
    tsl_document_set_pace(self->document, speeds[gtk_drop_down_get_selected(self->speed)].pace);
}

static void tsl_run_bar_class_init(TslRunBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-run-bar"));
    gtk_widget_class_bind_template_child(widget_class, TslRunBar, play);
    gtk_widget_class_bind_template_child(widget_class, TslRunBar, speed);
    gtk_widget_class_bind_template_child(widget_class, TslRunBar, speed_names);
    gtk_widget_class_bind_template_child(widget_class, TslRunBar, status);
}

static void tsl_run_bar_init(TslRunBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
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
    tsl_document_watch(document, G_CALLBACK(update), self);
}
