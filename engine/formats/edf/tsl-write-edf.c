#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "formats/edf/tsl-annotations.h"
#include "formats/edf/tsl-edf-header.h"
#include "formats/tsl-output.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-write.h"

/* A signal that spans fewer digital steps has lost too much. */
#define LEAST_STEPS 256

/* Each signal comes from a channel, or else from the original file or the annotations. */
typedef struct {
    GByteArray *header;
    const TslChannel **channels; /* for each signal; NULL where it is not encoded afresh */
    TslEdf *original;
    GPtrArray *annotations; /* GBytes for each record, where there is no original */
} Plan;

static void plan_clear(Plan *plan)
{
    g_clear_pointer(&plan->header, g_byte_array_unref);
    g_clear_pointer(&plan->original, tsl_edf_free);
    g_clear_pointer(&plan->annotations, g_ptr_array_unref);
    g_free(plan->channels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

const char *tsl_edf_suffix(const TslDataset *dataset)
{
    return dataset->provenance && g_str_equal(dataset->provenance->format, "BDF") ? "bdf" : "edf";
}

bool tsl_edf_check(const TslDataset *dataset, GError **error)
{
    g_autoptr(GPtrArray) channels = tsl_output_channels(dataset);

    if (!dataset->edf_file && (dataset->rate <= 0 || tsl_edf_choose_record_length(dataset) == 0))
        return tsl_refuse(error,
                          _("EDF cannot hold the sample rate and length of %s; use CSV or NPY."),
                          dataset->name);
    for (size_t i = 0; i < channels->len; i++) {
        const TslChannel *channel = channels->pdata[i];

        if (channel->n_missing > 0)
            return tsl_refuse(
                error, _("EDF cannot mark the missing values of channel “%s”; use CSV or NPY."),
                channel->name);
    }
    return true;
}

static GPtrArray *list_signals(const TslDataset *dataset)
{
    GPtrArray *channels = tsl_output_channels(dataset);

    for (size_t i = 0; i < dataset->channels->len; i++)
        if (tsl_edf_takes_trigger(tsl_dataset_channel(dataset, i)))
            g_ptr_array_add(channels, tsl_dataset_channel(dataset, i));
    return channels;
}

static bool refuse_range(const TslChannel *channel, GError **error)
{
    return tsl_refuse(
        error,
        _("Channel “%s” runs from %g to %g, which EDF cannot hold with precision; use "
          "CSV or NPY."),
        channel->name, channel->min, channel->max);
}

/* A signal keeps its calibration unless its values have outgrown it. */
static bool plan_revision(Plan *plan, const TslDataset *dataset, GError **error)
{
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(dataset->edf_file, &size);
    TslEdf *edf = plan->original = tsl_edf_new(bytes, size, error);

    if (!edf || !tsl_edf_count_records(edf, size, error))
        return false;
    plan->header = g_byte_array_new_take(g_memdup2(bytes, edf->header_size), edf->header_size);
    plan->channels = g_new0(const TslChannel *, edf->n_signals);

    g_autofree char *n_records = g_strdup_printf("%zu", edf->n_records);
    tsl_edf_set(plan->header->data, 0, TSL_EDF_N_RECORDS, 0, n_records);
    for (size_t i = 0, n_ordinary = 0; i < edf->n_signals; i++) {
        const TslEdfSignal *signal = &edf->signals[i];
        const TslChannel *channel =
            signal->is_annotations ? NULL : tsl_dataset_channel(dataset, n_ordinary++);

        if (!channel || !channel->is_altered)
            continue;
        const double slack = fabs(tsl_edf_gain(signal)) / 2;
        const bool fits =
            channel->min >= fmin(signal->physical_min, signal->physical_max) - slack &&
            channel->max <= fmax(signal->physical_min, signal->physical_max) + slack;
        plan->channels[i] = channel;
        if (!fits &&
            !tsl_edf_fit_range(plan->header->data, edf->n_signals, i, channel->min, channel->max))
            return refuse_range(channel, error);
    }
    return true;
}

static bool plan_new_file(Plan *plan, const TslDataset *dataset, GError **error)
{
    g_autoptr(GPtrArray) channels = list_signals(dataset);
    const size_t length = tsl_edf_choose_record_length(dataset);
    size_t annotations_size = 0;

    plan->annotations = tsl_annotations_write(dataset, dataset->grid.width / length,
                                              tsl_edf_record_duration(dataset, length));
    for (size_t i = 0; i < plan->annotations->len; i++)
        annotations_size = MAX(annotations_size, g_bytes_get_size(plan->annotations->pdata[i]));
    plan->header = tsl_edf_make_header(dataset, channels, length, annotations_size);
    plan->channels = g_new0(const TslChannel *, channels->len + 1);
    for (size_t i = 0; i < channels->len; i++) {
        const TslChannel *channel = plan->channels[i] = channels->pdata[i];

        if (channel->is_trigger &&
            tsl_edf_keep_codes(plan->header->data, channels->len + 1, i, channel))
            continue;
        if (!tsl_edf_fit_range(plan->header->data, channels->len + 1, i, channel->min,
                               channel->max))
            return refuse_range(channel, error);
    }
    return true;
}

/* The header's few digits cannot describe a range that is tiny, or tiny beside its offset. */
static bool check_precision(const Plan *plan, const TslEdf *edf, GError **error)
{
    for (size_t i = 0; !plan->original && i < edf->n_signals; i++) {
        const TslChannel *channel = plan->channels[i];

        if (channel && !channel->is_trigger && channel->max > channel->min &&
            channel->max - channel->min < LEAST_STEPS * tsl_edf_gain(&edf->signals[i]))
            return refuse_range(channel, error);
    }
    return true;
}

static void encode(const TslEdf *edf, const TslEdfSignal *signal, const TslChannel *channel,
                   size_t record, uint8_t *bytes)
{
    const float *values = channel->values + record * signal->n_samples;
    const double gain = tsl_edf_gain(signal);
    const double limit = ldexp(1, 8 * (int)edf->sample_size - 1);

    for (size_t i = 0; i < signal->n_samples; i++) {
        const double above = channel->origin + (double)values[i] - signal->physical_min;
        const double digital = signal->digital_min + (gain != 0 ? above / gain : 0);
        const uint32_t word = GUINT32_TO_LE((uint32_t)lrint(CLAMP(digital, -limit, limit - 1)));

        memcpy(bytes + i * edf->sample_size, &word, edf->sample_size);
    }
}

static void fill_record(const Plan *plan, const TslEdf *edf, size_t record, uint8_t *bytes)
{
    if (plan->original) {
        memcpy(bytes, tsl_edf_record(plan->original, record), edf->record_size);
    } else {
        size_t size = 0;
        const void *text = g_bytes_get_data(plan->annotations->pdata[record], &size);

        memset(bytes, 0, edf->record_size);
        memcpy(bytes + edf->signals[edf->n_signals - 1].offset, text, size);
    }
    for (size_t i = 0; i < edf->n_signals; i++)
        if (plan->channels[i])
            encode(edf, &edf->signals[i], plan->channels[i], record,
                   bytes + edf->signals[i].offset);
}

bool tsl_write_edf(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                   GError **error)
{
    g_auto(Plan) plan = {0};

    if (!tsl_edf_check(dataset, error) ||
        !(dataset->edf_file ? plan_revision : plan_new_file)(&plan, dataset, error))
        return false;

    /* The values are encoded by the header as it will be read, after its rounding. */
    g_autoptr(TslEdf) edf = tsl_edf_new(plan.header->data, plan.header->len, error);
    if (!edf || !check_precision(&plan, edf, error))
        return false;
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);
    if (!output)
        return false;

    g_autofree uint8_t *bytes = g_malloc(edf->record_size);
    tsl_output_write(output, plan.header->data, plan.header->len);
    for (size_t record = 0; record < edf->n_records && tsl_output_is_good(output); record++) {
        fill_record(&plan, edf, record, bytes);
        tsl_output_write(output, bytes, edf->record_size);
    }
    return tsl_output_commit(output, error);
}
