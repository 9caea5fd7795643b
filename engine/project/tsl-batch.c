#include "project/tsl-batch.h"
#include "formats/tsl-reader.h"

#include <glib/gstdio.h>
#include <string.h>

static void item_clear(gpointer data)
{
    TslBatchItem *item = data;

    g_strfreev(item->paths);
    g_free(item->name);
    g_free(item->folder);
}

TslBatchItem *tsl_batch_item_ref(TslBatchItem *item)
{
    return g_atomic_rc_box_acquire(item);
}

void tsl_batch_item_unref(TslBatchItem *item)
{
    g_atomic_rc_box_release_full(item, item_clear);
}

/* A key that is the same under any of the folder's names; NULL where it is not there. */
static char *identify(const char *folder)
{
    GStatBuf status;

    return g_stat(folder, &status) == 0
               ? g_strdup_printf("/%ju/%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)
               : NULL;
}

/* Without its suffix, and without leading dots, which would hide the folder or lead out of it. */
static char *find_stem(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *visible = name + strspn(name, "./");

    return *visible ? tsl_name_stem(visible) : g_strdup("input");
}

/* `taken` holds identities of folders, and names in lower case, as some disks ignore the case. */
static char *claim_folder(const char *parent, const char *input, GHashTable *taken)
{
    g_autofree char *stem = find_stem(input);

    for (size_t number = 1;; number++) {
        g_autofree char *name = g_strdup_printf(number > 1 ? "%s-%zu" : "%s", stem, number);
        g_autofree char *folder = g_build_filename(parent, name, NULL);
        g_autofree char *identity = identify(folder);

        if (g_hash_table_add(taken, g_ascii_strdown(name, -1)) &&
            !(identity && g_hash_table_contains(taken, identity)))
            return g_steal_pointer(&folder);
    }
}

GPtrArray *tsl_batch_plan(const TslProject *project, const char *const *inputs, const char *folder)
{
    const size_t n_inputs = g_strv_length((GStrv)inputs);
    const size_t n_own = project->request.paths ? g_strv_length(project->request.paths) : 0;
    const size_t n_each = n_own > 1 && n_inputs % n_own == 0 ? n_own : 1;
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *items = g_ptr_array_new_with_free_func((GDestroyNotify)tsl_batch_item_unref);

    for (size_t i = 0; i < n_inputs; i++) {
        g_autofree char *home = g_path_get_dirname(inputs[i]);
        char *identity = identify(home);

        if (identity)
            g_hash_table_add(taken, identity);
    }
    for (size_t first = 0; first < n_inputs; first += n_each) {
        TslBatchItem *item = g_atomic_rc_box_new(TslBatchItem);

        *item =
            (TslBatchItem){g_new0(char *, n_each + 1), g_filename_display_basename(inputs[first]),
                           claim_folder(folder, inputs[first], taken)};
        for (size_t i = 0; i < n_each; i++)
            item->paths[i] = g_strdup(inputs[first + i]);
        g_ptr_array_add(items, item);
    }
    return items;
}

TslReadOptions tsl_batch_reading(const TslProject *project)
{
    TslReadOptions reading = project->request.reading;

    reading.channels = reading.exclude = NULL;
    return reading;
}
