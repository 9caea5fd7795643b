#include "data/tsl-dataset.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"
#include "core/tsl-limits.h"

char *tsl_grid_describe(TslGrid grid)
{
    if (grid.kind == TSL_KIND_IMAGE)
        return g_strdup_printf(_("%zu × %zu pixels"), grid.width, grid.height);
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%zu sample", "%zu samples", grid.width),
                           grid.width);
}

bool tsl_grid_check(TslGrid grid, size_t n_channels, GError **error)
{
    const double n_values = (double)grid.height * (double)grid.width * (double)n_channels;

    if (n_values == 0) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_FORMAT, _("It holds no values."));
        return false;
    }
    if (n_channels > TSL_MAX_CHANNELS) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("It has %zu channels, and the limit is %d."), n_channels, TSL_MAX_CHANNELS);
        return false;
    }
    if (n_values > (double)TSL_MAX_VALUES) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("It has %.0f values, and the limit is %zu."), n_values, TSL_MAX_VALUES);
        return false;
    }
    return true;
}

static void channel_free(gpointer data)
{
    TslChannel *channel = data;

    g_free(channel->name);
    g_free(channel->unit);
    g_free(channel->values);
    g_free(channel);
}

static void dataset_clear(gpointer data)
{
    TslDataset *dataset = data;

    if (dataset->truth) {
        g_free(dataset->truth->mixing);
        g_free(dataset->truth->sources);
        g_free(dataset->truth->labels);
        g_free(dataset->truth);
    }
    g_free(dataset->name);
    g_free(dataset->data);
    g_ptr_array_unref(dataset->channels);
}

TslDataset *tsl_dataset_new(const char *name, TslGrid grid)
{
    TslDataset *dataset = g_atomic_rc_box_new0(TslDataset);

    dataset->name = g_strdup(name);
    dataset->grid = grid;
    dataset->channels = g_ptr_array_new_with_free_func(channel_free);
    return dataset;
}

TslDataset *tsl_dataset_ref(TslDataset *dataset)
{
    return g_atomic_rc_box_acquire(dataset);
}

void tsl_dataset_unref(TslDataset *dataset)
{
    g_atomic_rc_box_release_full(dataset, dataset_clear);
}

TslChannel *tsl_dataset_add_channel(TslDataset *dataset, const char *name, const char *unit,
                                    TslRole role, GError **error)
{
    float *values = g_try_new(float, tsl_grid_sites(dataset->grid));

    if (!values) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT, _("There is not enough memory to hold it."));
        return NULL;
    }
    TslChannel *channel = g_new(TslChannel, 1);
    *channel = (TslChannel){
        .name = g_strdup(name), .unit = g_strdup(unit ? unit : ""), .role = role, .values = values};
    g_ptr_array_add(dataset->channels, channel);
    return channel;
}

static void channel_summarise(TslChannel *channel, size_t n_sites)
{
    float *values = channel->values;
    float min = INFINITY;
    float max = -INFINITY;
    double first = NAN;
    double sum = 0;
    double squares = 0;
    size_t n_present = 0;

    for (size_t site = 0; site < n_sites; site++) {
        if (!isfinite(values[site])) {
            values[site] = NAN;
            continue;
        }
        /* Sums about the first value do not cancel, however far from zero the data lie. */
        if (n_present++ == 0)
            first = (double)values[site];
        const double step = (double)values[site] - first;
        sum += step;
        squares += step * step;
        min = MIN(min, values[site]);
        max = MAX(max, values[site]);
    }
    channel->n_missing = n_sites - n_present;
    if (n_present == 0) {
        channel->min = channel->max = channel->mean = channel->deviation = NAN;
        return;
    }
    const double mean_step = sum / (double)n_present;
    channel->min = channel->origin + (double)min;
    channel->max = channel->origin + (double)max;
    channel->mean = channel->origin + first + mean_step;
    channel->deviation = sqrt(fmax(squares / (double)n_present - mean_step * mean_step, 0));
}

void tsl_dataset_seal(TslDataset *dataset)
{
    const GPtrArray *channels = dataset->channels;

#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < channels->len; i++)
        channel_summarise(channels->pdata[i], tsl_grid_sites(dataset->grid));

    dataset->data = g_renew(const TslChannel *, dataset->data, channels->len);
    dataset->n_data = 0;
    for (size_t i = 0; i < channels->len; i++) {
        const TslChannel *channel = channels->pdata[i];
        if (channel->role == TSL_ROLE_DATA)
            dataset->data[dataset->n_data++] = channel;
    }
}
