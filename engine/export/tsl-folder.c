#include "export/tsl-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* Every name that tsl_export_result() may write. */
#define SUFFIXES "npy|csv|tif|edf|bdf|fits|nii\\.gz"
#define RESULT_NAMES                                                        \
    "^((cleaned|ink|kept|residual)(\\.(wav|png|" SUFFIXES ")|-\\d+\\.png)|" \
    "sources\\.(" SUFFIXES ")|source-\\d+\\.(png|wav)|"                     \
    "(labels|deviations|entropies|contours|variances)"                      \
    "(\\.(" SUFFIXES ")|-\\d+\\.png|-time-frequency\\.npy)|"                \
    "stain-\\d+\\.png|classes\\.csv|mixing\\.(npy|csv)|summary\\.json)\\z"

#define MAX_LISTED_NAMES 24

struct TslFolder {
    const char *names;
    char *path;
    char *stage;
    bool replace;
    bool is_new;
};

static bool report(const char *path, GError **error)
{
    const int code = errno;
    g_autofree char *name = g_filename_display_name(path);

    g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(code), _("%s cannot be written: %s."),
                name, g_strerror(code));
    return false;
}

/* The paths of the result files in a folder. */
static GPtrArray *list_results(const char *names, const char *path)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_regex_match_simple(names, name, G_REGEX_RAW, 0))
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    return paths;
}

static int compare_paths(const void *path, const void *other)
{
    return strcmp(*(const char *const *)path, *(const char *const *)other);
}

static char *join_names(GPtrArray *paths)
{
    GString *list = g_string_new(NULL);

    g_ptr_array_sort(paths, compare_paths);
    for (size_t i = 0; i < MIN(paths->len, MAX_LISTED_NAMES); i++) {
        g_autofree char *name = g_filename_display_basename(paths->pdata[i]);

        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", name);
    }
    if (paths->len > MAX_LISTED_NAMES)
        g_string_append_printf(list, _(" and %u more"), paths->len - MAX_LISTED_NAMES);
    return g_string_free(list, FALSE);
}

char *tsl_folder_name_results(const char *path)
{
    g_autoptr(GPtrArray) results = list_results(RESULT_NAMES, path);

    return join_names(results);
}

/* Whether one of the NULL-terminated `others` is the same file, under any name. */
static bool is_among(const char *path, const char *const *others)
{
    GStatBuf file;
    GStatBuf other;

    for (; others && *others; others++)
        if (g_stat(path, &file) == 0 && g_stat(*others, &other) == 0 &&
            file.st_dev == other.st_dev && file.st_ino == other.st_ino)
            return true;
    return false;
}

bool tsl_path_check_not_input(const char *path, const char *const *inputs, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);

    if (!is_among(path, inputs))
        return true;
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS, _("%s is an input; choose another name."),
                name);
    return false;
}

static bool check_replaceable(GPtrArray *results, bool replace, const char *const *inputs,
                              GError **error)
{
    for (size_t i = 0; i < results->len; i++) {
        const char *path = g_ptr_array_index(results, i);
        g_autofree char *name = g_filename_display_name(path);

        if (is_among(path, inputs) || g_file_test(path, G_FILE_TEST_IS_DIR)) {
            g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                        _("%s is an input or a folder, but has the name of a result; choose "
                          "another folder."),
                        name);
            return false;
        }
    }
    if (results->len > 0 && !replace) {
        g_autofree char *folder = g_path_get_dirname(g_ptr_array_index(results, 0));
        g_autofree char *name = g_filename_display_name(folder);
        g_autofree char *list = join_names(results);

        g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                    _("%s already holds results; --force would replace or delete %s."), name, list);
        return false;
    }
    return true;
}

TslFolder *tsl_folder_open(const char *path, bool replace, const char *const *inputs,
                           GError **error)
{
    return tsl_folder_open_for(RESULT_NAMES, path, replace, inputs, error);
}

TslFolder *tsl_folder_open_for(const char *names, const char *path, bool replace,
                               const char *const *inputs, GError **error)
{
    g_autoptr(GPtrArray) earlier = list_results(names, path);
    g_autofree char *stage = g_build_filename(path, ".teasel-XXXXXX", NULL);
    const bool is_new = !g_file_test(path, G_FILE_TEST_EXISTS);

    if (!check_replaceable(earlier, replace, inputs, error))
        return NULL;
    if (g_mkdir_with_parents(path, 0777) != 0 || !g_mkdtemp(stage)) {
        report(path, error);
        return NULL;
    }
    TslFolder *folder = g_new(TslFolder, 1);
    *folder = (TslFolder){names, g_strdup(path), g_steal_pointer(&stage), replace, is_new};
    return folder;
}

void tsl_folder_free(TslFolder *folder)
{
    g_autoptr(GPtrArray) staged = list_results(folder->names, folder->stage);

    for (size_t i = 0; i < staged->len; i++)
        g_unlink(g_ptr_array_index(staged, i));
    g_rmdir(folder->stage);
    if (folder->is_new)
        g_rmdir(folder->path); /* which fails unless it is empty */
    g_free(folder->stage);
    g_free(folder->path);
    g_free(folder);
}

const char *tsl_folder_stage(const TslFolder *folder)
{
    return folder->stage;
}

/* Of a file or a folder. Some file systems cannot, and say so with EINVAL. */
static bool sync_to_disk(const char *path, GError **error)
{
    const int descriptor = g_open(path, O_RDONLY | O_CLOEXEC, 0);
    const bool good =
        (descriptor >= 0 && (g_fsync(descriptor) == 0 || errno == EINVAL)) || report(path, error);

    if (descriptor >= 0)
        close(descriptor);
    return good;
}

bool tsl_folder_publish(TslFolder *folder, GError **error)
{
    g_autoptr(GPtrArray) earlier = list_results(folder->names, folder->path);
    g_autoptr(GPtrArray) staged = list_results(folder->names, folder->stage);

    const bool replaces = earlier->len > 0;

    /* Another run may have finished here in the meantime. */
    if (!check_replaceable(earlier, folder->replace, NULL, error))
        return false;
    /* Otherwise a power cut could leave neither the earlier results nor these. */
    for (size_t i = 0; replaces && i < staged->len; i++)
        if (!sync_to_disk(g_ptr_array_index(staged, i), error))
            return false;
    for (size_t i = 0; i < staged->len; i++) {
        g_autofree char *name = g_path_get_basename(g_ptr_array_index(staged, i));
        g_autofree char *path = g_build_filename(folder->path, name, NULL);
        guint replaced = 0;

        if (g_rename(g_ptr_array_index(staged, i), path) != 0)
            return report(path, error);
        if (g_ptr_array_find_with_equal_func(earlier, path, g_str_equal, &replaced))
            g_ptr_array_remove_index(earlier, replaced);
    }
    if (replaces && !sync_to_disk(folder->path, error))
        return false;
    for (size_t i = 0; i < earlier->len; i++)
        if (g_unlink(g_ptr_array_index(earlier, i)) != 0)
            return report(g_ptr_array_index(earlier, i), error);
    return true;
}
