/* EEGLAB's .set: a MAT file with the samples in it, or as little-endian floats in an .fdt file.
 * Either way they are channels x points x epochs, and the epochs are read as one run. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "formats/mat/tsl-mat.h"
#include "formats/tsl-number.h"

typedef struct {
    TslMat *mat;
    const char *prefix;
} Set;

static matvar_t *get_field(const Set *set, const char *field)
{
    g_autofree char *name = g_strconcat(set->prefix, field, NULL);

    return tsl_mat_load(set->mat, name);
}

/* NaN unless it holds a number. */
static double get_number(const matvar_t *variable)
{
    TslArray array = {0};
    size_t size = 0;

    return tsl_mat_describe(variable, &array, &size, NULL) && size >= array.type.size
               ? tsl_sample_value(array.data, array.type)
               : (double)NAN;
}

static size_t get_count(const Set *set, const char *field)
{
    const double count = get_number(get_field(set, field));

    return count >= 1 && count <= G_MAXINT ? (size_t)count : 0;
}

/* A new string: its text, its number spelt out, or "". */
static char *get_text(const matvar_t *variable)
{
    const double number = get_number(variable);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    char *text = NULL;

    if (isfinite(number))
        return g_strdup(tsl_format_double(number, digits));
    if (!variable || variable->class_type != MAT_C_CHAR || !variable->data)
        return g_strdup("");
    if (variable->data_size == sizeof(gunichar2))
        text = g_utf16_to_utf8(variable->data, (glong)(variable->nbytes / sizeof(gunichar2)), NULL,
                               NULL, NULL);
    else
        text = g_strndup(variable->data, variable->nbytes);
    return text ? g_strstrip(text) : g_strdup("");
}

static size_t count_records(const matvar_t *records)
{
    return records && records->class_type == MAT_C_STRUCT && records->data
               ? (size_t)tsl_mat_count(records)
               : 0;
}

/* EEGLAB's X points to the nose, and its Y to the left ear. */
static void describe_channels(matvar_t *locations, TslDataset *dataset)
{
    for (size_t i = 0; i < MIN(count_records(locations), dataset->channels->len); i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, i);
        g_autofree char *label = get_text(Mat_VarGetStructFieldByName(locations, "labels", i));

        tsl_channel_take_name(channel, label);
        channel->electrode =
            tsl_electrode(-get_number(Mat_VarGetStructFieldByName(locations, "Y", i)),
                          get_number(Mat_VarGetStructFieldByName(locations, "X", i)),
                          get_number(Mat_VarGetStructFieldByName(locations, "Z", i)));
    }
    for (size_t i = 0; i < dataset->channels->len; i++) {
        tsl_channel_take_unit(tsl_dataset_channel(dataset, i), "µV");
        tsl_mark_trigger(tsl_dataset_channel(dataset, i));
    }
}

/* Latencies count samples from 1, right through the epochs. */
static void add_events(matvar_t *events, size_t epoch_length, TslDataset *dataset)
{
    for (size_t i = 0; i < count_records(events); i++) {
        g_autofree char *type = get_text(Mat_VarGetStructFieldByName(events, "type", i));

        tsl_add_event(
            dataset,
            (get_number(Mat_VarGetStructFieldByName(events, "latency", i)) - 1) / dataset->rate,
            get_number(Mat_VarGetStructFieldByName(events, "duration", i)) / dataset->rate, type);
    }
    for (size_t site = epoch_length; site < dataset->grid.width; site += epoch_length)
        tsl_add_event(dataset, (double)site / dataset->rate, 0, "boundary");
}

/* A pair that was renamed still has its old name inside, and that may be another recording's. */
static GMappedFile *map_samples(const TslInput *input, const char *name, GError **error)
{
    g_autofree char *twin = tsl_path_with_suffix(input->path, ".fdt");
    g_autofree char *named = tsl_path_beside(input->path, name);

    if (g_str_has_suffix(name, ".dat")) {
        tsl_refuse(error,
                   _("Its samples are in EEGLAB’s old .dat layout; save it again from EEGLAB."));
        return NULL;
    }
    return tsl_map_companion(input, g_file_test(twin, G_FILE_TEST_EXISTS) ? twin : named, error);
}

TslDataset *tsl_read_eeglab(TslMat *mat, const char *prefix, const TslInput *input, GError **error)
{
    const Set set = {mat, prefix};
    const size_t n_channels = get_count(&set, "nbchan");
    const size_t epoch_length = get_count(&set, "pnts");
    const TslGrid grid = {TSL_KIND_SIGNAL, 1, epoch_length * get_count(&set, "trials")};
    const double rate = get_number(get_field(&set, "srate"));
    const matvar_t *data = get_field(&set, "data");
    TslArray array = {
        .type = {TSL_SAMPLE_FLOAT, .swapped = G_BYTE_ORDER == G_BIG_ENDIAN, .size = sizeof(float)}};
    g_autoptr(GMappedFile) file = NULL;
    size_t size = 0;

    input->provenance->format = "EEGLAB";

    if (!tsl_grid_check(grid, n_channels, error))
        return NULL;
    if (data && data->class_type == MAT_C_CHAR) {
        g_autofree char *name = get_text(data);

        if (!(file = map_samples(input, name, error)))
            return NULL;
        array.data = g_mapped_file_get_contents(file);
        size = g_mapped_file_get_length(file);
    } else if (!tsl_mat_describe(data, &array, &size, error)) {
        return NULL;
    }
    if (!tsl_check_values_size(grid.width * n_channels * array.type.size, size, 1, error))
        return NULL;
    if (!(rate > 0 && isnormal(rate))) {
        tsl_refuse_key("srate", error);
        return NULL;
    }

    const TslSamples samples = tsl_samples_interleaved(array.data, array.type, grid, n_channels);
    TslDataset *dataset =
        tsl_samples_to_dataset(&samples, input->name, grid, input->cancellable, error);

    if (dataset) {
        dataset->rate = rate;
        describe_channels(get_field(&set, "chanlocs"), dataset);
        add_events(get_field(&set, "event"), epoch_length, dataset);
    }
    return dataset;
}
