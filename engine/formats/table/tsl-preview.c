#include "formats/table/tsl-preview.h"

#define N_LINES_ABOVE 3
#define N_LINES 8
#define MAX_COLUMNS 64
#define MAX_CHARACTERS 40

static void line_clear(gpointer line)
{
    g_strfreev(((TslPreviewLine *)line)->cells);
}

static bool is_sample(const TslBody *body, const TslRow *row)
{
    for (size_t i = 0; body && i < MIN(body->n_rows, N_LINES); i++)
        if (body->rows[i] == row)
            return true;
    return false;
}

void tsl_note_preview(const TslInput *input, const TslSheet *sheet, const TslBody *body)
{
    const size_t centre = body ? (size_t)(body->rows[0] - sheet->rows)
                               : MIN(input->options->skip_rows, sheet->n_rows);
    const size_t first = centre - MIN(centre, N_LINES_ABOVE);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(TslPreviewLine));

    g_array_set_clear_func(lines, line_clear);
    for (size_t index = first; index < MIN(first + N_LINES, sheet->n_rows); index++) {
        const TslRow *row = tsl_sheet_row(sheet, index);
        const size_t n_cells = MIN(row->n_cells, MAX_COLUMNS);
        const TslPreviewLine line = {row->line, is_sample(body, row), g_new0(char *, n_cells + 1)};

        for (size_t column = 0; column < n_cells; column++) {
            const char *text = tsl_sheet_cell(sheet, row, column)->text;

            line.cells[column] =
                g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_CHARACTERS));
        }
        g_array_append_val(lines, line);
    }
    g_clear_pointer(&input->provenance->preview, g_array_unref);
    input->provenance->preview = lines;
}
