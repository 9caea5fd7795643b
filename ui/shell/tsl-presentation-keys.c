#include "shell/tsl-presentation-keys.h"

#include "compare/tsl-compare-page.h"
#include "separate/tsl-separate-page.h"

/* In pixels from the top: where the bars come back, and where they go again. */
#define EDGE 4
#define PAST_THE_BARS 320

/* Whether a presenter's step is there to be watched from its start, and has not been yet. */
static bool waits_for_cue(TslWindow *window, const TslLessonStep *step)
{
    GtkWidget *page = tsl_window_get_page(window, NULL);
    TslDocument *document = tsl_window_get_document(window);

    if (!step || !step->is_paused || !tsl_window_is_presenting(window))
        return false;
    if (TSL_IS_COMPARE_PAGE(page))
        return tsl_run_set_get_state(tsl_compare_page_get_runs(TSL_COMPARE_PAGE(page))) ==
               TSL_RUN_PAUSED;
    return TSL_IS_SEPARATE_PAGE(page) && tsl_document_get_state(document) == TSL_RUN_PAUSED &&
           tsl_scene_estimate(tsl_document_get_scene(document))->iteration == 0;
}

/* A lesson's steps; where none is open, the iterations of the page's run. */
static gboolean advance(TslWindow *window, bool is_forward)
{
    TslTutor *tutor = tsl_window_get_parts(window)->tutor;
    const TslLessonStep *step = tsl_tutor_get_step(tutor);

    if (is_forward && waits_for_cue(window, step))
        gtk_widget_activate_action(tsl_window_get_page(window, NULL), "run.toggle", NULL);
    else if (is_forward && tsl_tutor_answer(tutor))
        return GDK_EVENT_STOP;
    else if (step)
        gtk_widget_activate_action(GTK_WIDGET(window),
                                   is_forward ? "lesson.next" : "lesson.previous", NULL);
    else if (tsl_window_is_presenting(window))
        gtk_widget_activate_action(tsl_window_get_page(window, NULL),
                                   is_forward ? "run.step" : "run.back", NULL);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

static gboolean on_key(GtkEventController *controller, guint key, guint code G_GNUC_UNUSED,
                       GdkModifierType modifiers, GtkWidget *blank)
{
    TslWindow *window = TSL_WINDOW(gtk_event_controller_get_widget(controller));
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(window));
    const bool is_presenting = tsl_window_is_presenting(window);

    if (gtk_widget_get_visible(blank)) {
        gtk_widget_hide(blank);
        return GDK_EVENT_STOP;
    }
    if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK) ||
        (focus && gtk_widget_get_native(focus) != GTK_NATIVE(window)))
        return GDK_EVENT_PROPAGATE;
    switch (key) {
    case GDK_KEY_Page_Down:
    case GDK_KEY_Forward:
    case GDK_KEY_AudioNext:
        return advance(window, true);
    case GDK_KEY_Page_Up:
    case GDK_KEY_Back:
    case GDK_KEY_AudioPrev:
        return advance(window, false);
    case GDK_KEY_b:
    case GDK_KEY_B:
    case GDK_KEY_period:
        gtk_widget_set_visible(blank, is_presenting && !GTK_IS_EDITABLE(focus));
        return gtk_widget_get_visible(blank);
    case GDK_KEY_Escape:
        return is_presenting && gtk_widget_activate_action(GTK_WIDGET(window), "win.present", NULL);
    default:
        return GDK_EVENT_PROPAGATE;
    }
}

static void on_motion(GtkEventController *motion, double x G_GNUC_UNUSED, double y,
                      GtkWidget *header)
{
    GtkWidget *window = gtk_event_controller_get_widget(motion);
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(window));
    const bool is_in_menu = focus && gtk_widget_get_native(focus) != GTK_NATIVE(window);

    if (tsl_window_is_presenting(TSL_WINDOW(window)) && !is_in_menu &&
        (y <= EDGE || y > PAST_THE_BARS))
        gtk_widget_set_visible(header, y <= EDGE);
}

void tsl_presentation_keys_attach(TslWindow *window, GtkWidget *header, GtkWidget *blank)
{
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkEventController *keys = gtk_event_controller_key_new();
    GtkGesture *click = gtk_gesture_click_new();

    gtk_event_controller_set_name(keys, "keys");
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect(keys, "key-pressed", G_CALLBACK(on_key), blank);
    gtk_widget_add_controller(GTK_WIDGET(window), keys);

    gtk_event_controller_set_name(motion, "edge");
    g_signal_connect_object(motion, "motion", G_CALLBACK(on_motion), header, 0);
    gtk_widget_add_controller(GTK_WIDGET(window), motion);

    g_signal_connect_swapped(click, "released", G_CALLBACK(gtk_widget_hide), blank);
    gtk_widget_add_controller(blank, GTK_EVENT_CONTROLLER(click));
    gtk_widget_set_cursor_from_name(blank, "none");
}
