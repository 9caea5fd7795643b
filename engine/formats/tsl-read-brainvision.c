/* BrainVision: a text header (.vhdr) that names a file of samples (.eeg) and one of markers
 * (.vmrk). Any of the three opens the recording. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "formats/tsl-number.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-samples.h"

#define MAX_TEXT_SIZE ((size_t)1 << 26)
#define MICROSECOND 1e-6

/* The fields of a channel's line, and of a marker's. Those at the end may be absent. */
enum {
    NAME,
    REFERENCE,
    RESOLUTION,
    UNIT
};
enum {
    KIND,
    DESCRIPTION,
    POSITION,
    LENGTH,
    CHANNEL,
    DATE
};

bool tsl_is_brainvision(const TslInput *input)
{
    g_autofree char *line = g_strndup((const char *)input->bytes, MIN(input->size, 80));

    return g_regex_match_simple("Brain ?Vision .*Header File", line, G_REGEX_RAW, 0);
}

bool tsl_is_brainvision_part(const TslInput *input)
{
    g_autofree char *header = tsl_path_with_suffix(input->path, ".vhdr");

    return (g_regex_match_simple("\\.(eeg|seg|vmrk)$", input->path, G_REGEX_RAW, 0) ||
            (g_str_has_suffix(input->path, ".dat") && !tsl_starts_as_text(input))) &&
           g_file_test(header, G_FILE_TEST_IS_REGULAR);
}

TslDataset *tsl_read_brainvision_part(const TslInput *input, GError **error)
{
    return tsl_read_by_header(input, ".vhdr", tsl_read_brainvision, error);
}

/* A table from "section/key", in lower case, to its value. A file that does not say UTF-8 is in
 * Latin-1. GKeyFile would refuse the first line, the comments and the notes. */
static GHashTable *parse(const void *bytes, size_t size)
{
    GHashTable *entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *raw = g_strndup(bytes, MIN(size, MAX_TEXT_SIZE));
    g_autofree char *text = strstr(raw, "Codepage=UTF-8")
                                ? g_utf8_make_valid(raw, -1)
                                : g_convert(raw, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL);
    const char *section = "";
    char *rest = NULL;

    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        char *equals = strchr(line, '=');

        if (*line == '[') {
            section = g_strdelimit(line + 1, "]", '\0');
        } else if (*line != ';' && equals) {
            *equals = '\0';

            g_autofree char *key = g_strdup_printf("%.40s/%s", section, g_strstrip(line));

            g_hash_table_insert(entries, g_ascii_strdown(key, -1),
                                g_strdup(g_strstrip(equals + 1)));
        }
    }
    return entries;
}

static const char *get(GHashTable *entries, const char *key, const char *fallback)
{
    const char *value = g_hash_table_lookup(entries, key);

    return value ? value : fallback;
}

/* The fields of a numbered line, or NULL. A comma inside one is written as \1. */
static GStrv get_fields(GHashTable *entries, const char *prefix, size_t number)
{
    g_autofree char *key = g_strdup_printf("%s%zu", prefix, number);
    const char *line = get(entries, key, NULL);
    GStrv fields = line ? g_strsplit(line, ",", DATE + 2) : NULL;

    for (size_t i = 0; fields && fields[i]; i++) {
        GString *field = g_string_new(g_strstrip(fields[i]));

        g_string_replace(field, "\\1", ",", 0);
        g_free(fields[i]);
        fields[i] = g_string_free(field, FALSE);
    }
    return fields;
}

static const char *get_field(GStrv fields, size_t index)
{
    return fields && index < g_strv_length(fields) ? fields[index] : "";
}

static double get_number(GStrv fields, size_t index, double fallback)
{
    double number = 0;

    return *get_field(fields, index) == '\0'          ? fallback
           : tsl_parse_double(fields[index], &number) ? number
                                                      : (double)NAN;
}

/* Users rename the files but not the names inside, which may then be another recording's. */
static char *find_part(const TslInput *input, const char *name)
{
    g_autofree char *twin =
        tsl_path_with_suffix(input->path, strrchr(name, '.') ? strrchr(name, '.') : "");
    g_autofree char *named = tsl_path_beside(input->path, name);

    return g_file_test(twin, G_FILE_TEST_EXISTS) ? g_steal_pointer(&twin) : g_steal_pointer(&named);
}

static bool find_type(GHashTable *header, TslSampleType *type, GError **error)
{
    static const struct {
        const char *name;
        TslSampleType type;
    } types[] = {
        {"INT_16", {TSL_SAMPLE_SIGNED, .size = 2}},
        {"UINT_16", {TSL_SAMPLE_UNSIGNED, .size = 2}},
        {"INT_32", {TSL_SAMPLE_SIGNED, .size = 4}},
        {"IEEE_FLOAT_32", {TSL_SAMPLE_FLOAT, .size = 4}},
    };
    const bool is_big_endian =
        g_ascii_strcasecmp(get(header, "binary infos/usebigendianorder", ""), "YES") == 0;

    if (g_ascii_strcasecmp(get(header, "common infos/dataformat", ""), "BINARY") != 0 ||
        g_ascii_strcasecmp(get(header, "common infos/datatype", "TIMEDOMAIN"), "TIMEDOMAIN") != 0)
        return tsl_refuse(
            error, _("It does not hold binary samples over time; export it again as those."));
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_ascii_strcasecmp(get(header, "binary infos/binaryformat", "INT_16"), types[i].name) ==
            0) {
            *type = types[i].type;
            type->swapped = is_big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN);
            return true;
        }
    }
    return tsl_refuse_key("BinaryFormat", error);
}

/* Theta runs from the top of the head, and phi from the right ear toward the nose. */
static TslElectrode find_electrode(GHashTable *header, size_t number)
{
    g_auto(GStrv) fields = get_fields(header, "coordinates/ch", number);
    const double radius = get_number(fields, 0, 0);
    const double theta = get_number(fields, 1, 0) * G_PI / 180;
    const double phi = get_number(fields, 2, 0) * G_PI / 180;

    return tsl_electrode(radius * sin(theta) * cos(phi), radius * sin(theta) * sin(phi),
                         radius * cos(theta));
}

static bool append_channel(GHashTable *header, TslSamples samples, const TslInput *input,
                           TslDataset *dataset, GError **error)
{
    const size_t number = dataset->channels->len + 1;
    g_auto(GStrv) fields = get_fields(header, "channel infos/ch", number);
    const double resolution = get_number(fields, RESOLUTION, 1);

    if (!isnormal(resolution))
        return tsl_refuse_key("Channel Infos", error);
    samples.type.gain = resolution == 1 ? 0 : resolution;
    if (!tsl_samples_append(&samples, dataset, input->cancellable, error))
        return false;

    TslChannel *channel = tsl_dataset_channel(dataset, number - 1);

    tsl_channel_take_name(channel, get_field(fields, NAME));
    tsl_channel_take_unit(channel, *get_field(fields, UNIT) ? get_field(fields, UNIT) : "µV");
    tsl_mark_trigger(channel);
    channel->electrode = find_electrode(header, number);
    return true;
}

static GDateTime *parse_date(const char *text)
{
    size_t n[7];

    return tsl_option_scan("(\\d{4})(\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)(\\d{6})", text, 7, n)
               ? g_date_time_new_utc((int)n[0], (int)n[1], (int)n[2], (int)n[3], (int)n[4],
                                     (double)n[5] + (double)n[6] * MICROSECOND)
               : NULL;
}

#define MARKER "marker infos/mk"

/* 0 for another key. */
static size_t number_marker(const char *key)
{
    return g_str_has_prefix(key, MARKER) ? (size_t)g_ascii_strtoull(key + strlen(MARKER), NULL, 10)
                                         : 0;
}

static int compare_markers(gconstpointer a, gconstpointer b)
{
    return (number_marker(a) > number_marker(b)) - (number_marker(a) < number_marker(b));
}

/* Positions count samples from 1. A marker of one sample is an instant. */
static void add_markers(GHashTable *markers, TslDataset *dataset)
{
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(markers), compare_markers);

    for (const GList *key = keys; key; key = key->next) {
        if (number_marker(key->data) == 0)
            continue;

        g_auto(GStrv) fields = get_fields(markers, MARKER, number_marker(key->data));
        const double position = get_number(fields, POSITION, NAN);
        const double length = get_number(fields, LENGTH, 1);
        g_autofree char *text =
            g_strjoin(*get_field(fields, DESCRIPTION) ? "/" : "", get_field(fields, KIND),
                      get_field(fields, DESCRIPTION), NULL);

        if (g_str_equal(text, "New Segment") && position <= 1 && !dataset->start)
            dataset->start = parse_date(get_field(fields, DATE));
        else
            tsl_add_event(dataset, (position - 1) / dataset->rate,
                          length > 1 ? length / dataset->rate : 0, text);
    }
}

static bool read_markers(const TslInput *input, const char *name, TslDataset *dataset,
                         GError **error)
{
    g_autofree char *path = find_part(input, name);
    g_autoptr(GMappedFile) file = tsl_map_companion(input, path, error);

    if (!file)
        return false;

    g_autoptr(GHashTable) markers =
        parse(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));

    add_markers(markers, dataset);
    return true;
}

static TslDataset *read_samples(const TslInput *input, GHashTable *header, GMappedFile *file,
                                GError **error)
{
    const char *orientation = get(header, "common infos/dataorientation", "MULTIPLEXED");
    const bool is_vectorized = g_ascii_strcasecmp(orientation, "VECTORIZED") == 0;
    const size_t size = g_mapped_file_get_length(file);
    TslSampleType type = {.size = 1};
    size_t n_channels = 0;
    size_t length = 0;

    if (!tsl_option_scan("([1-9]\\d*)", get(header, "common infos/numberofchannels", ""), 1,
                         &n_channels)) {
        tsl_refuse_key("NumberOfChannels", error);
        return NULL;
    }
    if (!find_type(header, &type, error))
        return NULL;
    if (!tsl_option_scan("([1-9]\\d*)", get(header, "common infos/datapoints", ""), 1, &length))
        length = (size + n_channels * type.size - 1) / (n_channels * type.size);

    const TslGrid grid = {TSL_KIND_SIGNAL, 1, length};
    g_autoptr(TslDataset) dataset = tsl_dataset_new(input->name, grid);

    if (!tsl_grid_check_room(grid, n_channels, 0, error) ||
        !tsl_check_values_size(length * n_channels * type.size, size, 1, error))
        return NULL;
    for (size_t i = 0; i < n_channels; i++) {
        const TslSamples samples = {g_mapped_file_get_contents(file) +
                                        i * type.size * (is_vectorized ? length : 1),
                                    type, 1, .column_stride = is_vectorized ? 1 : n_channels};

        if (!append_channel(header, samples, input, dataset, error))
            return NULL;
    }
    return g_steal_pointer(&dataset);
}

TslDataset *tsl_read_brainvision(const TslInput *input, GError **error)
{
    g_autoptr(GHashTable) header = parse(input->bytes, input->size);
    g_autofree char *path = find_part(input, get(header, "common infos/datafile", ".eeg"));
    const char *markers = get(header, "common infos/markerfile", "");
    double interval = 0;

    if (!tsl_parse_double(get(header, "common infos/samplinginterval", ""), &interval) ||
        interval < MICROSECOND) {
        tsl_refuse_key("SamplingInterval", error);
        return NULL;
    }

    g_autoptr(GMappedFile) file = tsl_map_companion(input, path, error);
    g_autoptr(TslDataset) dataset = file ? read_samples(input, header, file, error) : NULL;

    if (!dataset)
        return NULL;
    dataset->rate = tsl_round_to_digits(1 / (interval * MICROSECOND), 9);
    return *markers == '\0' || read_markers(input, markers, dataset, error)
               ? g_steal_pointer(&dataset)
               : NULL;
}
