#include "tsl-fuzz.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "core/tsl-limits.h"

/* Larger data sets cost time and reach no other code. */
#define MAX_EXPORTED_VALUES 4096

GPtrArray *tsl_fuzz_seeds(const TslFuzzTarget *target)
{
    GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

    target->add_seeds(seeds);
    return seeds;
}

void tsl_fuzz_add_seed(GPtrArray *seeds, GString *seed)
{
    g_ptr_array_add(seeds, g_string_free_to_bytes(seed));
}

const char *tsl_fuzz_write(const char *name, const void *bytes, size_t size)
{
    const char *path = tsl_scratch_path(name);

    g_unlink(path);
    g_assert_true(
        g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

static void check_text(const char *text)
{
    g_assert_true(g_utf8_validate(text, -1, NULL));
}

void tsl_fuzz_check_outcome(bool is_success, const GError *error)
{
    g_assert_true(is_success == (error == NULL));
    if (error) {
        g_assert_cmpstr(error->message, !=, "");
        check_text(error->message);
    }
}

static void check_channel(const TslChannel *channel, TslGrid grid)
{
    check_text(channel->name);
    check_text(channel->unit);
    g_assert_true(isfinite(channel->origin) && isfinite(channel->wavelength));
    g_assert_true(isfinite(channel->own_rate) && channel->own_rate >= 0);
    g_assert_true(channel->own_rate > 0 || channel->length == tsl_grid_sites(grid));
    g_assert_true(channel->n_missing == channel->length ||
                  isfinite(channel->max - channel->min + channel->mean + channel->deviation));
}

static void check_dataset(const TslDataset *dataset)
{
    g_assert_true(tsl_grid_check(dataset->grid, MAX(dataset->n_data, 1), NULL));
    g_assert_cmpuint(dataset->n_data, <=, TSL_MAX_CHANNELS);
    g_assert_true(isfinite(dataset->rate) && dataset->rate >= 0);
    g_assert_true(isfinite(dataset->pixel_size.width * dataset->pixel_size.height));
    check_text(dataset->wavelength_unit ? dataset->wavelength_unit : "");
    for (size_t i = 0; i < dataset->channels->len; i++)
        check_channel(tsl_dataset_channel(dataset, i), dataset->grid);
    for (size_t i = 0; i < dataset->events->len; i++) {
        const TslEvent *event = &g_array_index(dataset->events, TslEvent, i);

        g_assert_true(isfinite(event->onset) && isfinite(event->duration));
        check_text(event->text);
    }
}

TslDataset *tsl_fuzz_read(TslReader *read, const char *path, const uint8_t *bytes, size_t size,
                          const TslReadOptions *options)
{
    static const TslReadOptions defaults;
    g_autoptr(TslProvenance) provenance = tsl_provenance_new();
    g_autofree uint8_t *copy = g_memdup2(bytes, size);
    g_autoptr(GError) error = NULL;

    if (size == 0)
        return NULL;
    TslDataset *dataset = read(&(TslInput){.path = path,
                                           .name = "input",
                                           .bytes = copy,
                                           .size = size,
                                           .options = options ? options : &defaults,
                                           .provenance = provenance},
                               &error);
    tsl_fuzz_check_outcome(dataset, error);
    if (dataset) {
        tsl_dataset_seal(dataset);
        check_dataset(dataset);
    }
    return dataset;
}

static void parse_options(const char *line, TslReadOptions *options)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);

    for (GStrv word = words; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);

        for (TslReadOption option = 0; pair[0] && option < TSL_N_READ_OPTIONS; option++)
            if (g_str_equal(pair[0], tsl_read_option_info(option)->name))
                tsl_read_options_parse(options, option, pair[1], NULL);
    }
}

TslDataset *tsl_fuzz_read_with_options(TslReader *read, const uint8_t *bytes, size_t size)
{
    const uint8_t *end = memchr(bytes, '\n', size);
    TslReadOptions options = {0};

    if (!end)
        return NULL;
    const size_t length = (size_t)(end - bytes);
    g_autofree char *line = g_utf8_make_valid((const char *)bytes, (gssize)length);
    parse_options(line, &options);
    return tsl_fuzz_read(read, "input", end + 1, size - length - 1, &options);
}

void tsl_fuzz_export(const TslDataset *dataset, TslFormat format)
{
    const char *path = tsl_scratch_path("export");
    g_autoptr(GError) error = NULL;

    if (dataset->n_data == 0 ||
        dataset->channels->len * tsl_grid_sites(dataset->grid) > MAX_EXPORTED_VALUES)
        return;
    const bool is_written = tsl_format_check(format, dataset, &error) &&
                            tsl_export_dataset(dataset, format, path, NULL, &error);
    tsl_fuzz_check_outcome(is_written, error);
    g_unlink(path);
}
