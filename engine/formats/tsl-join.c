#include "formats/tsl-join.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "formats/tsl-reader.h"

/* Rates worked out from rounded time columns differ slightly. */
#define RATE_TOLERANCE 1e-3

/* Two scans of one thing are seldom cut alike. Their sides may differ by one part in so many. */
#define SIDE_TOLERANCE ((size_t)10)

static size_t count_data(const TslDataset *dataset)
{
    size_t count = 0;

    for (size_t i = 0; i < dataset->channels->len; i++)
        count += ((const TslChannel *)dataset->channels->pdata[i])->role == TSL_ROLE_DATA;
    return count;
}

static bool is_grey_as_colour(const TslDataset *dataset)
{
    TslChannel *const *channels = (TslChannel *const *)dataset->channels->pdata;
    const size_t size = tsl_grid_sites(dataset->grid) * sizeof(float);

    if (dataset->grid.kind != TSL_KIND_IMAGE || count_data(dataset) != 3)
        return false;
    for (size_t i = 1; i < 3; i++)
        if (channels[i]->origin != channels[0]->origin ||
            memcmp(channels[i]->values, channels[0]->values, size) != 0)
            return false;
    return true;
}

void tsl_join_prepare(TslDataset *part)
{
    g_autofree char *stem = tsl_name_stem(part->name);

    if (is_grey_as_colour(part)) {
        g_ptr_array_remove_range(part->channels, 1, 2);
        tsl_dataset_channel(part, 0)->primary = TSL_PRIMARY_NONE;
    }
    g_clear_pointer(&part->edf_file, g_bytes_unref);

    const bool is_single = count_data(part) == 1;
    for (size_t i = 0; i < part->channels->len; i++) {
        TslChannel *channel = g_ptr_array_index(part->channels, i);

        tsl_channel_rename(channel, is_single && channel->role == TSL_ROLE_DATA
                                        ? g_strdup(stem)
                                        : g_strdup_printf("%s: %s", stem, channel->name));
    }
}

static bool are_close(size_t side, size_t other)
{
    return MAX(side, other) - MIN(side, other) <= MIN(side, other) / SIDE_TOLERANCE;
}

static bool is_placed(const TslDataset *dataset)
{
    for (TslPlaceRecord record = 0; record < TSL_N_PLACEMENTS; record++)
        if (dataset->placement[record])
            return true;
    return false;
}

/* Pictures on a map say where they lie, and a shift must not overrule that. */
static bool may_pad(const TslDataset *dataset)
{
    return dataset->grid.kind == TSL_KIND_IMAGE && !tsl_grid_is_stack(dataset->grid) &&
           !is_placed(dataset);
}

/* Missing values fill the rest of the grid. */
static bool pad(TslDataset *dataset, TslGrid grid, GError **error)
{
    const TslGrid own = dataset->grid;

    for (size_t i = 0; !tsl_grid_equal(own, grid) && i < dataset->channels->len; i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, i);
        float *values = tsl_buffer_try_new(tsl_grid_sites(grid), sizeof *values, error);

        if (!values)
            return false;
        for (size_t site = 0; site < tsl_grid_sites(grid); site++)
            values[site] = NAN;
        for (size_t row = 0; row < own.height; row++)
            memcpy(values + row * grid.width, channel->values + row * own.width,
                   own.width * sizeof *values);
        g_bytes_unref(channel->storage);
        channel->values = values;
        channel->length = tsl_grid_sites(grid);
        channel->storage = g_bytes_new_take(values, channel->length * sizeof *values);
        if (channel->own_width == 0) {
            channel->own_height = own.height;
            channel->own_width = own.width;
        }
    }
    dataset->grid = grid;
    return true;
}

static bool even_out_sizes(TslDataset *whole, TslDataset *part, GError **error)
{
    const TslGrid grid = {TSL_KIND_IMAGE, MAX(whole->grid.height, part->grid.height),
                          MAX(whole->grid.width, part->grid.width)};

    return !may_pad(whole) || !may_pad(part) || !are_close(whole->grid.height, part->grid.height) ||
           !are_close(whole->grid.width, part->grid.width) ||
           (pad(whole, grid, error) && pad(part, grid, error));
}

static bool check_match(const TslDataset *whole, const TslDataset *part, GError **error)
{
    if (!tsl_grid_equal(whole->grid, part->grid)) {
        g_autofree char *size = tsl_grid_describe(part->grid);
        g_autofree char *whole_size = tsl_grid_describe(whole->grid);
        return tsl_refuse(error, _("It has %s, but %s has %s; files opened together must match."),
                          size, whole->name, whole_size);
    }
    if (whole->rate > 0 && part->rate > 0 && fabs(part->rate / whole->rate - 1) > RATE_TOLERANCE)
        return tsl_refuse(error,
                          _("It is sampled at %g Hz, but %s at %g Hz; files opened together must "
                            "match."),
                          part->rate, whole->name, whole->rate);
    return tsl_grid_check(whole->grid, whole->channels->len + part->channels->len, error);
}

bool tsl_join(TslDataset *whole, TslDataset *part, GError **error)
{
    if (!even_out_sizes(whole, part, error) || !check_match(whole, part, error)) {
        g_prefix_error(error, "%s: ", part->name);
        return false;
    }
    const bool was_placed = is_placed(whole);

    /* A data set has one unit for all its wavelengths. */
    if (whole->wavelength_unit && g_strcmp0(whole->wavelength_unit, part->wavelength_unit) != 0)
        for (size_t i = 0; i < part->channels->len; i++)
            tsl_dataset_channel(part, i)->wavelength = 0;
    while (part->channels->len > 0)
        g_ptr_array_add(whole->channels, g_ptr_array_steal_index(part->channels, 0));
    if (whole->rate == 0)
        whole->rate = part->rate;
    whole->is_sound = whole->is_sound && part->is_sound;
    if (whole->pixel_size.unit == TSL_PIXEL_UNKNOWN)
        whole->pixel_size = part->pixel_size;
    for (TslPlaceRecord record = 0; !was_placed && record < TSL_N_PLACEMENTS; record++)
        whole->placement[record] = g_steal_pointer(&part->placement[record]);
    if (!whole->wavelength_unit)
        whole->wavelength_unit = g_steal_pointer(&part->wavelength_unit);
    return true;
}

void tsl_join_finish(TslDataset *whole, size_t n_files)
{
    g_autofree char *first = whole->name;

    whole->name = g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s and %zu other file",
                                              "%s and %zu other files", n_files - 1),
                                  first, n_files - 1);
}
