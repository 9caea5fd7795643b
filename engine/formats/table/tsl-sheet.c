#include "formats/table/tsl-sheet.h"

#include <csv.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "formats/tsl-reader.h"

#define PARSER_OPTIONS (CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL | CSV_APPEND_NULL)

typedef struct {
    TslSheet *sheet;
    struct csv_parser parser;
    TslRow row;
    bool row_is_open; /* a quoted cell runs on into the next line */
} Splitter;

/* libcsv trims ASCII blanks outside quotes; spreadsheets also leave others, and inside them. */
static const char *store_trimmed(GStringChunk *texts, const char *start, size_t length)
{
    const char *end = start + length;

    while (start < end && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return g_string_chunk_insert_len(texts, start, end - start);
}

static void on_cell(void *text, size_t length, void *data)
{
    Splitter *splitter = data;
    TslSheet *sheet = splitter->sheet;

    if (!text && sheet->separator == ' ')
        return;
    const TslCell cell = {text ? store_trimmed(sheet->texts, text, length) : "", (double)NAN,
                          TSL_CELL_TEXT};
    g_array_append_val(sheet->cells, cell);
    splitter->row.n_cells++;
}

static void on_row_end(G_GNUC_UNUSED int terminator, void *data)
{
    Splitter *splitter = data;

    g_array_append_val(splitter->sheet->rows, splitter->row);
    splitter->row_is_open = false;
}

static void start_parser(Splitter *splitter)
{
    csv_init(&splitter->parser, PARSER_OPTIONS);
    csv_set_delim(&splitter->parser, (unsigned char)splitter->sheet->separator);
}

/* A spreadsheet's errors, such as #N/A and #DIV/0!, are values. */
static bool is_comment(const char *line)
{
    if (*line != '#')
        return *line == '%';

    g_autofree char *word = g_strndup(line, strcspn(line, ",;|\t \n"));
    return tsl_cell_parse(word, '.').kind != TSL_CELL_MISSING;
}

/* Lines go to libcsv one at a time, so that a stray quote in a title spoils only that title.
 * Returns false where one may have swallowed other lines. */
static bool split_line(Splitter *splitter, GString *line, size_t number)
{
    size_t skipped = 0;

    if (splitter->sheet->separator == ' ')
        g_strdelimit(line->str, "\t", ' ');
    if (!splitter->row_is_open) {
        splitter->row = (TslRow){.first_cell = splitter->sheet->cells->len,
                                 .line = number,
                                 .is_comment = is_comment(line->str)};
        splitter->row_is_open = true;
        skipped = strspn(line->str, splitter->row.is_comment ? "#%" : "");
    }
    const size_t length = line->len - skipped;
    if (csv_parse(&splitter->parser, line->str + skipped, length, on_cell, on_row_end, splitter) ==
        length)
        return true;
    if (splitter->row.line != number)
        return false;
    splitter->row.is_malformed = true;
    on_row_end('\n', splitter);
    csv_free(&splitter->parser);
    start_parser(splitter);
    return true;
}

/* Copies one line, ended by LF, and returns the next. Python's csv module on Windows often
 * writes CR CR LF. */
static const char *take_line(const char *text, const char *end, GString *line)
{
    const char *stop = text;

    while (stop < end && *stop != '\n' && *stop != '\r')
        stop++;
    g_string_truncate(line, 0);
    g_string_append_len(line, text, stop - text);
    g_string_append_c(line, '\n');

    for (const char *next = stop; next < MIN(end, stop + 3) && strchr("\r\n", *next); next++)
        if (*next == '\n')
            return next + 1;
    return MIN(stop + 1, end);
}

TslSheet *tsl_sheet_new(const char *text, size_t length, char separator, GCancellable *cancellable,
                        GError **error)
{
    g_autoptr(TslSheet) sheet = g_new(TslSheet, 1);
    g_autoptr(GString) line = g_string_new(NULL);
    const char *end = text + length;
    Splitter splitter = {.sheet = sheet};
    bool good = true;

    *sheet = (TslSheet){.separator = separator,
                        .texts = g_string_chunk_new(1 << 16),
                        .cells = g_array_new(FALSE, FALSE, sizeof(TslCell)),
                        .rows = g_array_new(FALSE, FALSE, sizeof(TslRow))};
    start_parser(&splitter);
    for (size_t number = 1; good && text < end; number++) {
        text = take_line(text, end, line);
        good = split_line(&splitter, line, number) && !g_cancellable_is_cancelled(cancellable);
    }
    csv_free(&splitter.parser);

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    if (splitter.row_is_open) {
        tsl_refuse(error, _("Line %zu opens a quote and does not close it."), splitter.row.line);
        return NULL;
    }
    return g_steal_pointer(&sheet);
}

void tsl_sheet_free(TslSheet *sheet)
{
    g_string_chunk_free(sheet->texts);
    g_array_unref(sheet->cells);
    g_array_unref(sheet->rows);
    g_free(sheet);
}

bool tsl_sheet_parse_cells(TslSheet *sheet, char decimal_mark, GCancellable *cancellable,
                           GError **error)
{
    for (size_t i = 0; i < sheet->cells->len; i++) {
        TslCell *cell = &g_array_index(sheet->cells, TslCell, i);

        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return false;
        *cell = tsl_cell_parse(cell->text, decimal_mark);
    }
    return true;
}

const TslCell *tsl_sheet_cell(const TslSheet *sheet, const TslRow *row, size_t column)
{
    static const TslCell empty = {"", (double)NAN, TSL_CELL_EMPTY};

    return column < row->n_cells ? &g_array_index(sheet->cells, TslCell, row->first_cell + column)
                                 : &empty;
}
