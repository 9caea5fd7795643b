#include "formats/table/tsl-raster.h"

#include <math.h>
#include <stdlib.h>

#include "core/tsl-buffer.h"
#include "formats/tsl-number.h"
#include "formats/tsl-samples.h"

#define LEAST_SIDE 3

/* Most tables show in their first rows that they are no map, and are spared the sorting. */
#define N_PROBED_ROWS 3

#define POSITION(names) \
    "^#?((pos(ition)?|stage)[ _.]?)?(" names ")([ _.]?(pos(ition)?|axis|coord\\w*))?(\\W.*)?$"
#define ACROSS_NAMES POSITION("x|col(umn)?|lon(gitude)?|easting")
#define DOWN_NAMES POSITION("y|row|lat(itude)?|northing")

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Fails where a cell is no number. */
static bool list_levels(const TslBody *body, size_t column, TslLevels *levels)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    guint count = 0;

    *levels = (TslLevels){column, values};
    for (size_t row = 0; row < body->n_rows; row++) {
        if (tsl_body_cell(body, row, column)->kind != TSL_CELL_NUMBER)
            return false;
        g_array_append_val(values, tsl_body_cell(body, row, column)->value);
    }
    g_array_sort(values, compare);
    for (size_t i = 0; i < values->len; i++)
        if (count == 0 ||
            g_array_index(values, double, i) != g_array_index(values, double, count - 1))
            g_array_index(values, double, count++) = g_array_index(values, double, i);
    g_array_set_size(values, count);
    return true;
}

static size_t count_levels(const TslLevels *levels)
{
    return levels->values ? levels->values->len : 1;
}

static size_t find_level(const TslLevels *levels, const TslBody *body, size_t row)
{
    guint index = 0;

    if (levels->values)
        g_array_binary_search(levels->values, &tsl_body_cell(body, row, levels->column)->value,
                              compare, &index);
    return index;
}

/* Among bands x rows x columns. */
static size_t locate(const TslRaster *raster, const TslBody *body, size_t row)
{
    return (find_level(&raster->bands, body, row) * count_levels(&raster->down) +
            find_level(&raster->down, body, row)) *
               count_levels(&raster->across) +
           find_level(&raster->across, body, row);
}

/* No place may come twice. A scan that names its positions may have been stopped early. */
static bool is_filled_once(const TslRaster *raster, const TslBody *body, bool is_named)
{
    const double n_places = (double)count_levels(&raster->across) *
                            (double)count_levels(&raster->down) *
                            (double)count_levels(&raster->bands);

    if (n_places < (double)body->n_rows || n_places > (double)body->n_rows * (is_named ? 2 : 1))
        return false;

    g_autofree bool *is_taken = g_new0(bool, (size_t)n_places);

    for (size_t row = 0; row < body->n_rows; row++) {
        const size_t place = locate(raster, body, row);

        if (is_taken[place])
            return false;
        is_taken[place] = true;
    }
    return true;
}

/* A scan holds one position still while it steps through the other. */
static bool starts_as_scan(const TslBody *body)
{
    for (size_t row = 1; row <= N_PROBED_ROWS; row++)
        for (size_t column = 0; column < 2; column++)
            if (tsl_body_cell(body, row, column)->value ==
                tsl_body_cell(body, row - 1, column)->value)
                return true;
    return false;
}

static bool is_called(const TslBody *body, const TslHeading *heading, size_t column,
                      const char *pattern)
{
    return g_regex_match_simple(pattern, tsl_heading_text(body, heading->names, column),
                                G_REGEX_CASELESS, 0);
}

bool tsl_raster_find(const TslBody *body, const TslHeading *heading, TslRaster *raster)
{
    const size_t across = is_called(body, heading, 1, ACROSS_NAMES);
    const bool is_named = is_called(body, heading, across, ACROSS_NAMES) &&
                          is_called(body, heading, 1 - across, DOWN_NAMES);

    /* Under other names, such as trial and time, they are no positions. */
    if (body->width < 3 || body->n_rows < (size_t)LEAST_SIDE * LEAST_SIDE ||
        !starts_as_scan(body) ||
        !(is_named || (is_called(body, heading, 0, "^$") && is_called(body, heading, 1, "^$"))))
        return false;
    for (size_t column = 0; column < body->width; column++)
        if (body->kinds[column] != TSL_CELL_NUMBER)
            return false;
    if (!list_levels(body, across, &raster->across) ||
        !list_levels(body, 1 - across, &raster->down) ||
        MIN(count_levels(&raster->across), count_levels(&raster->down)) < LEAST_SIDE)
        return false;
    return is_filled_once(raster, body, is_named) ||
           (body->width == 4 && list_levels(body, 2, &raster->bands) &&
            is_filled_once(raster, body, is_named));
}

void tsl_raster_clear(TslRaster *raster)
{
    g_clear_pointer(&raster->across.values, g_array_unref);
    g_clear_pointer(&raster->down.values, g_array_unref);
    g_clear_pointer(&raster->bands.values, g_array_unref);
}

/* The two positions, then the bands. */
static void fill_planes(const TslRaster *raster, const TslBody *body, size_t n_planes,
                        size_t n_sites, double *planes)
{
    const size_t width = count_levels(&raster->across);

    for (size_t site = 0; site < n_sites; site++) {
        planes[raster->across.column * n_sites + site] =
            g_array_index(raster->across.values, double, site % width);
        planes[raster->down.column * n_sites + site] =
            g_array_index(raster->down.values, double, site / width);
    }
    for (size_t i = 2 * n_sites; i < n_planes * n_sites; i++)
        planes[i] = NAN;
    for (size_t row = 0; row < body->n_rows; row++) {
        const size_t place = locate(raster, body, row);

        if (raster->bands.values)
            planes[2 * n_sites + place] = tsl_body_cell(body, row, 3)->value;
        for (size_t column = 2; !raster->bands.values && column < body->width; column++)
            planes[column * n_sites + place] = tsl_body_cell(body, row, column)->value;
    }
}

static void name_plane(const TslRaster *raster, const TslBody *body, const TslHeading *heading,
                       size_t index, TslDataset *dataset)
{
    TslChannel *channel = tsl_dataset_channel(dataset, index);
    const bool is_band = index >= 2 && raster->bands.values;
    const TslCell *cell =
        heading->names ? tsl_sheet_cell(body->sheet, heading->names, index) : NULL;
    g_autofree char *name = NULL;
    g_autofree char *unit = NULL;

    tsl_heading_split(tsl_heading_text(body, heading->names, index),
                      tsl_heading_text(body, heading->units, index), &name, &unit);
    tsl_channel_rename(channel, index >= 2 ? g_strdup_printf("%zu", index - 1)
                                           : g_strdup(index == raster->across.column ? "x" : "y"));
    if (is_band || (index >= 2 && cell && cell->kind == TSL_CELL_NUMBER)) {
        tsl_name_wavelength(dataset, channel,
                            is_band ? g_array_index(raster->bands.values, double, index - 2)
                                    : cell->value);
    } else {
        tsl_channel_take_name(channel, name);
        tsl_channel_take_unit(channel, unit);
    }
    channel->role = index < 2 ? TSL_ROLE_AXIS : TSL_ROLE_DATA;
}

TslDataset *tsl_raster_read(const TslRaster *raster, const TslBody *body, const TslHeading *heading,
                            const TslInput *input, GError **error)
{
    const TslGrid grid = {TSL_KIND_IMAGE, count_levels(&raster->down),
                          count_levels(&raster->across)};
    const size_t n_planes = raster->bands.values ? 2 + count_levels(&raster->bands) : body->width;
    g_autofree double *planes =
        tsl_grid_check(grid, n_planes, error)
            ? tsl_buffer_try_new(n_planes * tsl_grid_sites(grid), sizeof *planes, error)
            : NULL;

    if (!planes)
        return NULL;
    fill_planes(raster, body, n_planes, tsl_grid_sites(grid), planes);

    const TslSamples samples = {
        planes, TSL_SAMPLE_DOUBLE, n_planes, tsl_grid_sites(grid), grid.width, 1};
    TslDataset *dataset =
        tsl_samples_to_dataset(&samples, input->name, grid, input->cancellable, error);

    for (size_t i = 0; dataset && i < n_planes; i++)
        name_plane(raster, body, heading, i, dataset);
    return dataset;
}
