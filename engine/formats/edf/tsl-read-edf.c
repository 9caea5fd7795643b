/* EDF, BDF and their + variants, in physical units. The signals that share the main rate are data;
 * the others keep their own rate and length. */
#include <float.h>
#include <glib/gi18n-lib.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "formats/edf/tsl-annotations.h"
#include "formats/tsl-number.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-samples.h"

/* Two-digit years run from this one. */
#define FIRST_YEAR 1985

static bool is_status(const TslEdf *edf, size_t index)
{
    g_autofree char *label = tsl_edf_get(edf, TSL_EDF_LABEL, index);

    return tsl_is_trigger_name(label);
}

/* The samples in a record at the rate that holds most of the values; 0 without any signal. */
static size_t find_main_length(const TslEdf *edf)
{
    size_t best = 0;
    size_t best_total = 0;

    for (size_t i = 0; i < edf->n_signals; i++) {
        const size_t length = edf->signals[i].n_samples;
        size_t total = 0;

        for (size_t j = 0; j < edf->n_signals; j++)
            if (!edf->signals[j].is_annotations && edf->signals[j].n_samples == length)
                total += length;
        if (total > best_total && !is_status(edf, i) && !tsl_edf_is_blank(&edf->signals[i])) {
            best = length;
            best_total = total;
        }
    }
    return best;
}

static double get_rate(const TslEdf *edf, size_t n_samples)
{
    return tsl_round_to_digits((double)n_samples / edf->duration, DBL_DIG);
}

static void decode_signal(const TslEdf *edf, const TslEdfSignal *signal, double *values)
{
    const double gain = tsl_edf_gain(signal);

    for (size_t record = 0; record < edf->n_records; record++) {
        const uint8_t *bytes = tsl_edf_record(edf, record) + signal->offset;

        for (size_t i = 0; i < signal->n_samples; i++, bytes += edf->sample_size) {
            const int low = edf->sample_size == 2 ? bytes[0] : bytes[0] | bytes[1] << 8;
            const int high = (bytes[edf->sample_size - 1] ^ 0x80) - 0x80;
            const int digital = low + high * (edf->sample_size == 2 ? 0x100 : 0x10000);

            *values++ = signal->physical_min + (digital - signal->digital_min) * gain;
        }
    }
}

static bool append_signal(const TslEdf *edf, size_t index, TslDataset *dataset,
                          GCancellable *cancellable, GError **error)
{
    const TslEdfSignal *signal = &edf->signals[index];
    TslEdfSignal calibrated = *signal;
    const TslGrid grid = {TSL_KIND_SIGNAL, 1, edf->n_records * signal->n_samples};
    g_autofree double *values = tsl_buffer_try_new(grid.width, sizeof *values, error);

    if (!values)
        return false;
    /* BioSemi's status is 24 flags, whatever physical range the header gives it. */
    if (edf->sample_size == 3 && is_status(edf, index)) {
        calibrated.physical_min = signal->digital_min;
        calibrated.physical_max = signal->digital_max;
    }
    decode_signal(edf, &calibrated, values);

    const TslSamples samples = tsl_samples_interleaved(values, TSL_SAMPLE_DOUBLE, grid, 1);
    g_autoptr(TslDataset) single = tsl_samples_to_dataset(&samples, "", grid, cancellable, error);
    if (!single)
        return false;

    TslChannel *channel = g_ptr_array_steal_index(single->channels, 0);
    g_ptr_array_add(dataset->channels, channel);
    tsl_channel_rename(channel, tsl_edf_get(edf, TSL_EDF_LABEL, index));
    if (*channel->name == '\0')
        tsl_channel_rename(channel, g_strdup_printf("%u", dataset->channels->len));
    g_free(channel->unit);
    channel->unit = tsl_edf_get(edf, TSL_EDF_UNIT, index);
    if (grid.width != dataset->grid.width)
        channel->own_rate = get_rate(edf, signal->n_samples);
    tsl_mark_trigger(channel);
    if (channel->own_rate > 0 || tsl_edf_is_blank(signal))
        channel->role = TSL_ROLE_OTHER;
    return true;
}

/* NULL where the time was blanked out, or hidden as EDF+ says: by an X and the earliest date. */
static GDateTime *read_start(const TslEdf *edf, double delay)
{
    g_autofree char *text = tsl_edf_get(edf, TSL_EDF_START, 0);
    g_autofree char *recording = tsl_edf_get(edf, TSL_EDF_RECORDING, 0);
    size_t n[6];

    if ((g_str_has_prefix(recording, "Startdate X") && g_str_has_prefix(text, "01.01.85")) ||
        !tsl_option_scan("(\\d+)\\D+(\\d+)\\D+(\\d\\d) ?(\\d+)\\D+(\\d+)\\D+(\\d+)", text, 6, n))
        return NULL;

    const int year = FIRST_YEAR + ((int)n[2] + 100 - FIRST_YEAR % 100) % 100;
    g_autoptr(GDateTime) whole =
        g_date_time_new_utc(year, (int)n[1], (int)n[0], (int)n[3], (int)n[4], (double)n[5]);
    return whole && ABS(delay) < G_MAXINT ? g_date_time_add_seconds(whole, delay) : NULL;
}

static bool check_signals(const TslEdf *edf, TslGrid grid, size_t file_size, GError **error)
{
    size_t n_channels = 0;
    /* A copy of the file, every sample as a float, and one signal as doubles. */
    const size_t needed =
        file_size + file_size / edf->sample_size * sizeof(float) + grid.width * sizeof(double);

    for (size_t i = 0; i < edf->n_signals; i++)
        n_channels += !edf->signals[i].is_annotations;
    if (grid.width == 0 && edf->n_records > 0)
        return tsl_refuse(error, _("It holds annotations or triggers, but no signals."));
    if (edf->duration == 0)
        return tsl_refuse(error, _("Its records last no time, so it has no sample rate."));
    return tsl_grid_check(grid, n_channels, error) &&
           tsl_memory_check((double)needed, TSL_MEMORY_FOR_DATA, error);
}

/* A copy, for the file may change before a cleaned one is written from it. */
static bool keep_file(const TslInput *input, TslDataset *dataset, GError **error)
{
    void *copy = tsl_buffer_try_new(input->size, 1, error);

    if (copy)
        dataset->edf_file = g_bytes_new_take(memcpy(copy, input->bytes, input->size), input->size);
    return copy != NULL;
}

TslDataset *tsl_read_edf(const TslInput *input, GError **error)
{
    g_autoptr(TslEdf) edf = tsl_edf_new(input->bytes, input->size, error);

    if (!edf || !tsl_edf_count_records(edf, input->size, error))
        return NULL;

    const size_t main_length = find_main_length(edf);
    const TslGrid grid = {TSL_KIND_SIGNAL, 1, edf->n_records * main_length};
    if (!check_signals(edf, grid, input->size, error))
        return NULL;

    g_autoptr(TslDataset) dataset = tsl_dataset_new(input->name, grid);
    double delay;
    dataset->rate = get_rate(edf, main_length);
    if (!tsl_annotations_read(edf, dataset, &delay, error) || !keep_file(input, dataset, error))
        return NULL;
    dataset->start = read_start(edf, delay);
    for (size_t i = 0; i < edf->n_signals; i++)
        if (!edf->signals[i].is_annotations &&
            !append_signal(edf, i, dataset, input->cancellable, error))
            return NULL;
    return g_steal_pointer(&dataset);
}
