/* PhysioNet's WFDB: a text header (.hea) with a line for the record and one for each signal, and
 * files in which the samples of consecutive signals are interleaved. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "formats/tsl-number.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-samples.h"

#define MAX_HEADER_SIZE ((size_t)1 << 20)

/* What the format's manual gives a header that is silent. */
#define DEFAULT_RATE 250
#define DEFAULT_GAIN 200
#define DEFAULT_UNIT "mV"

#define RECORD_LINE                                     \
    "^[-\\w.]+(?<segments>/\\d+)?\\s+(?<signals>\\d+)"  \
    "(\\s+(?<rate>[-+\\d.eE]+)\\S*(\\s+(?<length>\\d+)" \
    "(\\s+(?<time>[\\d:.]+)(\\s+(?<date>[\\d/]+))?)?)?)?\\s*$"
#define SIGNAL_LINE                                                                             \
    "^(?<file>\\S+)\\s+(?<format>\\d+)(x(?<frame>\\d+))?(:(?<skew>\\d+))?(\\+(?<offset>\\d+))?" \
    "(\\s+(?<gain>[-+\\d.eE]+)(\\((?<baseline>-?\\d+)\\))?(/(?<unit>\\S*))?"                    \
    "(\\s+\\d+(\\s+(?<zero>-?\\d+)(\\s+-?\\d+(\\s+-?\\d+(\\s+\\d+(\\s+(?<name>.*))?)?)?)?)?)?)?$"

/* In each, the least value marks a missing sample. */
typedef struct {
    unsigned code;
    unsigned bits;
    bool is_big_endian;
    bool is_offset; /* stored without a sign, half the range higher */
} Format;

static const Format formats[] = {
    {16, 16},
    {24, 24},
    {32, 32},
    {61, 16, .is_big_endian = true},
    {80, 8, .is_offset = true},
    {160, 16, .is_offset = true},
    {212, 12},
};

/* The lines that are neither blank nor comments. */
static GPtrArray *list_lines(const void *bytes, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)MIN(size, MAX_HEADER_SIZE));
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    char *rest = NULL;

    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest))
        if (*g_strstrip(line) != '\0' && *line != '#')
            g_ptr_array_add(lines, g_strdup(line));
    return lines;
}

/* NULL where there is no such line, or it does not match. */
static GMatchInfo *match_line(const GPtrArray *lines, size_t index, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    return index < lines->len && g_regex_match(regex, lines->pdata[index], 0, &match)
               ? g_steal_pointer(&match)
               : NULL;
}

static char *get_text(const GMatchInfo *line, const char *field)
{
    char *text = g_match_info_fetch_named(line, field);

    return text ? text : g_strdup("");
}

static double get_number(const GMatchInfo *line, const char *field, double fallback)
{
    g_autofree char *text = get_text(line, field);
    double number = 0;

    return *text == '\0' ? fallback : tsl_parse_double(text, &number) ? number : (double)NAN;
}

static size_t get_count(const GMatchInfo *line, const char *field)
{
    return (size_t)fmin(get_number(line, field, 0), 1e15);
}

bool tsl_is_wfdb(const TslInput *input)
{
    return g_str_has_suffix(input->path, ".hea");
}

bool tsl_is_wfdb_part(const TslInput *input)
{
    g_autofree char *path = tsl_path_with_suffix(input->path, ".hea");
    g_autofree char *name = g_path_get_basename(input->path);
    g_autoptr(GMappedFile) header = tsl_map_file(path, NULL);
    g_autoptr(GPtrArray) lines =
        header ? list_lines(g_mapped_file_get_contents(header), g_mapped_file_get_length(header))
               : NULL;
    g_autoptr(GMatchInfo) signal = lines ? match_line(lines, 1, SIGNAL_LINE) : NULL;
    g_autofree char *file = signal ? get_text(signal, "file") : NULL;

    return g_strcmp0(file, name) == 0;
}

TslDataset *tsl_read_wfdb_part(const TslInput *input, GError **error)
{
    return tsl_read_by_header(input, ".hea", tsl_read_wfdb, error);
}

/* Format 212 packs two samples into three bytes; the middle one has the top bits of both. */
static int32_t fetch(const Format *format, const uint8_t *bytes, size_t index)
{
    const uint32_t sign = 1U << (format->bits - 1);
    const size_t size = format->bits / 8;
    uint32_t word = 0;

    if (format->bits == 12) {
        bytes += index / 2 * 3;
        word = index % 2 ? bytes[2] | (bytes[1] & 0xf0U) << 4 : bytes[0] | (bytes[1] & 0x0fU) << 8;
    }
    for (size_t i = 0; format->bits != 12 && i < size; i++)
        word = word << 8 | bytes[index * size + (format->is_big_endian ? i : size - 1 - i)];
    return (int32_t)((format->is_offset ? word : word ^ sign) - sign);
}

/* The signals that share one file. */
typedef struct {
    const Format *format;
    const uint8_t *bytes;
    size_t n_signals;
} Group;

static bool append_signal(const Group *group, size_t place, const GMatchInfo *line,
                          const TslInput *input, TslDataset *dataset, GError **error)
{
    const double given = get_number(line, "gain", 0);
    const double gain = given != 0 ? given : DEFAULT_GAIN;
    const double baseline = get_number(line, "baseline", get_number(line, "zero", 0));
    const TslSampleType type = {
        TSL_SAMPLE_SIGNED,   .size = sizeof(int32_t),
        .has_no_data = true, .no_data = -ldexp(1, (int)group->format->bits - 1),
        .gain = 1 / gain,    .offset = -baseline / gain};

    if (!isnormal(type.gain) || !isfinite(type.offset))
        return tsl_refuse_key("gain", error);
    if (get_count(line, "format") != group->format->code || get_count(line, "frame") > 1 ||
        get_count(line, "skew") > 0)
        return tsl_refuse(
            error,
            _("Its signals differ in rate, delay or storage; convert it with WFDB’s xform."));

    g_autofree int32_t *stored = tsl_buffer_try_new(dataset->grid.width, sizeof *stored, error);
    const TslSamples samples = tsl_samples_interleaved(stored, type, dataset->grid, 1);
    g_autofree char *name = get_text(line, "name");
    g_autofree char *unit = get_text(line, "unit");

    for (size_t site = 0; stored && site < dataset->grid.width; site++)
        stored[site] = fetch(group->format, group->bytes, site * group->n_signals + place);
    if (!stored || !tsl_samples_append(&samples, dataset, input->cancellable, error))
        return false;

    TslChannel *channel = tsl_dataset_channel(dataset, dataset->channels->len - 1);

    tsl_channel_take_name(channel, name);
    tsl_channel_take_unit(channel, *unit ? unit : DEFAULT_UNIT);
    return true;
}

static bool has_file(const GMatchInfo *line, const char *name)
{
    g_autofree char *file = get_text(line, "file");

    return g_str_equal(file, name);
}

/* Appends the next signal and those that share its file. A grid without length gets the file's. */
static bool append_group(const GPtrArray *signals, const TslInput *input, TslDataset *dataset,
                         GError **error)
{
    GMatchInfo *const *lines = (GMatchInfo **)signals->pdata + dataset->channels->len;
    g_autofree char *name = get_text(lines[0], "file");
    g_autofree char *path = tsl_path_beside(input->path, name);
    const size_t offset = get_count(lines[0], "offset");
    Group group = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i].code == get_count(lines[0], "format"))
            group.format = &formats[i];
    if (!group.format)
        return tsl_refuse(error,
                          _("Its storage format %zu cannot be read; convert it with WFDB’s xform."),
                          get_count(lines[0], "format"));
    do
        group.n_signals++;
    while (dataset->channels->len + group.n_signals < signals->len &&
           has_file(lines[group.n_signals], name));

    g_autoptr(GMappedFile) file = tsl_map_companion(input, path, error);
    const size_t size = file ? g_mapped_file_get_length(file) : 0;
    const size_t frame_bits = group.n_signals * group.format->bits;

    if (dataset->grid.width == 0)
        dataset->grid.width = (size - MIN(size, offset)) * 8 / frame_bits;
    /* A header may describe only the start of a longer file. */
    if (!file || !tsl_grid_check_room(dataset->grid, signals->len, 0, error) ||
        !tsl_check_values_size(offset + (dataset->grid.width * frame_bits + 7) / 8, size, SIZE_MAX,
                               error))
        return false;
    group.bytes = (const uint8_t *)g_mapped_file_get_contents(file) + offset;
    for (size_t i = 0; i < group.n_signals; i++)
        if (!append_signal(&group, i, lines[i], input, dataset, error))
            return false;
    return true;
}

static GDateTime *parse_start(const GMatchInfo *record)
{
    g_autofree char *time = get_text(record, "time");
    g_autofree char *date = get_text(record, "date");
    size_t n[5];

    if (!tsl_option_scan("(\\d+)/(\\d+)/(\\d{4})", date, 3, n) ||
        !tsl_option_scan("(\\d+):(\\d+):[\\d.]+", time, 2, n + 3))
        return NULL;
    return g_date_time_new_utc((int)n[2], (int)n[1], (int)n[0], (int)n[3], (int)n[4],
                               g_ascii_strtod(strrchr(time, ':') + 1, NULL));
}

static bool list_signals(const GPtrArray *lines, const GMatchInfo *record, GPtrArray *signals,
                         GError **error)
{
    g_autofree char *segments = record ? get_text(record, "segments") : NULL;

    if (!record || !(get_number(record, "rate", DEFAULT_RATE) > 0))
        return tsl_refuse_damaged(error, NULL);
    if (*segments)
        return tsl_refuse(error,
                          _("It is a record of several segments; open the header of one of them."));
    if (!tsl_grid_check((TslGrid){TSL_KIND_SIGNAL, 1, 1}, get_count(record, "signals"), error))
        return false;
    for (size_t i = 1; i <= get_count(record, "signals"); i++) {
        GMatchInfo *signal = match_line(lines, i, SIGNAL_LINE);

        if (!signal)
            return tsl_refuse_damaged(error, NULL);
        g_ptr_array_add(signals, signal);
    }
    return true;
}

TslDataset *tsl_read_wfdb(const TslInput *input, GError **error)
{
    g_autoptr(GPtrArray) lines = list_lines(input->bytes, input->size);
    g_autoptr(GMatchInfo) record = match_line(lines, 0, RECORD_LINE);
    g_autoptr(GPtrArray) signals =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_match_info_unref);

    if (!list_signals(lines, record, signals, error))
        return NULL;

    g_autoptr(TslDataset) dataset =
        tsl_dataset_new(input->name, (TslGrid){TSL_KIND_SIGNAL, 1, get_count(record, "length")});

    dataset->rate = get_number(record, "rate", DEFAULT_RATE);
    dataset->start = parse_start(record);
    while (dataset->channels->len < signals->len)
        if (!append_group(signals, input, dataset, error))
            return NULL;
    return g_steal_pointer(&dataset);
}
