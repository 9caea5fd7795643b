#include <csv.h>
#include <math.h>
#include <string.h>

#include "core/tsl-parallel.h"
#include "formats/tsl-number.h"
#include "formats/tsl-output.h"
#include "formats/tsl-write.h"

/* Threads spell so many cells at a time, and so many blocks of them between two writes. */
#define CELLS_PER_BLOCK ((size_t)4096)
#define N_BLOCKS ((size_t)64)

static void append_text(GString *line, const char *text)
{
    double number;
    /* A spreadsheet would take these for the start of a formula, quoted or not. */
    const bool is_risky =
        text[0] != '\0' && strchr("=+-@\t\r", text[0]) && !tsl_parse_double(text, &number);
    g_autofree char *safe = g_strconcat(is_risky ? "'" : "", text, NULL);
    const size_t start = line->len;

    if (!strpbrk(safe, ",;\"\t\r\n#%")) {
        g_string_append(line, safe);
        return;
    }
    g_string_set_size(line, start + csv_write(NULL, 0, safe, strlen(safe)));
    csv_write(line->str + start, line->len - start, safe, strlen(safe));
}

static double get_value(const TslColumn *column, size_t row)
{
    switch (column->element) {
    case TSL_ELEMENT_UINT8:
        return ((const uint8_t *)column->values)[row];
    case TSL_ELEMENT_FLOAT:
        return (double)((const float *)column->values)[row];
    default:
        return ((const double *)column->values)[row];
    }
}

/* The short form where it reads back the same: 0.004, not 0.00400000019. */
static void format_float(const TslColumn *column, size_t row, char *text)
{
    static const int lengths[] = {7, 9, 12, 15, 17};
    const double stored = get_value(column, row);

    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        const double spelt = tsl_format_digits(column->origin + stored, lengths[i], text);

        if ((float)(spelt - column->origin) == (float)stored)
            return;
    }
}

static void append_number(GString *line, const TslColumn *column, size_t row)
{
    const double value = column->origin + get_value(column, row);
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    if (!isfinite(value))
        return;
    if (column->element == TSL_ELEMENT_FLOAT)
        format_float(column, row, text);
    else
        tsl_format_double(value, text);
    g_string_append(line, text);
}

/* The line begins at `start`, and has a comma after each cell. */
static void end_line(GString *text, size_t start)
{
    /* A lone empty cell is quoted, because readers skip blank lines. */
    if (text->len == start + 1)
        g_string_insert(text, (gssize)start, "\"\"");
    text->str[text->len - 1] = '\n';
}

static GString *spell_rows(const TslColumn *columns, size_t n_columns, size_t first, size_t end)
{
    GString *text = g_string_new(NULL);

    for (size_t row = first; row < end; row++) {
        const size_t start = text->len;

        for (size_t i = 0; i < n_columns; i++) {
            if (columns[i].values)
                append_number(text, &columns[i], row);
            else
                append_text(text, columns[i].texts[row]);
            g_string_append_c(text, ',');
        }
        end_line(text, start);
    }
    return text;
}

static void write_rows(TslOutput *output, const TslColumn *columns, size_t n_columns, size_t n_rows)
{
    const size_t height = tsl_divide_up(CELLS_PER_BLOCK, n_columns);

    for (size_t top = 0; top < n_rows && tsl_output_is_good(output); top += N_BLOCKS * height) {
        const size_t count = MIN(N_BLOCKS, tsl_divide_up(n_rows - top, height));
        GString *blocks[N_BLOCKS];

#pragma omp parallel for schedule(dynamic) if (count > 1)
        for (size_t i = 0; i < count; i++)
            blocks[i] = spell_rows(columns, n_columns, top + i * height,
                                   MIN(top + (i + 1) * height, n_rows));
        for (size_t i = 0; i < count; i++) {
            tsl_output_write(output, blocks[i]->str, blocks[i]->len);
            g_string_free(blocks[i], TRUE);
        }
    }
}

bool tsl_write_csv(const char *path, const TslColumn *columns, size_t n_columns, size_t n_rows,
                   GCancellable *cancellable, GError **error)
{
    g_return_val_if_fail(n_columns > 0, false);

    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);
    g_autoptr(GString) line = g_string_new(NULL);

    if (!output)
        return false;
    for (size_t i = 0; i < n_columns; i++) {
        append_text(line, columns[i].name);
        g_string_append_c(line, ',');
    }
    end_line(line, 0);
    tsl_output_write(output, line->str, line->len);
    write_rows(output, columns, n_columns, n_rows);
    return tsl_output_commit(output, error);
}

/* A header of bare numbers would be read back as data. */
static char *make_heading(const TslChannel *channel)
{
    double number;

    if (*channel->unit)
        return g_strdup_printf("%s [%s]", channel->name, channel->unit);
    return g_strconcat(tsl_parse_double(channel->name, &number) ? "channel " : "", channel->name,
                       NULL);
}

static const char **list_texts(const TslChannel *channel)
{
    const char **texts = g_new(const char *, channel->length);
    const char *text = g_bytes_get_data(channel->texts, NULL);

    for (size_t site = 0; site < channel->length; site++, text += strlen(text) + 1)
        texts[site] = text;
    return texts;
}

/* Seconds from the first sample; NULL where the rate is unknown or a channel gives it. */
static double *make_times(const TslDataset *dataset)
{
    for (size_t i = 0; i < dataset->channels->len; i++)
        if (tsl_dataset_channel(dataset, i)->is_time)
            return NULL;

    double *times = dataset->rate > 0 ? g_new(double, dataset->grid.width) : NULL;
    for (size_t i = 0; times && i < dataset->grid.width; i++)
        times[i] = (double)i / dataset->rate;
    return times;
}

bool tsl_write_csv_dataset(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                           GError **error)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autofree TslColumn *columns = g_new(TslColumn, 1 + dataset->channels->len);
    g_autofree double *times = make_times(dataset);
    size_t n_columns = 0;

    if (times)
        columns[n_columns++] = (TslColumn){"time [s]", TSL_ELEMENT_DOUBLE, .values = times};
    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);

        if (channel->own_rate > 0)
            continue;
        char *heading = make_heading(channel);
        const char **texts = channel->texts ? list_texts(channel) : NULL;
        columns[n_columns++] = (TslColumn){heading, TSL_ELEMENT_FLOAT,
                                           texts ? NULL : channel->values, channel->origin, texts};
        g_ptr_array_add(owned, heading);
        g_ptr_array_add(owned, texts);
    }
    return tsl_write_csv(path, columns, n_columns, tsl_grid_sites(dataset->grid), cancellable,
                         error);
}
