#include "prepare/tsl-spectra.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-limits.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-units.h"
#include "settings/tsl-given-mixing.h"

#define WAVELENGTH_NAMES "^(wave[ _]?(length|number)?s?|lambda|λ|wl|nm|[uµμ]m)$"
#define COUNTER_NAMES "^(n|id|index|band|channel)$"

/* Wavelengths that were rounded in print may miss the table's end by this share. */
#define END_TOLERANCE 1e-6

/* A place in the table: `share` of the way from one row to the next. */
typedef struct {
    size_t row;
    double share;
    bool is_found;
} Place;

typedef struct {
    size_t n_rows;
    const TslChannel *wavelengths, *names; /* either may be NULL */
    GPtrArray *spectra;                    /* of TslChannel */
} Table;

static void table_clear(Table *table)
{
    g_ptr_array_unref(table->spectra);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

static bool is_named(const TslChannel *column, const char *pattern)
{
    return g_regex_match_simple(pattern, column->name, G_REGEX_CASELESS, 0);
}

static bool is_counter(const TslChannel *column)
{
    return column->min <= 1 && column->max - column->min == (double)column->length - 1;
}

/* The reader takes a leading column that only rises or falls for an axis, but here it may well be
 * a spectrum. Only its name, or the lack of one, tells. */
static Table sort_columns(const TslDataset *dataset, bool may_have_unnamed_axis)
{
    Table table = {dataset->grid.width, .spectra = g_ptr_array_new()};

    for (size_t i = 0; i < dataset->channels->len; i++) {
        TslChannel *column = tsl_dataset_channel(dataset, i);
        const bool is_axis = column->role == TSL_ROLE_AXIS;
        const bool is_unnamed_axis =
            may_have_unnamed_axis && is_axis && i == 0 && g_str_equal(column->name, "axis");

        if (column->role == TSL_ROLE_OTHER) {
            if (!table.names && column->n_missing == column->length && i == 0)
                table.names = column;
        } else if (is_named(column, COUNTER_NAMES) || (is_unnamed_axis && is_counter(column))) {
            continue;
        } else if (is_named(column, WAVELENGTH_NAMES) || is_unnamed_axis) {
            table.wavelengths = column;
        } else {
            g_ptr_array_add(table.spectra, column);
        }
    }
    return table;
}

static Place find_by_wavelength(const Table *table, double wavelength, const char *unit)
{
    const TslChannel *axis = table->wavelengths;
    const double from = tsl_metres_in(unit);
    const double to = tsl_metres_in(*axis->unit ? axis->unit : axis->name);
    const double sought = from > 0 && to > 0 ? wavelength * from / to : wavelength;

    for (size_t row = 0; row < table->n_rows; row++)
        if (fabs(tsl_channel_value(axis, row) - sought) <= END_TOLERANCE * fabs(sought))
            return (Place){row, 0, true};
    for (size_t row = 0; row + 1 < table->n_rows; row++) {
        const double share = (sought - tsl_channel_value(axis, row)) /
                             (tsl_channel_value(axis, row + 1) - tsl_channel_value(axis, row));

        if (share > 0 && share < 1)
            return (Place){row, share, true};
    }
    return (Place){0};
}

static Place find_by_name(const Table *table, const char *name)
{
    const char *text = g_bytes_get_data(table->names->texts, NULL);

    for (size_t row = 0; row < table->n_rows; row++, text += strlen(text) + 1)
        if (g_ascii_strcasecmp(text, name) == 0)
            return (Place){row, 0, true};
    return (Place){0};
}

/* The rows stand for the channels that are on, or for those that are off as well. */
static bool place_by_order(const Table *table, const TslDataset *dataset, Place *places,
                           GError **error)
{
    const bool counts_off = table->n_rows != dataset->n_data;
    size_t n_placed = 0;

    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);

        if (channel->role == TSL_ROLE_DATA && (counts_off || !channel->is_off))
            places[i] = (Place){n_placed++, 0, true};
    }
    return n_placed == table->n_rows ||
           tsl_refuse(error,
                      _("It has %zu rows, but %s has %zu channels, and there are no wavelengths "
                        "or names on both sides to match them by."),
                      table->n_rows, dataset->name, dataset->n_data);
}

static bool has_wavelengths(const TslDataset *dataset)
{
    for (size_t row = 0; row < dataset->n_data; row++)
        if (dataset->data[row]->wavelength == 0)
            return false;
    return true;
}

static bool place_channels(const Table *table, const TslDataset *dataset, Place *places,
                           GError **error)
{
    const bool by_wavelength = table->wavelengths && has_wavelengths(dataset);

    if (!by_wavelength && !table->names)
        return place_by_order(table, dataset, places, error);

    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);

        if (channel->role != TSL_ROLE_DATA)
            continue;
        places[i] = by_wavelength
                        ? find_by_wavelength(table, channel->wavelength, dataset->wavelength_unit)
                        : find_by_name(table, channel->name);
        if (places[i].is_found || channel->is_off)
            continue;
        return by_wavelength
                   ? tsl_refuse(error,
                                _("Its wavelengths run from %g to %g, which leaves out the "
                                  "channel “%s”."),
                                table->wavelengths->min, table->wavelengths->max, channel->name)
                   : tsl_refuse(error, _("It has no row for the channel “%s”."), channel->name);
    }
    return true;
}

/* Fills in one channel's values, and returns the first spectrum that has none there, or NULL. */
static const TslChannel *interpolate(const Table *table, Place place, double *values)
{
    for (size_t i = 0; i < table->spectra->len; i++) {
        const TslChannel *spectrum = table->spectra->pdata[i];

        values[i] = tsl_channel_value(spectrum, place.row);
        if (place.share > 0)
            values[i] += place.share * (tsl_channel_value(spectrum, place.row + 1) - values[i]);
        if (isnan(values[i]))
            return spectrum;
    }
    return NULL;
}

static TslDataset *attach(const Table *table, TslDataset *dataset, GError **error)
{
    const size_t n_channels = dataset->channels->len;
    const size_t n_spectra = table->spectra->len;
    g_autofree Place *places = g_new0(Place, n_channels);
    g_autofree double *values = g_new(double, (n_channels * n_spectra));
    g_autofree const double **rows = g_new0(const double *, n_channels);
    const char *names[TSL_MAX_SOURCES + 1] = {0};

    if (n_spectra == 0 || n_spectra > TSL_MAX_SOURCES) {
        tsl_refuse(error, _("It has %zu columns of spectra, but must have from 1 to %d."),
                   n_spectra, TSL_MAX_SOURCES);
        return NULL;
    }
    if (!place_channels(table, dataset, places, error))
        return NULL;
    for (size_t i = 0; i < n_channels; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);
        const TslChannel *gap =
            places[i].is_found ? interpolate(table, places[i], values + i * n_spectra) : NULL;

        if (gap && !channel->is_off) {
            tsl_refuse(error, _("The spectrum “%s” has no value for the channel “%s”."), gap->name,
                       channel->name);
            return NULL;
        }
        rows[i] = places[i].is_found && !gap ? values + i * n_spectra : NULL;
    }
    for (size_t i = 0; i < n_spectra; i++)
        names[i] = ((const TslChannel *)table->spectra->pdata[i])->name;
    return tsl_dataset_with_spectra(dataset, names, rows);
}

static TslDataset *read_columns(TslDataset *dataset, const char *path, bool may_have_unnamed_axis,
                                GCancellable *cancellable, GError **error)
{
    const TslReadOptions in_columns = {
        .as = TSL_READ_AS_SIGNAL, .has_channel_axis = true, .channel_axis = 1};
    g_autoptr(TslDataset) columns =
        tsl_read((const char *[]){path, NULL}, &in_columns, cancellable, error);

    if (!columns)
        return NULL;

    g_auto(Table) table = sort_columns(columns, may_have_unnamed_axis);
    TslDataset *known = attach(&table, dataset, error);
    if (!known)
        g_prefix_error(error, "%s: ", columns->name);
    return known;
}

TslDataset *tsl_read_spectra(TslDataset *dataset, const char *path, GCancellable *cancellable,
                             GError **error)
{
    return read_columns(dataset, path, true, cancellable, error);
}

bool tsl_read_start(TslSettings *settings, TslDataset *dataset, const char *path,
                    GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) with_columns = read_columns(dataset, path, false, cancellable, error);

    if (with_columns)
        tsl_settings_start_from(settings, dataset->n_data, with_columns->spectra->n_columns,
                                with_columns->spectra->columns);
    return with_columns != NULL;
}
