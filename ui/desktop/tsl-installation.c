#include "desktop/tsl-installation.h"

/* `built` is relative to the folder of the program, and `installed` to the data folder. */
static char *locate(const char *built, const char *installed)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "/");
    g_autofree char *path = g_canonicalize_filename(built, folder);

    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path)
                                                 : g_build_filename(TSL_DATA_DIR, installed, NULL);
}

/* The schema is looked up by its folder, as a prefix such as /opt is not on GLib's search path. */
GSettings *tsl_installation_get_settings(void)
{
    g_autofree char *file =
        locate("../data/gschemas.compiled", "glib-2.0/schemas/gschemas.compiled");
    g_autofree char *folder = g_path_get_dirname(file);
    g_autoptr(GSettingsSchemaSource) source =
        g_settings_schema_source_new_from_directory(folder, NULL, TRUE, NULL);
    g_autoptr(GSettingsSchema) schema =
        source ? g_settings_schema_source_lookup(source, TSL_APP_ID, FALSE) : NULL;

    return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

GFile *tsl_installation_get_manual(void)
{
    g_autofree char *folder = locate("../docs/manual", "teasel/manual");

    return g_file_new_build_filename(folder, "getting-started.html", NULL);
}
