#include "tsl-scratch.h"

#include <glib/gstdio.h>
#include <locale.h>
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

static void assert_cuts_refused(const char *path, size_t n_spare, size_t least)
{
    GStatBuf status;

    g_assert_cmpint(g_stat(path, &status), ==, 0);
    for (off_t size = status.st_size - (off_t)n_spare - 1; size >= (off_t)least;
         size -= 1 + size / 8) {
        g_test_message("%s cut to %ld bytes", path, (long)size);
        g_assert_cmpint(truncate(path, size), ==, 0);
        tsl_assert_refused(path, NULL, ": It");
    }
}

void tsl_assert_cuts_refused(const char *path, size_t n_spare)
{
    assert_cuts_refused(path, n_spare, 1);
}

void tsl_assert_cuts_after_refused(const char *path, const char *signature)
{
    assert_cuts_refused(path, 0, strlen(signature));
}

void tsl_assert_same_values(const TslChannel *channel, const TslChannel *expected)
{
    g_assert_cmpfloat(channel->origin, ==, expected->origin);
    g_assert_true(g_bytes_equal(channel->storage, expected->storage));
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

TslDataset *tsl_make_dataset(TslGrid grid, size_t n_channels, const float *values)
{
    TslDataset *dataset = tsl_dataset_new("made", grid);

    for (size_t i = 0; i < n_channels; i++) {
        const char name[] = {(char)('a' + i), '\0'};
        TslChannel *channel = tsl_dataset_add_channel(dataset, name, NULL, TSL_ROLE_DATA, NULL);

        memcpy(channel->values, values + i * channel->length, channel->length * sizeof *values);
    }
    tsl_dataset_seal(dataset);
    return dataset;
}

TslDataset *tsl_shift_channel(const TslDataset *dataset, size_t index, float step)
{
    TslDataset *shifted = tsl_dataset_new_like(dataset);

    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *input = tsl_dataset_channel(dataset, i);
        const TslChannel *channel = i == index ? tsl_dataset_add_channel_like(shifted, input, NULL)
                                               : tsl_dataset_share_channel(shifted, input);

        for (size_t site = 0; i == index && site < input->length; site++)
            channel->values[site] = input->values[site] + step;
    }
    tsl_dataset_seal(shifted);
    return shifted;
}

TslDataset *tsl_round_trip(const TslDataset *dataset, TslFormat format, const char *name)
{
    g_autoptr(GError) error = NULL;

    tsl_export_dataset(dataset, format, tsl_scratch_path(name), NULL, &error);
    g_assert_no_error(error);
    return tsl_must_read(tsl_scratch_path(name), NULL);
}

void tsl_assert_failure(GError **error, const char *cause)
{
    g_assert_nonnull(*error);
    tsl_assert_contains((*error)->message, cause);
    g_clear_error(error);
}

/* The locale is compiled for this test alone, since few machines have it. */
bool tsl_enter_german_locale(void)
{
    const char *argv[] = {"localedef", "-i", "de_DE", "-f", "ISO-8859-1", tsl_scratch_path("de"),
                          NULL};

    g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                 NULL);
    g_setenv("LOCPATH", tsl_scratch_path(""), TRUE);
    if (!setlocale(LC_NUMERIC, "de")) {
        g_test_skip("The locales package is not installed");
        return false;
    }
    g_assert_cmpstr(localeconv()->decimal_point, ==, ",");
    return true;
}
