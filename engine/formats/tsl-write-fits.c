/* A FITS file of one image or cube, with the input's world coordinates. It is cards of 80 letters
 * and then big-endian numbers, which does not call for cfitsio and its start-up time. */
#include <math.h>
#include <string.h>

#include "formats/tsl-number.h"
#include "formats/tsl-output.h"
#include "formats/tsl-write.h"

#define CARD_SIZE 80
#define BLOCK_SIZE 2880
#define MAX_TEXT_LENGTH 68

/* Of a step, by which wavelengths may leave their line. */
#define LINEAR_TOLERANCE 1e-6

typedef struct {
    TslOutput *output;
    size_t item_size;
} Body;

/* `number` is appended to the key unless it is 0. */
static void add_card(GString *header, const char *key, size_t number, const char *value)
{
    g_autofree char *name = number ? g_strdup_printf("%s%zu", key, number) : g_strdup(key);
    g_autofree char *card =
        g_strdup_printf(*value == '\'' ? "%-8s= %s" : "%-8s= %20s", name, value);

    g_string_append_printf(header, "%-*s", CARD_SIZE, card);
}

static void add_number(GString *header, const char *key, size_t number, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    add_card(header, key, number, g_strdelimit(tsl_format_double(value, digits), "e", 'E'));
}

static void add_text(GString *header, const char *key, size_t number, const char *text)
{
    g_autofree char *ascii = g_str_to_ascii(text, "C");
    g_autoptr(GString) quoted = g_string_new("'");

    for (const char *next = ascii; *next && quoted->len < MAX_TEXT_LENGTH; next++) {
        g_string_append_c(quoted, g_ascii_isprint(*next) ? *next : ' ');
        if (*next == '\'')
            g_string_append_c(quoted, '\'');
    }
    add_card(header, key, number, g_string_append_c(quoted, '\'')->str);
}

static const TslChannel *channel_at(const GPtrArray *channels, size_t index)
{
    return channels->pdata[index];
}

/* From one channel's wavelength to the next; 0 unless that is the same throughout. */
static double find_wavelength_step(const GPtrArray *channels)
{
    const double first = channel_at(channels, 0)->wavelength;
    const double step =
        (channel_at(channels, channels->len - 1)->wavelength - first) / MAX(channels->len - 1, 1);

    for (size_t i = 0; i < channels->len; i++)
        if (fabs(channel_at(channels, i)->wavelength - first - (double)i * step) >
            LINEAR_TOLERANCE * fabs(step))
            return 0;
    return step;
}

static void add_coordinates(GString *header, const TslDataset *dataset, const GPtrArray *channels,
                            size_t n_axes)
{
    GBytes *sky = dataset->placement[TSL_PLACEMENT_FITS_CARDS];
    const double step = dataset->wavelength_unit ? find_wavelength_step(channels) : 0;

    if (sky)
        g_string_append_len(header, g_bytes_get_data(sky, NULL), (gssize)g_bytes_get_size(sky));

    /* Where there is a CD matrix, its absent elements are zero, and it would be singular. */
    const bool has_matrix = g_regex_match_simple("CD[12]_[12] *=", header->str, G_REGEX_RAW, 0);

    for (size_t axis = 3; axis <= n_axes; axis++) {
        g_autofree char *diagonal = g_strdup_printf("CD%zu_", axis);

        add_number(header, has_matrix ? diagonal : "CDELT", axis,
                   axis == n_axes && step != 0 ? step : 1);
    }
    if (step == 0)
        return;
    add_text(header, "CTYPE", n_axes, "WAVE");
    add_text(header, "CUNIT", n_axes, dataset->wavelength_unit);
    add_number(header, "CRPIX", n_axes, 1);
    add_number(header, "CRVAL", n_axes, channel_at(channels, 0)->wavelength);
}

static GString *make_header(const TslDataset *dataset, const GPtrArray *channels,
                            TslElement element)
{
    const TslGrid grid = dataset->grid;
    size_t lengths[4] = {grid.width, tsl_grid_slice(grid).height};
    size_t n_axes = 2;
    GString *header = g_string_new(NULL);
    bool has_one_unit = *channel_at(channels, 0)->unit != '\0';

    if (tsl_grid_is_stack(grid))
        lengths[n_axes++] = tsl_grid_count_slices(grid);
    if (channels->len > 1)
        lengths[n_axes++] = channels->len;
    add_card(header, "SIMPLE", 0, "T");
    add_number(header, "BITPIX", 0,
               element == TSL_ELEMENT_UINT8 ? 8 : -8 * (double)tsl_element_size(element));
    add_number(header, "NAXIS", 0, (double)n_axes);
    for (size_t axis = 0; axis < n_axes; axis++)
        add_number(header, "NAXIS", axis + 1, (double)lengths[axis]);
    add_coordinates(header, dataset, channels, n_axes);
    for (size_t i = 0; i < channels->len; i++) {
        add_text(header, "PLANE", i + 1, channel_at(channels, i)->name);
        has_one_unit &= g_str_equal(channel_at(channels, i)->unit, channel_at(channels, 0)->unit);
    }
    if (has_one_unit)
        add_text(header, "BUNIT", 0, channel_at(channels, 0)->unit);
    g_string_append(header, "END");
    while (header->len % BLOCK_SIZE != 0)
        g_string_append_c(header, ' ');
    return header;
}

static bool write_run(void *data, void *values, size_t size)
{
    const Body *body = data;

    for (size_t i = 0; body->item_size == sizeof(uint32_t) && i < size / sizeof(uint32_t); i++)
        ((uint32_t *)values)[i] = GUINT32_TO_BE(((uint32_t *)values)[i]);
    for (size_t i = 0; body->item_size == sizeof(uint64_t) && i < size / sizeof(uint64_t); i++)
        ((uint64_t *)values)[i] = GUINT64_TO_BE(((uint64_t *)values)[i]);
    return tsl_output_write(body->output, values, size);
}

bool tsl_write_fits(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                    GError **error)
{
    static const uint8_t zeros[BLOCK_SIZE];
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);

    if (!output)
        return false;

    g_autoptr(GPtrArray) channels = tsl_output_channels(dataset);
    const TslElement element = tsl_output_element(channels);
    const size_t size = channels->len * tsl_grid_sites(dataset->grid) * tsl_element_size(element);
    g_autoptr(GString) header = make_header(dataset, channels, element);

    tsl_output_write(output, header->str, header->len);
    tsl_output_runs(channels, dataset->grid, true, write_run,
                    &(Body){output, tsl_element_size(element)});
    tsl_output_write(output, zeros, (BLOCK_SIZE - size % BLOCK_SIZE) % BLOCK_SIZE);
    return tsl_output_commit(output, error);
}
