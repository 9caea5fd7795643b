#include "shell/tsl-recent.h"

#include <glib/gi18n-lib.h>

#define KEY "recent-files"
#define MOST_ENTRIES 10

static GSettings *settings_of(gpointer window)
{
    return g_object_get_data(window, KEY);
}

static bool is_allowed(TslWindow *window)
{
    gboolean is_enabled = FALSE;

    g_object_get(gtk_widget_get_settings(GTK_WIDGET(window)), "gtk-recent-files-enabled",
                 &is_enabled, NULL);
    return is_enabled;
}

static void remember(TslWindow *window, const char *const *paths)
{
    g_autoptr(GVariant) earlier = g_settings_get_value(settings_of(window), KEY);
    g_autoptr(GVariant) newest = g_variant_ref_sink(g_variant_new_bytestring_array(paths, -1));
    GVariantBuilder list;

    if (!is_allowed(window))
        return;
    g_variant_builder_init(&list, g_variant_get_type(earlier));
    g_variant_builder_add_value(&list, newest);
    for (size_t i = 0, n = 1; i < g_variant_n_children(earlier) && n < MOST_ENTRIES; i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(earlier, i);

        if (g_variant_equal(entry, newest))
            continue;
        g_variant_builder_add_value(&list, entry);
        n++;
    }
    g_settings_set_value(settings_of(window), KEY, g_variant_builder_end(&list));
}

static void remember_project(TslWindow *window, const char *path)
{
    remember(window, (const char *[]){path, NULL});
}

static void on_opened(TslWindow *window, TslDocument *document)
{
    const TslInputs *inputs = tsl_document_get_inputs(document);

    if (inputs->project_path)
        remember_project(window, inputs->project_path);
    else if (inputs->project->request.paths && !inputs->is_revision)
        remember(window, (const char **)inputs->project->request.paths);
}

/* The folder tells apart files of one name. */
static char *make_label(const char *const *paths, size_t n_paths)
{
    g_autofree char *parent = g_path_get_dirname(paths[0]);
    g_autofree char *folder = g_filename_display_basename(parent);
    g_autofree char *name = g_filename_display_basename(paths[0]);
    GString *label = g_string_new(NULL);

    if (n_paths == 1)
        g_string_printf(label, _("%s, in %s"), name, folder);
    else
        g_string_printf(label,
                        g_dngettext(GETTEXT_PACKAGE, "%s and %zu other file, in %s",
                                    "%s and %zu other files, in %s", n_paths - 1),
                        name, n_paths - 1, folder);
    /* A single underscore would mark a mnemonic. */
    g_string_replace(label, "_", "__", 0);
    return g_string_free(label, FALSE);
}

static void append_entry(GMenu *menu, GVariant *entry)
{
    size_t n_paths = 0;
    g_autofree const char **paths = g_variant_get_bytestring_array(entry, &n_paths);

    if (n_paths == 0)
        return;

    g_autofree char *label = make_label(paths, n_paths);
    g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);
    g_menu_item_set_action_and_target_value(item, "recent.open", entry);
    g_menu_append_item(menu, item);
}

static void fill_menu(TslWindow *window)
{
    GMenu *menu = tsl_window_get_parts(window)->recent_menu;
    g_autoptr(GVariant) list = g_settings_get_value(settings_of(window), KEY);
    g_autoptr(GMenu) end = g_menu_new();

    g_menu_remove_all(menu);
    for (size_t i = 0; i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(list, i);

        append_entry(menu, entry);
    }
    /* An item whose action does not exist is greyed out. */
    if (g_variant_n_children(list) == 0)
        g_menu_append(end, _("No Recent Files"), "recent.none");
    else
        g_menu_append(end, _("_Clear the List"), "recent.clear");
    g_menu_append_section(menu, NULL, G_MENU_MODEL(end));
}

static void on_open(GSimpleAction *action G_GNUC_UNUSED, GVariant *entry, gpointer window)
{
    g_autofree const char **paths = g_variant_get_bytestring_array(entry, NULL);
    g_autoptr(GListStore) files = g_list_store_new(G_TYPE_FILE);

    for (size_t i = 0; paths[i]; i++) {
        g_autoptr(GFile) file = g_file_new_for_path(paths[i]);

        g_list_store_append(files, file);
    }
    tsl_window_open_files(window, G_LIST_MODEL(files));
}

static void on_clear(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                     gpointer window)
{
    g_settings_reset(settings_of(window), KEY);
}

void tsl_recent_attach(TslWindow *window, GSettings *settings)
{
    static const GActionEntry entries[] = {
        {.name = "open", .activate = on_open, .parameter_type = "aay"},
        {.name = "clear", .activate = on_clear},
    };
    const TslWindowParts *parts = tsl_window_get_parts(window);
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();

    g_object_set_data_full(G_OBJECT(window), KEY, g_object_ref(settings), g_object_unref);
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), window);
    gtk_widget_insert_action_group(GTK_WIDGET(window), "recent", G_ACTION_GROUP(actions));
    g_signal_connect_swapped(parts->opener, "opened", G_CALLBACK(on_opened), window);
    g_signal_connect_swapped(parts->saver, "saved", G_CALLBACK(remember_project), window);
    g_signal_connect_object(settings, "changed::" KEY, G_CALLBACK(fill_menu), window,
                            G_CONNECT_SWAPPED);
    fill_menu(window);
}
