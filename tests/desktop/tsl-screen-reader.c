#include "tsl-screen-reader.h"

#include <signal.h>

#include <sys/prctl.h>

#include "tsl-excuse.h"

#define POLL_MICROSECONDS 100000
#define PATIENCE_MILLISECONDS 60000

static void end_with_parent(gpointer data G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static GSubprocess *spawn(const char *const *argv)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
    g_autoptr(GError) error = NULL;

    g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);

    GSubprocess *process = g_subprocess_launcher_spawnv(launcher, argv, &error);
    g_assert_no_error(error);
    return process;
}

static void let_time_pass(void)
{
    g_usleep(POLL_MICROSECONDS);
    while (g_main_context_iteration(NULL, FALSE))
        continue;
}

static void on_registry_up(GDBusConnection *bus G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                           const char *owner G_GNUC_UNUSED, gpointer is_up)
{
    *(bool *)is_up = true;
}

void tsl_reader_init(const char *registry)
{
    /* The private bus unsets the display, along with the user's session. */
    g_autofree char *display = g_strdup(g_getenv("DISPLAY"));
    GTestDBus *bus = g_test_dbus_new(G_TEST_DBUS_NONE);
    bool is_up = false;

    g_test_dbus_up(bus);
    g_setenv("DISPLAY", display, TRUE);
    g_setenv("AT_SPI_BUS_ADDRESS", g_test_dbus_get_bus_address(bus), TRUE);
    g_setenv("GTK_A11Y", "atspi", TRUE);
    g_setenv("GDK_BACKEND", "x11", TRUE);
    g_setenv("GSK_RENDERER", "cairo", TRUE);
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    g_object_unref(spawn((const char *[]){registry, NULL}));

    const guint watch =
        g_bus_watch_name(G_BUS_TYPE_SESSION, ATSPI_DBUS_NAME_REGISTRY,
                         G_BUS_NAME_WATCHER_FLAGS_NONE, on_registry_up, NULL, &is_up, NULL);
    while (!is_up)
        let_time_pass();
    g_bus_unwatch_name(watch);
    atspi_init();
    atspi_set_timeout(PATIENCE_MILLISECONDS, PATIENCE_MILLISECONDS);
}

static int count_programs(void)
{
    g_autoptr(AtspiAccessible) desktop = atspi_get_desktop(0);

    /* Clearing the cache instead can recurse without end while a dialog opens. */
    atspi_accessible_set_cache_mask(desktop, ATSPI_CACHE_NONE);
    return atspi_accessible_get_child_count(desktop, NULL);
}

GSubprocess *tsl_reader_start(const char *const *argv)
{
    /* libatspi warns when it asks a program that is only starting, or has just ended. */
    tsl_test_excuse("AT-SPI: *");

    GSubprocess *program = spawn(argv);

    while (count_programs() < 1)
        let_time_pass();
    return program;
}

void tsl_reader_stop(GSubprocess *program)
{
    g_subprocess_force_exit(program);
    g_subprocess_wait(program, NULL, NULL);
    /* Anything else is a crash, or a warning that was fatal. */
    g_assert_cmpint(g_subprocess_get_term_sig(program), ==, SIGKILL);
    g_object_unref(program);
    while (count_programs() > 0)
        let_time_pass();
}

static void add_children(GPtrArray *list, AtspiAccessible *parent)
{
    const int n_children = atspi_accessible_get_child_count(parent, NULL);

    for (int i = 0; i < n_children; i++) {
        AtspiAccessible *child = atspi_accessible_get_child_at_index(parent, i, NULL);

        if (!child)
            continue;
        g_ptr_array_add(list, child);
        add_children(list, child);
    }
}

static AtspiAccessible *get_program(void)
{
    g_autoptr(AtspiAccessible) desktop = atspi_get_desktop(0);
    AtspiAccessible *program = atspi_accessible_get_child_at_index(desktop, 0, NULL);

    g_assert_nonnull(program);
    atspi_accessible_set_cache_mask(program, ATSPI_CACHE_NONE);
    return program;
}

GPtrArray *tsl_reader_list(void)
{
    g_autoptr(AtspiAccessible) program = get_program();
    GPtrArray *list = g_ptr_array_new_with_free_func(g_object_unref);

    add_children(list, program);
    return list;
}

static bool is_named(AtspiAccessible *accessible, const char *pattern)
{
    g_autofree char *name = atspi_accessible_get_name(accessible, NULL);

    return name && g_pattern_match_simple(pattern, name);
}

bool tsl_reader_can_focus(AtspiAccessible *accessible)
{
    AtspiStateSet *states = atspi_accessible_get_state_set(accessible);
    const bool is_focusable = atspi_state_set_contains(states, ATSPI_STATE_FOCUSABLE);

    g_object_unref(states);
    return is_focusable;
}

static AtspiAccessible *find(AtspiAccessible *accessible, const char *pattern, bool must_be_control)
{
    if (is_named(accessible, pattern) && (!must_be_control || tsl_reader_can_focus(accessible)))
        return g_object_ref(accessible);

    const int n_children = atspi_accessible_get_child_count(accessible, NULL);
    AtspiAccessible *found = NULL;
    for (int i = 0; !found && i < n_children; i++) {
        g_autoptr(AtspiAccessible) child = atspi_accessible_get_child_at_index(accessible, i, NULL);

        found = child ? find(child, pattern, must_be_control) : NULL;
    }
    return found;
}

static AtspiAccessible *wait_for(const char *pattern, bool must_be_control)
{
    g_autoptr(AtspiAccessible) program = get_program();
    AtspiAccessible *found = NULL;

    g_test_message("Waiting for %s", pattern);
    while (!(found = find(program, pattern, must_be_control))) {
        /* A program that has crashed is not worth waiting for. */
        g_assert_cmpint(count_programs(), ==, 1);
        let_time_pass();
    }
    return found;
}

void tsl_reader_wait_for(const char *pattern)
{
    g_object_unref(wait_for(pattern, false));
}

void tsl_reader_press(const char *pattern)
{
    g_autoptr(AtspiAccessible) control = wait_for(pattern, true);

    /* Some are disabled until the run has ended. */
    while (!atspi_action_do_action(ATSPI_ACTION(control), 0, NULL)) {
        g_assert_cmpint(count_programs(), ==, 1);
        let_time_pass();
    }
}

char *tsl_reader_describe(AtspiAccessible *accessible)
{
    g_autoptr(AtspiAccessible) parent = atspi_accessible_get_parent(accessible, NULL);
    g_autofree char *role = atspi_accessible_get_role_name(accessible, NULL);
    g_autofree char *name = atspi_accessible_get_name(accessible, NULL);
    g_autofree char *above =
        parent && atspi_accessible_get_role(parent, NULL) != ATSPI_ROLE_APPLICATION
            ? tsl_reader_describe(parent)
            : g_strdup("");

    return name && *name ? g_strdup_printf("%s/%s", above, name)
                         : g_strdup_printf("%s/(%s)", above, role);
}
