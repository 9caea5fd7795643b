#include "tsl-poke.h"

#include <adwaita.h>
#include <stdbool.h>

#include "tsl-wait.h"

static bool is_menu_item(GtkWidget *widget)
{
    return g_str_equal(G_OBJECT_TYPE_NAME(widget), "GtkModelButton");
}

/* Libadwaita 1.2 crashes where one is closed sooner than a hand could do it. */
static bool is_toast(GtkWidget *widget)
{
    return g_str_equal(gtk_widget_get_css_name(widget), "toast");
}

/* These are used whole, and not by their parts. */
static bool is_control(GtkWidget *widget)
{
    return GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_SWITCH(widget) ||
           GTK_IS_DROP_DOWN(widget) || GTK_IS_EDITABLE(widget) || GTK_IS_SCALE(widget) ||
           is_menu_item(widget);
}

static bool takes_input(gpointer controller)
{
    return GTK_IS_GESTURE_DRAG(controller) || GTK_IS_GESTURE_CLICK(controller) ||
           GTK_IS_EVENT_CONTROLLER_MOTION(controller) || GTK_IS_SHORTCUT_CONTROLLER(controller);
}

static void add_controllers(GPtrArray *targets, GtkWidget *widget)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);

    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
        const char *name = gtk_event_controller_get_name(controller);

        if (takes_input(controller) && !(name && g_str_has_prefix(name, "gtk-")))
            g_ptr_array_add(targets, controller);
    }
}

static bool is_in_window(GtkWidget *widget, double x, double y)
{
    GtkWidget *root = GTK_WIDGET(gtk_widget_get_root(widget));

    return gtk_widget_translate_coordinates(widget, root, x, y, &x, &y) &&
           gtk_widget_contains(root, x, y);
}

/* Other controls count even where scrolled out of sight, but a menu needs a monitor to open on. */
static bool is_hidden_menu(GtkWidget *widget)
{
    return GTK_IS_MENU_BUTTON(widget) && !is_in_window(widget, 0, 0);
}

static bool is_sliding(GtkWidget *widget)
{
    return ADW_IS_FLAP(widget) && adw_flap_get_reveal_progress(ADW_FLAP(widget)) !=
                                      adw_flap_get_reveal_flap(ADW_FLAP(widget));
}

static bool is_within_reach(GtkWidget *widget)
{
    return !is_sliding(widget) && !is_hidden_menu(widget) && gtk_widget_get_mapped(widget) &&
           gtk_widget_is_sensitive(widget) && gtk_widget_get_can_target(widget) &&
           gtk_widget_get_allocated_width(widget) > 0;
}

static void gather(GPtrArray *targets, GtkWidget *widget, bool is_ours)
{
    if (!is_within_reach(widget) || GTK_IS_WINDOW_CONTROLS(widget) || GTK_IS_LINK_BUTTON(widget) ||
        is_toast(widget))
        return;
    if (is_control(widget) || GTK_IS_EXPANDER(widget) || GTK_IS_POPOVER(widget))
        g_ptr_array_add(targets, widget);
    if (is_control(widget))
        return;
    if (is_ours || g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Tsl"))
        add_controllers(targets, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        gather(targets, child, GTK_IS_OVERLAY(child) || GTK_IS_DRAWING_AREA(child));
}

/* The innermost one, or NULL. */
static GtkWidget *find_open_popover(GtkWidget *widget)
{
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child)) {
        GtkWidget *popover = find_open_popover(child);
        if (popover)
            return popover;
    }
    return GTK_IS_POPOVER(widget) ? widget : NULL;
}

/* A popover takes all input from the moment it opens, before it has a size or can be reached. */
static GPtrArray *list_targets(GtkWidget *window)
{
    GtkWidget *popover = find_open_popover(window);
    GPtrArray *targets = g_ptr_array_new();

    gather(targets, popover ? popover : window, false);
    return targets;
}

static void press_key(GtkEventController *controller, GRand *random)
{
    GListModel *shortcuts = G_LIST_MODEL(controller);

    if (g_list_model_get_n_items(shortcuts) == 0)
        return;

    g_autoptr(GtkShortcut) shortcut =
        g_list_model_get_item(shortcuts, tsl_pick(random, g_list_model_get_n_items(shortcuts)));
    g_autofree char *key = gtk_shortcut_trigger_to_string(gtk_shortcut_get_trigger(shortcut));
    /* This opens libadwaita's own tool for developers. */
    if (g_str_equal(key, "<Shift><Control>m"))
        return;
    g_test_message("  key %s", key);
    gtk_shortcut_action_activate(gtk_shortcut_get_action(shortcut), 0,
                                 gtk_event_controller_get_widget(controller),
                                 gtk_shortcut_get_arguments(shortcut));
}

static void use_controller(GtkEventController *controller, GRand *random)
{
    g_autoptr(GtkWidget) widget = g_object_ref(gtk_event_controller_get_widget(controller));
    const double x = g_rand_double(random) * gtk_widget_get_width(widget);
    const double y = g_rand_double(random) * gtk_widget_get_height(widget);
    const double dx = g_rand_double_range(random, -400, 400);
    const double dy = g_rand_double_range(random, -400, 400);
    const int n_presses = 1 + tsl_one_in(random, 3);

    if (!is_in_window(widget, x, y) || !is_in_window(widget, 0, 0))
        return;
    g_test_message("%s of %s", G_OBJECT_TYPE_NAME(controller), gtk_widget_get_name(widget));
    if (GTK_IS_SHORTCUT_CONTROLLER(controller)) {
        press_key(controller, random);
    } else if (GTK_IS_GESTURE_DRAG(controller)) {
        g_signal_emit_by_name(controller, "drag-begin", x, y);
        g_signal_emit_by_name(controller, "drag-update", dx, dy);
        g_signal_emit_by_name(controller, "drag-end", dx, dy);
    } else if (GTK_IS_GESTURE_CLICK(controller)) {
        g_signal_emit_by_name(controller, "pressed", n_presses, x, y);
        g_signal_emit_by_name(controller, "released", n_presses, x, y);
    } else {
        g_signal_emit_by_name(controller, "motion", x, y);
    }
}

static void type_into(GtkEditable *editable, GRand *random)
{
    static const char *const texts[] = {"", "1", "2,3", "0.5:4", "40x30+5+5", "-7", "=<b>&\"é"};

    if (GTK_IS_SPIN_BUTTON(editable)) {
        /* Only a few steps, since the far ends of some ranges take minutes. */
        const GtkSpinType way =
            g_rand_boolean(random) ? GTK_SPIN_STEP_FORWARD : GTK_SPIN_STEP_BACKWARD;
        gtk_spin_button_spin(GTK_SPIN_BUTTON(editable), way, 0);
    } else if (gtk_editable_get_editable(editable)) {
        gtk_editable_set_text(editable, texts[tsl_pick(random, G_N_ELEMENTS(texts))]);
    }
}

static void slide(GtkRange *range, GRand *random)
{
    GtkAdjustment *adjustment = gtk_range_get_adjustment(range);
    const double lower = gtk_adjustment_get_lower(adjustment);
    const double part = g_rand_double_range(random, -0.1, 1.1);
    gboolean is_handled = FALSE;

    g_signal_emit_by_name(range, "change-value", GTK_SCROLL_JUMP,
                          lower + part * (gtk_adjustment_get_upper(adjustment) - lower),
                          &is_handled);
}

static void use_widget(GtkWidget *widget, GRand *random)
{
    const char *action =
        GTK_IS_ACTIONABLE(widget) ? gtk_actionable_get_action_name(GTK_ACTIONABLE(widget)) : NULL;
    const char *tooltip = gtk_widget_get_tooltip_text(widget);

    g_test_message("%s %s", gtk_widget_get_name(widget), action ? action : tooltip ? tooltip : "");
    if (GTK_IS_POPOVER(widget)) {
        gtk_popover_popdown(GTK_POPOVER(widget));
    } else if (GTK_IS_BUTTON(widget) || is_menu_item(widget)) {
        g_signal_emit_by_name(widget, "clicked");
    } else if (GTK_IS_DROP_DOWN(widget)) {
        const guint count =
            g_list_model_get_n_items(gtk_drop_down_get_model(GTK_DROP_DOWN(widget)));
        gtk_drop_down_set_selected(GTK_DROP_DOWN(widget), tsl_pick(random, MAX(count, 1)));
    } else if (GTK_IS_EDITABLE(widget)) {
        type_into(GTK_EDITABLE(widget), random);
    } else if (GTK_IS_RANGE(widget)) {
        slide(GTK_RANGE(widget), random);
    } else {
        gtk_widget_activate(widget);
    }
}

static bool may_open_menu(gpointer target)
{
    return GTK_IS_WIDGET(target)
               ? gtk_widget_get_ancestor(target, GTK_TYPE_MENU_BUTTON) != NULL
               : GTK_IS_GESTURE_CLICK(target) || GTK_IS_SHORTCUT_CONTROLLER(target);
}

static void on_painted(bool *is_painted)
{
    *is_painted = true;
}

/* A menu opens where its widget is, and a hand could only reach that once it has been drawn. */
static bool is_there_next_frame(GtkWidget *window, gpointer target)
{
    g_autoptr(GtkWidget) held = g_object_ref(window);
    g_autoptr(GdkFrameClock) clock = g_object_ref(gtk_widget_get_frame_clock(held));
    bool is_painted = false;

    g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(on_painted), &is_painted);
    gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    WAIT_UNTIL(is_painted || !gtk_widget_get_mapped(held));
    g_signal_handlers_disconnect_by_data(clock, &is_painted);

    g_autoptr(GPtrArray) targets = list_targets(held);
    return g_ptr_array_find(targets, target, NULL);
}

void tsl_poke(GtkWindow *window, GRand *random)
{
    g_autoptr(GPtrArray) targets = list_targets(GTK_WIDGET(window));

    if (targets->len == 0)
        return;

    g_autoptr(GObject) target = g_object_ref(targets->pdata[tsl_pick(random, targets->len)]);
    if (may_open_menu(target) && !is_there_next_frame(GTK_WIDGET(window), target))
        return;
    if (GTK_IS_WIDGET(target))
        use_widget(GTK_WIDGET(target), random);
    else
        use_controller(GTK_EVENT_CONTROLLER(target), random);
}
