#include "data/tsl-dataset.h"

#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "core/tsl-parallel.h"
#include "data/tsl-summary.h"

/* Fewer values are sealed before a second thread has woken. */
#define LEAST_PARALLEL_VALUES 200000

TslPixelSize tsl_pixel_size(TslPixelUnit unit, double width, double height)
{
    const bool is_known = width > 0 && height > 0 && isfinite(width * height);

    return is_known ? (TslPixelSize){unit, width, height} : (TslPixelSize){TSL_PIXEL_UNKNOWN, 0, 0};
}

TslProvenance *tsl_provenance_new(void)
{
    return g_atomic_rc_box_new0(TslProvenance);
}

TslProvenance *tsl_provenance_ref(TslProvenance *provenance)
{
    return g_atomic_rc_box_acquire(provenance);
}

static void provenance_clear(gpointer data)
{
    TslProvenance *provenance = data;

    g_strfreev(provenance->paths);
    g_strfreev(provenance->companions);
    g_strfreev(provenance->variables);
    g_free(provenance->variable);
    g_clear_pointer(&provenance->preview, g_array_unref);
}

void tsl_provenance_unref(TslProvenance *provenance)
{
    g_atomic_rc_box_release_full(provenance, provenance_clear);
}

static void event_clear(gpointer event)
{
    g_free(((TslEvent *)event)->text);
}

static void channel_free(gpointer data)
{
    TslChannel *channel = data;

    g_free(channel->name);
    g_free(channel->unit);
    g_bytes_unref(channel->texts);
    g_bytes_unref(channel->known);
    g_bytes_unref(channel->storage);
    g_free(channel);
}

static TslSpectra *spectra_new(const char *const *names)
{
    TslSpectra *spectra = g_new0(TslSpectra, 1);

    spectra->names = g_strdupv((GStrv)names);
    spectra->n_columns = g_strv_length(spectra->names);
    return spectra;
}

static void spectra_free(TslSpectra *spectra)
{
    g_strfreev(spectra->names);
    g_free(spectra->columns);
    g_free(spectra);
}

static void dataset_clear(gpointer data)
{
    TslDataset *dataset = data;

    if (dataset->truth && !dataset->unswitched) {
        g_free(dataset->truth->sources);
        g_free(dataset->truth->labels);
    }
    if (dataset->truth)
        g_free(dataset->truth->mixing);
    g_free(dataset->truth);
    g_clear_pointer(&dataset->spectra, spectra_free);
    g_clear_pointer(&dataset->unswitched, tsl_dataset_unref);
    g_clear_pointer(&dataset->provenance, tsl_provenance_unref);
    g_clear_pointer(&dataset->start, g_date_time_unref);
    g_array_unref(dataset->events);
    g_bytes_unref(dataset->edf_file);
    for (TslPlaceRecord part = 0; part < TSL_N_PLACEMENTS; part++)
        g_bytes_unref(dataset->placement[part]);
    g_free(dataset->wavelength_unit);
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
    dataset->events = g_array_new(FALSE, FALSE, sizeof(TslEvent));
    g_array_set_clear_func(dataset->events, event_clear);
    return dataset;
}

TslDataset *tsl_dataset_new_like(const TslDataset *model)
{
    TslDataset *dataset = tsl_dataset_new(model->name, model->grid);

    dataset->rate = model->rate;
    dataset->is_sound = model->is_sound;
    dataset->start = model->start ? g_date_time_ref(model->start) : NULL;
    dataset->wavelength_unit = g_strdup(model->wavelength_unit);
    dataset->pixel_size = model->pixel_size;
    for (TslPlaceRecord part = 0; part < TSL_N_PLACEMENTS; part++)
        dataset->placement[part] =
            model->placement[part] ? g_bytes_ref(model->placement[part]) : NULL;
    dataset->hyperstack = model->hyperstack;
    dataset->is_bottom_up = model->is_bottom_up;
    dataset->spectra = model->spectra ? spectra_new((const char **)model->spectra->names) : NULL;
    dataset->provenance = model->provenance ? tsl_provenance_ref(model->provenance) : NULL;
    dataset->edf_file = model->edf_file ? g_bytes_ref(model->edf_file) : NULL;
    for (size_t i = 0; i < model->events->len; i++) {
        TslEvent event = g_array_index(model->events, TslEvent, i);
        event.text = g_strdup(event.text);
        g_array_append_val(dataset->events, event);
    }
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

/* Takes `storage`. */
static TslChannel *append_channel(TslDataset *dataset, const char *name, const char *unit,
                                  TslRole role, GBytes *storage)
{
    TslChannel *channel = g_new(TslChannel, 1);

    *channel = (TslChannel){.name = g_strdup(name),
                            .unit = g_strdup(unit ? unit : ""),
                            .role = role,
                            .length = tsl_grid_sites(dataset->grid),
                            .values = (float *)g_bytes_get_data(storage, NULL),
                            .storage = storage};
    g_ptr_array_add(dataset->channels, channel);
    return channel;
}

TslChannel *tsl_dataset_add_channel(TslDataset *dataset, const char *name, const char *unit,
                                    TslRole role, GError **error)
{
    const size_t length = tsl_grid_sites(dataset->grid);
    float *values = tsl_buffer_try_new(length, sizeof *values, error);

    return values ? append_channel(dataset, name, unit, role,
                                   g_bytes_new_take(values, length * sizeof *values))
                  : NULL;
}

bool tsl_dataset_add_channels(TslDataset *dataset, size_t count, GError **error)
{
    const size_t size = tsl_grid_sites(dataset->grid) * sizeof(float);
    /* An odd number of cache lines, so that the channels do not compete for the same cache sets. */
    const size_t stride = (tsl_divide_up(size, TSL_ALIGNMENT) | 1) * TSL_ALIGNMENT;
    void *memory = tsl_buffer_try_new(count, stride, error);

    if (!memory)
        return false;

    g_autoptr(GBytes) block = g_bytes_new_take(memory, count * stride);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%u", dataset->channels->len + 1);

        append_channel(dataset, name, NULL, TSL_ROLE_DATA,
                       g_bytes_new_from_bytes(block, i * stride, size));
    }
    return true;
}

TslChannel *tsl_dataset_add_channel_like(TslDataset *dataset, const TslChannel *model,
                                         GError **error)
{
    TslChannel *channel =
        tsl_dataset_add_channel(dataset, model->name, model->unit, model->role, error);

    if (!channel)
        return NULL;
    channel->translated_name = model->translated_name;
    channel->primary = model->primary;
    channel->electrode = model->electrode;
    channel->white = model->white;
    channel->wavelength = model->wavelength;
    channel->origin = model->origin;
    channel->own_height = model->own_height;
    channel->own_width = model->own_width;
    channel->known = model->known ? g_bytes_ref(model->known) : NULL;
    channel->is_altered = true;
    return channel;
}

TslChannel *tsl_dataset_share_channel(TslDataset *dataset, const TslChannel *channel)
{
    TslChannel *copy = g_memdup2(channel, sizeof *channel);

    copy->name = g_strdup(channel->name);
    copy->unit = g_strdup(channel->unit);
    copy->texts = channel->texts ? g_bytes_ref(channel->texts) : NULL;
    copy->known = channel->known ? g_bytes_ref(channel->known) : NULL;
    copy->storage = g_bytes_ref(channel->storage);
    copy->is_shared = true;
    g_ptr_array_add(dataset->channels, copy);
    return copy;
}

/* The truth of the unswitched data set, with only the rows of the channels that are on. */
static TslTruth *borrow_truth(const TslDataset *dataset)
{
    const TslDataset *whole = dataset->unswitched;
    const size_t n_sources = whole->truth->n_sources;
    TslTruth *truth = g_memdup2(whole->truth, sizeof *truth);
    size_t n_kept = 0;

    truth->mixing = g_new(double, (whole->n_data * n_sources));
    for (size_t row = 0; row < whole->n_data && n_kept < dataset->n_data; row++)
        if (whole->data[row]->values == dataset->data[n_kept]->values)
            memcpy(truth->mixing + n_kept++ * n_sources, whole->truth->mixing + row * n_sources,
                   n_sources * sizeof(double));
    return truth;
}

/* For a data set that shares all the channels of `dataset`. */
static void seal_as_view(TslDataset *view, TslDataset *dataset)
{
    tsl_dataset_seal(view);
    view->unswitched = tsl_dataset_ref(dataset->unswitched ? dataset->unswitched : dataset);
    if (view->unswitched->truth)
        view->truth = borrow_truth(view);
}

TslDataset *tsl_dataset_switch(TslDataset *dataset, const bool *is_off)
{
    TslDataset *switched = tsl_dataset_new_like(dataset);

    for (size_t i = 0; i < dataset->channels->len; i++) {
        TslChannel *channel = tsl_dataset_share_channel(switched, tsl_dataset_channel(dataset, i));
        channel->is_off = channel->role == TSL_ROLE_DATA && is_off[i];
    }
    seal_as_view(switched, dataset);
    return switched;
}

TslDataset *tsl_dataset_with_spectra(TslDataset *dataset, const char *const *names,
                                     const double *const *rows)
{
    TslDataset *copy = tsl_dataset_new_like(dataset);

    g_clear_pointer(&copy->spectra, spectra_free);
    copy->spectra = spectra_new(names);
    for (size_t i = 0; i < dataset->channels->len; i++) {
        TslChannel *channel = tsl_dataset_share_channel(copy, tsl_dataset_channel(dataset, i));

        g_clear_pointer(&channel->known, g_bytes_unref);
        if (rows[i])
            channel->known = g_bytes_new(rows[i], copy->spectra->n_columns * sizeof(double));
    }
    seal_as_view(copy, dataset);
    return copy;
}

static void gather_spectra(TslDataset *dataset)
{
    TslSpectra *spectra = dataset->spectra;
    const size_t n_columns = spectra->n_columns;

    spectra->columns = g_renew(double, spectra->columns, (dataset->n_data * n_columns));
    for (size_t row = 0; row < dataset->n_data; row++) {
        GBytes *known = dataset->data[row]->known;

        if (!known) {
            g_clear_pointer(&dataset->spectra, spectra_free);
            return;
        }
        memcpy(spectra->columns + row * n_columns, g_bytes_get_data(known, NULL),
               n_columns * sizeof(double));
    }
}

void tsl_dataset_seal(TslDataset *dataset)
{
    const GPtrArray *channels = dataset->channels;
    const size_t n_values = channels->len * tsl_grid_sites(dataset->grid);

#pragma omp parallel for schedule(dynamic) if (n_values >= LEAST_PARALLEL_VALUES)
    for (size_t i = 0; i < channels->len; i++)
        if (!tsl_dataset_channel(dataset, i)->is_shared)
            tsl_channel_summarise(channels->pdata[i]);

    dataset->data = g_renew(const TslChannel *, dataset->data, channels->len);
    dataset->n_data = 0;
    for (size_t i = 0; i < channels->len; i++) {
        const TslChannel *channel = channels->pdata[i];
        if (channel->role == TSL_ROLE_DATA && !channel->is_off)
            dataset->data[dataset->n_data++] = channel;
    }
    if (dataset->spectra)
        gather_spectra(dataset);
}
