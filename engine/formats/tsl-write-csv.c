#include <csv.h>
#include <math.h>
#include <string.h>

#include "formats/tsl-output.h"
#include "formats/tsl-write.h"

static void append_text(GString *line, const char *text)
{
    /* A spreadsheet would take these for the start of a formula, quoted or not. */
    const bool is_risky = text[0] != '\0' && strchr("=+-@\t\r", text[0]);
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

static void append_number(GString *line, const TslColumn *column, size_t row)
{
    const double value = column->origin + get_value(column, row);
    const bool is_float = column->element == TSL_ELEMENT_FLOAT && column->origin == 0;
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    if (!isfinite(value))
        return;
    /* The short form where it reads back the same: 0.004, not 0.00400000019. */
    g_ascii_formatd(text, sizeof text, is_float ? "%.7g" : "%.15g", value);
    if (is_float && (float)g_ascii_strtod(text, NULL) != (float)value)
        g_ascii_formatd(text, sizeof text, "%.9g", value);
    g_string_append(line, text);
}

static bool flush_line(TslOutput *output, GString *line)
{
    /* A lone empty cell is quoted, because readers skip blank lines. */
    if (line->len == 1)
        g_string_prepend(line, "\"\"");
    line->str[line->len - 1] = '\n';
    const bool good = tsl_output_write(output, line->str, line->len);
    g_string_truncate(line, 0);
    return good;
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
    for (size_t row = 0; flush_line(output, line) && row < n_rows; row++) {
        for (size_t i = 0; i < n_columns; i++) {
            if (columns[i].values)
                append_number(line, &columns[i], row);
            else
                append_text(line, columns[i].texts[row]);
            g_string_append_c(line, ',');
        }
    }
    return tsl_output_commit(output, error);
}
