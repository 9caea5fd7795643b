#include "tsl-application.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

#include "core/tsl-installation.h"
#include "desktop/tsl-help.h"
#include "shell/tsl-recent.h"
#include "shell/tsl-window.h"

/* What handle_local_options() returns to let the application run. */
#define CARRY_ON (-1)

struct _TslApplication {
    AdwApplication parent_instance;
    const TslExample *example; /* from the command line, or NULL */
};

G_DEFINE_FINAL_TYPE(TslApplication, tsl_application, ADW_TYPE_APPLICATION)

/* The schema is looked up by its folder, as a prefix such as /opt is not on GLib's search path.
 * NULL where the program has been copied away from it. */
static GSettings *open_settings(void)
{
    g_autoptr(GSettingsSchemaSource) source = g_settings_schema_source_new_from_directory(
        tsl_installed_path(TSL_INSTALLED_SCHEMAS), NULL, TRUE, NULL);
    g_autoptr(GSettingsSchema) schema =
        source ? g_settings_schema_source_lookup(source, TSL_APP_ID, FALSE) : NULL;

    return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

static void remember_size(TslWindow *window, GSettings *settings)
{
    static const char *const properties[] = {"default-width", "default-height", "maximized"};

    /* Without GET_NO_CHANGES, resizing one window would resize all. */
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
        g_settings_bind(settings, properties[i], window, properties[i],
                        G_SETTINGS_BIND_GET | G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_SET);
}

static TslWindow *present_window(GApplication *application)
{
    TslWindow *window = tsl_window_new(GTK_APPLICATION(application));
    g_autoptr(GSettings) settings = open_settings();

    if (settings) {
        remember_size(window, settings);
        tsl_recent_attach(window, settings);
        tsl_export_menu_remember_in(tsl_window_get_parts(window)->export_menu, settings);
    }
    gtk_window_present(GTK_WINDOW(window));
    return window;
}

static void tsl_application_activate(GApplication *application)
{
    const TslExample *example = TSL_APPLICATION(application)->example;
    TslWindow *window = present_window(application);

    if (example)
        tsl_window_open_example(window, example);
}

static void tsl_application_open(GApplication *application, GFile **files, int n_files,
                                 const char *hint G_GNUC_UNUSED)
{
    g_autoptr(GListStore) list = g_list_store_new(G_TYPE_FILE);

    g_list_store_splice(list, 0, 0, (gpointer *)files, (guint)n_files);
    tsl_window_open_files(present_window(application), G_LIST_MODEL(list));
}

static int tsl_application_handle_local_options(GApplication *application, GVariantDict *options)
{
    TslApplication *self = TSL_APPLICATION(application);
    g_autoptr(GError) error = NULL;
    const char *id = NULL;

    if (g_variant_dict_contains(options, "version")) {
        g_print("teasel %s\n", TSL_VERSION);
        return EXIT_SUCCESS;
    }
    if (g_variant_dict_lookup(options, "example", "&s", &id))
        self->example = tsl_example_find(id, &error);
    if (error) {
        g_printerr("%s\n", error->message);
        return EXIT_FAILURE;
    }
    return CARRY_ON;
}

/* Closing the windows, rather than just leaving the main loop, stops their runs. */
static void on_quit(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                    gpointer application)
{
    g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));

    for (const GList *item = windows; item; item = item->next)
        gtk_window_close(item->data);
}

static void on_help(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                    gpointer application)
{
    tsl_help_show_manual(gtk_application_get_active_window(application));
}

static void on_shortcuts(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                         gpointer application)
{
    tsl_help_show_shortcuts(gtk_application_get_active_window(application));
}

static void on_about(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                     gpointer application)
{
    tsl_help_show_about(gtk_application_get_active_window(application));
}

static void tsl_application_startup(GApplication *application)
{
    static const GActionEntry actions[] = {
        {.name = "quit", .activate = on_quit},
        {.name = "help", .activate = on_help},
        {.name = "shortcuts", .activate = on_shortcuts},
        {.name = "about", .activate = on_about},
    };
    static const char *const keys[][2] = {
        {"app.quit", "<Control>q"},
        {"window.close", "<Control>w"},
        {"win.open", "<Control>o"},
        {"win.save", "<Control>s"},
        {"win.save-as", "<Control><Shift>s"},
        {"win.undo", "<Control>z"},
        {"win.redo", "<Control><Shift>z"},
        {"win.data", "<Control>d"},
        {"export.view", "<Control>e"},
        {"win.present", "F5"},
        {"app.help", "F1"},
        {"app.shortcuts", "<Control>question"},
        {"win.page::gallery", "<Alt>1"},
        {"win.page::mixer", "<Alt>2"},
        {"win.page::priors", "<Alt>3"},
        {"win.page::separate", "<Alt>4"},
        {"win.page::review", "<Alt>5"},
        {"win.page::compare", "<Alt>6"},
    };

    G_APPLICATION_CLASS(tsl_application_parent_class)->startup(application);
    gtk_window_set_default_icon_name(TSL_APP_ID);
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                    application);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        gtk_application_set_accels_for_action(GTK_APPLICATION(application), keys[i][0],
                                              (const char *[]){keys[i][1], NULL});
}

static void tsl_application_class_init(TslApplicationClass *klass)
{
    GApplicationClass *application_class = G_APPLICATION_CLASS(klass);

    application_class->startup = tsl_application_startup;
    application_class->activate = tsl_application_activate;
    application_class->open = tsl_application_open;
    application_class->handle_local_options = tsl_application_handle_local_options;
}

static void tsl_application_init(TslApplication *self)
{
    GApplication *application = G_APPLICATION(self);

    g_application_set_option_context_parameter_string(application, _("[FILE…]"));
    g_application_set_option_context_summary(
        application,
        _("Separate mixed pictures or signals. The files are the channels, or one project."));
    g_application_add_main_option(application, "example", 0, G_OPTION_FLAG_NONE,
                                  G_OPTION_ARG_STRING, _("Open a built-in example"), _("ID"));
    g_application_add_main_option(application, "version", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_NONE,
                                  _("Print the version"), NULL);
}

TslApplication *tsl_application_new(void)
{
    /* A process for each start: a run's memory goes back to the system with its window. */
    return g_object_new(TSL_TYPE_APPLICATION, "application-id", TSL_APP_ID, "flags",
                        G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
}
