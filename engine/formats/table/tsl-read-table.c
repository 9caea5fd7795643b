/* Delimited text. The steps are in table/: text to cells, cells to a body and its heading, and
 * here the body to channels. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "formats/table/tsl-axis.h"
#include "formats/table/tsl-dialect.h"
#include "formats/table/tsl-doubts.h"
#include "formats/table/tsl-heading.h"
#include "formats/table/tsl-local-time.h"
#include "formats/table/tsl-preview.h"
#include "formats/table/tsl-raster.h"
#include "formats/table/tsl-text.h"
#include "formats/tsl-array.h"
#include "formats/tsl-number.h"

/* Up to this many named columns are channels even where there are fewer rows. */
#define MAX_CHANNELS_OF_SHORT_TABLE 32

#define CLOCK_TOLERANCE 0.02

typedef struct {
    const TslInput *input;
    const TslBody *body;
    TslHeading heading;
    size_t n_labels; /* leading columns of text, which name the rows */
    bool channels_in_rows;
} Table;

/* A column of "12 mV" is data that would otherwise be passed over as text. */
static bool check_no_quantities(const TslBody *body, GError **error)
{
    const TslRow *row = body->rows[body->n_rows / 2];

    for (size_t column = 0; column < body->width; column++) {
        const TslCell *cell = tsl_sheet_cell(body->sheet, row, column);

        if (cell->kind == TSL_CELL_TEXT && tsl_text_is_quantity(cell->text))
            return tsl_body_refuse_cell(body, row, column, error);
    }
    return true;
}

/* In a picture, or along a row that is a channel, a column of text would leave a hole. */
static bool check_all_values(const Table *table, GError **error)
{
    const TslBody *body = table->body;

    for (size_t row = 0; row < body->n_rows; row++)
        for (size_t column = table->n_labels; column < body->width; column++)
            if (tsl_body_cell(body, row, column)->kind == TSL_CELL_TEXT)
                return tsl_body_refuse_cell(body, body->rows[row], column, error);
    return true;
}

static bool choose_orientation(Table *table, GError **error)
{
    const TslReadOptions *options = table->input->options;
    const size_t n_columns = table->body->width - table->n_labels;

    if (options->has_channel_axis && options->channel_axis > 1)
        return tsl_refuse(error, _("Its axes are 0 to %zu, so --channel-axis cannot be %zu."),
                          (size_t)1, options->channel_axis);
    if (options->has_channel_axis)
        table->channels_in_rows = options->channel_axis == 0;
    else
        table->channels_in_rows =
            n_columns > table->body->n_rows &&
            (!table->heading.names || n_columns > MAX_CHANNELS_OF_SHORT_TABLE);
    table->input->provenance->has_channel_axis = true;
    table->input->provenance->channel_axis = table->channels_in_rows ? 0 : 1;
    return !table->channels_in_rows || check_all_values(table, error);
}

static const TslCell *get_cell(const Table *table, size_t channel, size_t site)
{
    return table->channels_in_rows ? tsl_body_cell(table->body, channel, table->n_labels + site)
                                   : tsl_body_cell(table->body, site, channel);
}

/* The text of a channel's name cell (0) or unit cell (1), or "". */
static const char *get_label(const Table *table, size_t channel, size_t which)
{
    const TslRow *row = which == 0 ? table->heading.names : table->heading.units;

    if (table->channels_in_rows)
        return which < table->n_labels ? tsl_body_cell(table->body, channel, which)->text : "";
    return tsl_heading_text(table->body, row, channel);
}

static void name_channel(const Table *table, size_t index, TslChannel *channel)
{
    g_free(channel->name);
    g_free(channel->unit);
    tsl_heading_split(get_label(table, index, 0), get_label(table, index, 1), &channel->name,
                      &channel->unit);
}

/* Data are numbered among themselves, as --channels counts them. */
static void name_the_unnamed(TslDataset *dataset)
{
    size_t n_data = 0;

    for (size_t i = 0; i < dataset->channels->len; i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, i);

        n_data += channel->role == TSL_ROLE_DATA;
        if (*channel->name != '\0')
            continue;
        if (channel->role == TSL_ROLE_DATA)
            tsl_channel_rename(channel, g_strdup_printf("%zu", n_data));
        else if (channel->is_time) /* in English, so that an export gives the rate again */
            tsl_channel_rename(channel, g_strdup("time"));
        else if (i > 0) /* there may be several */
            tsl_channel_rename(channel, g_strdup_printf("column %zu", i + 1));
        else
            tsl_name_by_word(channel, channel->role == TSL_ROLE_AXIS ? N_("axis") : N_("text"));
    }
}

static void add_remarks(const Table *table, TslDataset *dataset)
{
    const double rate =
        table->input->options->rate > 0 ? table->input->options->rate : dataset->rate;
    const GArray *remarks = table->body->remarks;

    for (size_t i = 0; rate > 0 && !table->channels_in_rows && i < remarks->len; i++)
        tsl_add_event(dataset, (double)g_array_index(remarks, TslRemark, i).site / rate, 0,
                      g_array_index(remarks, TslRemark, i).text);
}

/* Floats would round an axis and lose text, and exports should give both back as they were. */
static bool keep_texts(const Table *table, size_t index, TslChannel *channel, GError **error)
{
    size_t size = 0;

    for (size_t site = 0; site < channel->length; site++)
        size += MAX(strlen(get_cell(table, index, site)->text) + 1, G_ASCII_DTOSTR_BUF_SIZE);

    char *texts = tsl_buffer_try_new(size, 1, error);
    if (!texts)
        return false;
    size = 0;
    for (size_t site = 0; site < channel->length && tsl_sheet_goes_on(table->body->sheet, site);
         site++) {
        const TslCell *cell = get_cell(table, index, site);

        if (cell->kind == TSL_CELL_NUMBER && channel->role == TSL_ROLE_AXIS)
            tsl_format_double(cell->value, texts + size);
        else
            g_stpcpy(texts + size, cell->text);
        size += strlen(texts + size) + 1;
    }
    channel->texts = g_bytes_new_take(g_realloc(texts, size), size);
    return !g_cancellable_set_error_if_cancelled(table->input->cancellable, error);
}

static bool is_axis(const Table *table, const TslSeries *series, size_t column)
{
    const TslColumnRole role = tsl_column_role(table->input->options->roles, column);

    return role == TSL_COLUMN_AUTO ? tsl_series_is_axis(series) : role == TSL_COLUMN_AXIS;
}

/* Appends one channel. `values` is room for its sites. */
static bool append_series(const Table *table, size_t index, bool leads, double *values,
                          TslDataset *dataset, GError **error)
{
    const size_t length = dataset->grid.width;
    const bool has_words = !table->channels_in_rows && table->body->kinds[index] == TSL_CELL_TEXT;
    const bool has_first_rules = tsl_reads_as_first_release(table->input);
    const bool is_local_time =
        has_words && !has_first_rules && tsl_parse_local_times(table->body, index, values);
    const bool is_text = has_words && !is_local_time;
    const TslSamples samples = tsl_samples_interleaved(values, TSL_SAMPLE_DOUBLE, dataset->grid, 1);
    size_t n_values = 0;
    size_t n_times = 0;

    for (size_t site = 0; site < length; site++) {
        const TslCell *cell = get_cell(table, index, site);

        if (!is_local_time)
            values[site] = is_text ? (double)NAN : cell->value;
        n_values += isnan(values[site]) ? 0 : 1;
        n_times += is_local_time || cell->kind == TSL_CELL_TIME;
    }
    if (2 * n_times > n_values && !is_text && !has_first_rules)
        tsl_pass_midnights(values, length);
    const bool is_named = *get_label(table, index, 0) != '\0';
    if (n_values == 0 && !is_text && !is_named)
        return true;
    if (!tsl_samples_append(&samples, dataset, table->input->cancellable, error))
        return false;

    TslChannel *channel = g_ptr_array_index(dataset->channels, dataset->channels->len - 1);
    name_channel(table, index, channel);
    channel->column = index + 1;

    const TslSeries series = {.name = channel->name,
                              .unit = channel->unit,
                              .is_named = is_named,
                              .is_clock = 2 * n_times > n_values,
                              .leads = leads,
                              .has_first_rules = has_first_rules,
                              .values = values,
                              .length = length};
    if (n_values < MIN(length, 2)) {
        channel->role = TSL_ROLE_OTHER;
    } else if (is_axis(table, &series, channel->column)) {
        channel->role = TSL_ROLE_AXIS;
        if (dataset->rate == 0) {
            dataset->rate = tsl_series_rate(&series);
            channel->is_time = dataset->rate > 0;
        }
    }
    return channel->role == TSL_ROLE_DATA || keep_texts(table, index, channel, error);
}

static TslDataset *make_signals(const Table *table, GError **error)
{
    const TslBody *body = table->body;
    const size_t n_channels = table->channels_in_rows ? body->n_rows : body->width;
    const TslGrid grid = {TSL_KIND_SIGNAL, 1,
                          table->channels_in_rows ? body->width - table->n_labels : body->n_rows};

    if (!tsl_grid_check(grid, n_channels, error))
        return NULL;

    g_autoptr(TslDataset) dataset = tsl_dataset_new(table->input->name, grid);
    g_autofree double *values = tsl_buffer_try_new(grid.width, sizeof *values, error);
    if (!values)
        return NULL;

    bool leads = true;
    for (size_t index = 0; index < n_channels; index++) {
        GPtrArray *channels = dataset->channels;

        if (!append_series(table, index, leads && index + 1 < n_channels, values, dataset, error))
            return NULL;
        if (channels->len > 0)
            leads &= ((TslChannel *)channels->pdata[channels->len - 1])->role != TSL_ROLE_DATA;
    }
    /* A computer's clock beside a recorder's own rate is the rougher of the two. */
    if (dataset->rate == 0 || (!tsl_reads_as_first_release(table->input) &&
                               fabs(table->heading.rate / dataset->rate - 1) < CLOCK_TOLERANCE))
        dataset->rate = table->heading.rate;
    name_the_unnamed(dataset);
    add_remarks(table, dataset);
    if (!tsl_switch_columns(dataset, table->heading.n_channels, n_channels, table->input, error))
        return NULL;

    const TslShape image = table->input->options->shape;
    if (image.height > 0) {
        if (!tsl_shape_check(image, grid.width, error))
            return NULL;
        dataset->grid = (TslGrid){TSL_KIND_IMAGE, image.height, image.width};
        dataset->rate = 0;
    }
    return tsl_grid_check(grid, dataset->channels->len, error) ? g_steal_pointer(&dataset) : NULL;
}

static TslDataset *make_picture(const Table *table, GError **error)
{
    const TslBody *body = table->body;
    const TslGrid grid = {TSL_KIND_IMAGE, body->n_rows, body->width - table->n_labels};

    if (!check_all_values(table, error))
        return NULL;

    g_autofree double *values = tsl_buffer_try_new(tsl_grid_sites(grid), sizeof *values, error);
    if (!values)
        return NULL;
    for (size_t row = 0; row < grid.height; row++)
        for (size_t column = 0; column < grid.width; column++)
            values[row * grid.width + column] =
                tsl_body_cell(body, row, table->n_labels + column)->value;
    const TslSamples samples = tsl_samples_interleaved(values, TSL_SAMPLE_DOUBLE, grid, 1);
    return tsl_samples_to_dataset(&samples, table->input->name, grid, table->input->cancellable,
                                  error);
}

static TslSheet *read_sheet(const TslInput *input, GError **error)
{
    size_t length = 0;
    g_autofree char *text = tsl_text_decode(input, &length, error);

    return text ? tsl_dialect_read(text, length, input, error) : NULL;
}

TslDataset *tsl_read_table(const TslInput *input, GError **error)
{
    g_autoptr(TslSheet) sheet = read_sheet(input, error);
    g_autoptr(TslBody) body = sheet ? tsl_body_find(sheet, input, error) : NULL;
    const TslReadOptions *options = input->options;
    Table table = {.input = input, .body = body};
    g_auto(TslRaster) raster = {0};

    if (sheet)
        tsl_note_preview(input, sheet, body);
    if (!body || !check_no_quantities(body, error) ||
        !tsl_heading_find(body, input, &table.heading, error))
        return NULL;
    if (options->as == TSL_READ_AS_AUTO && options->shape.height == 0 &&
        !options->has_channel_axis && !options->roles && options->rate == 0 &&
        !tsl_reads_as_first_release(input) && tsl_raster_find(body, &table.heading, &raster))
        return tsl_raster_read(&raster, body, &table.heading, input, error);
    while (table.n_labels < body->width && body->kinds[table.n_labels] == TSL_CELL_TEXT)
        table.n_labels++;

    input->provenance->n_axes = 2;
    if (input->options->as == TSL_READ_AS_IMAGE && input->options->shape.height == 0)
        return make_picture(&table, error);
    return choose_orientation(&table, error) ? make_signals(&table, error) : NULL;
}
