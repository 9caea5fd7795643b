#include "tsl-scratch.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

const char *tsl_scratch_path(const char *name)
{
    g_autofree char *path = g_build_filename(g_get_user_cache_dir(), name, NULL);

    g_assert_cmpint(g_mkdir_with_parents(g_get_user_cache_dir(), 0700), ==, 0);
    return g_intern_string(path);
}

const char *tsl_scratch_write(const char *name, const void *bytes, gssize size)
{
    const char *path = tsl_scratch_path(name);

    g_assert_true(g_file_set_contents(path, bytes, size, NULL));
    return path;
}

char *tsl_scratch_load(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *text = NULL;

    g_file_get_contents(path, &text, NULL, &error);
    g_assert_no_error(error);
    return text;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void tsl_assert_folder(const char *path, const char *names)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);

    g_assert_nonnull(folder);
    for (const char *name; (name = g_dir_read_name(folder));)
        g_ptr_array_add(found, g_strdup(name));
    g_ptr_array_sort(found, compare_names);
    g_ptr_array_add(found, NULL);
    g_autofree char *list = g_strjoinv(" ", (GStrv)found->pdata);
    g_assert_cmpstr(list, ==, names);
}

TslDataset *tsl_must_read(const char *path, const TslReadOptions *options)
{
    g_autoptr(GError) error = NULL;
    TslDataset *dataset = tsl_read((const char *[]){path, NULL}, options, NULL, &error);

    g_assert_no_error(error);
    return dataset;
}

void tsl_assert_refused(const char *path, const TslReadOptions *options, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *name = g_path_get_basename(path);

    g_assert_null(tsl_read((const char *[]){path, NULL}, options, NULL, &error));
    tsl_assert_contains(error->message, name);
    tsl_assert_contains(error->message, cause);
}

void tsl_assert_cuts_refused(const char *path, size_t n_spare)
{
    GStatBuf status;

    g_assert_cmpint(g_stat(path, &status), ==, 0);
    for (off_t size = status.st_size - (off_t)n_spare - 1; size > 0; size -= 1 + size / 8) {
        g_test_message("%s cut to %ld bytes", path, (long)size);
        g_assert_cmpint(truncate(path, size), ==, 0);
        tsl_assert_refused(path, NULL, ": It");
    }
}

void tsl_assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_error("“%s” is not in “%s”", part, text);
}

void tsl_assert_size(const TslDataset *dataset, size_t n_data, size_t height, size_t width)
{
    g_assert_cmpuint(dataset->n_data, ==, n_data);
    g_assert_cmpuint(dataset->grid.height, ==, height);
    g_assert_cmpuint(dataset->grid.width, ==, width);
}

double tsl_value_at(const TslDataset *dataset, size_t channel, size_t site)
{
    return dataset->data[channel]->origin + (double)dataset->data[channel]->values[site];
}

const TslChannel *tsl_channel_at(const TslDataset *dataset, size_t index)
{
    g_assert_cmpuint(index, <, dataset->channels->len);
    return g_ptr_array_index(dataset->channels, index);
}
