#include "formats/table/tsl-sheet.h"

#include <csv.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "core/tsl-parallel.h"
#include "formats/tsl-reader.h"

#define PARSER_OPTIONS (CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL | CSV_APPEND_NULL)

/* No spreadsheet's word for an error is longer. */
#define MAX_ERROR_LENGTH 32

#define CELLS_PER_TASK ((size_t)32768)

/* What a text can come to at most. GLib's growing arrays abort when memory runs out, so all room
 * is asked for beforehand. */
typedef struct {
    size_t n_cells, n_rows, line_length;
} Bounds;

typedef struct {
    TslSheet *sheet;
    char *free_text; /* where the next cell's text goes */
    struct csv_parser parser;
    TslRow row;
    bool row_is_open; /* a quoted cell runs on into the next line */
    size_t n_skipped;
} Splitter;

typedef struct {
    TslSheet *sheet;
    char decimal_mark;
} Parsing;

/* libcsv trims ASCII blanks outside quotes; spreadsheets also leave others, and inside them. */
static const char *store_trimmed(Splitter *splitter, const char *start, size_t length)
{
    const char *end = start + length;

    while (start < end && !g_ascii_isgraph(*start) && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && !g_ascii_isgraph(end[-1]) &&
           g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);

    const size_t size = (size_t)(end - start);
    char *text = memcpy(splitter->free_text, start, size);
    text[size] = '\0';
    splitter->free_text += size + 1;
    return text;
}

static void on_cell(void *text, size_t length, void *data)
{
    Splitter *splitter = data;
    TslSheet *sheet = splitter->sheet;

    if (!text && sheet->separator == ' ')
        return;
    sheet->cells[sheet->n_cells++] =
        (TslCell){text ? store_trimmed(splitter, text, length) : "", (double)NAN, TSL_CELL_TEXT};
    splitter->row.n_cells++;
}

static void on_row_end(G_GNUC_UNUSED int terminator, void *data)
{
    Splitter *splitter = data;

    splitter->sheet->rows[splitter->sheet->n_rows++] = splitter->row;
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

    g_autofree char *word = g_strndup(line, MIN(strcspn(line, ",;|\t \n"), MAX_ERROR_LENGTH));
    return tsl_cell_parse(word, '.').kind != TSL_CELL_MISSING;
}

/* Lines go to libcsv one at a time, so that a stray quote in a title spoils only that title.
 * Returns false where one may have swallowed other lines. */
static bool split_line(Splitter *splitter, char *line, size_t number)
{
    char *text_start = splitter->free_text;
    size_t skipped = 0;

    if (splitter->sheet->separator == ' ')
        g_strdelimit(line, "\t", ' ');
    if (!splitter->row_is_open) {
        splitter->row = (TslRow){.first_cell = splitter->sheet->n_cells,
                                 .line = number,
                                 .is_comment = is_comment(line) || number <= splitter->n_skipped};
        splitter->row_is_open = true;
        skipped = strspn(line, splitter->row.is_comment ? "#%" : "");
    }
    const size_t length = strlen(line) - skipped;
    if (csv_parse(&splitter->parser, line + skipped, length, on_cell, on_row_end, splitter) ==
            length &&
        !(splitter->row_is_open && number <= splitter->n_skipped))
        return true;
    if (splitter->row.line != number)
        return false;
    splitter->row.is_malformed = true;
    /* A comment may be anything, such as JSON, and may state the rate. */
    if (splitter->row.is_comment) {
        splitter->sheet->n_cells = splitter->row.first_cell;
        splitter->row.n_cells = 0;
        splitter->free_text = text_start;
        on_cell(line + skipped, length, splitter);
    }
    on_row_end('\n', splitter);
    csv_free(&splitter->parser);
    start_parser(splitter);
    return true;
}

/* The start of the next line. Python's csv module on Windows often writes CR CR LF. */
static const char *pass_line_end(const char *stop, const char *end)
{
    for (const char *next = stop; next < MIN(end, stop + 3) && strchr("\r\n", *next); next++)
        if (*next == '\n')
            return next + 1;
    return MIN(stop + 1, end);
}

const char *tsl_skip_lines(const char *text, size_t count)
{
    const char *end = count > 0 ? text + strlen(text) : text;

    for (; count > 0 && text < end; count--)
        text = pass_line_end(text + strcspn(text, "\r\n"), end);
    return text;
}

static const char *find_line_end(const char *text, const char *end)
{
    const char *stop = text + strcspn(text, "\r\n");

    return MIN(stop, end);
}

/* Copies one line, ended by LF, and returns the next. */
static const char *take_line(const char *text, const char *end, char *line)
{
    const char *stop = find_line_end(text, end);

    memcpy(line, text, (size_t)(stop - text));
    memcpy(line + (stop - text), "\n", sizeof "\n");
    return pass_line_end(stop, end);
}

static size_t count_separators(const char *line, size_t length, char separator)
{
    size_t count = 0;

    for (size_t i = 0; separator != ' ' && i < length; i++)
        count += line[i] == separator;
    /* A run of blanks counts once. */
    for (size_t i = 1; separator == ' ' && i < length; i++)
        count += (line[i] == ' ' || line[i] == '\t') && line[i - 1] != ' ' && line[i - 1] != '\t';
    return count;
}

static Bounds measure(const TslSheet *sheet, const char *text, const char *end)
{
    Bounds bounds = {0};

    for (; text < end && tsl_sheet_goes_on(sheet, bounds.n_rows); bounds.n_rows++) {
        const char *stop = find_line_end(text, end);
        const size_t length = (size_t)(stop - text);

        bounds.n_cells += 1 + count_separators(text, length, sheet->separator);
        bounds.line_length = MAX(bounds.line_length, length);
        text = pass_line_end(stop, end);
    }
    return bounds;
}

static void *take_room(const TslSheet *sheet, size_t count, size_t item_size, GError **error)
{
    return g_cancellable_set_error_if_cancelled(sheet->cancellable, error)
               ? NULL
               : tsl_buffer_try_new(count, item_size, error);
}

TslSheet *tsl_sheet_new(const char *text, size_t length, char separator, size_t n_skipped,
                        GCancellable *cancellable, GError **error)
{
    const char *end = text + length;
    g_autoptr(TslSheet) sheet = g_new(TslSheet, 1);

    *sheet = (TslSheet){separator, .cancellable = cancellable};

    const Bounds bounds = measure(sheet, text, end);
    g_autofree char *line = take_room(sheet, bounds.line_length + sizeof "\n", 1, error);

    sheet->texts = line ? take_room(sheet, length + 1, 1, error) : NULL;
    sheet->rows = sheet->texts ? take_room(sheet, bounds.n_rows, sizeof(TslRow), error) : NULL;
    sheet->cells = sheet->rows ? take_room(sheet, bounds.n_cells, sizeof(TslCell), error) : NULL;
    if (!sheet->cells)
        return NULL;

    Splitter splitter = {.sheet = sheet, .free_text = sheet->texts, .n_skipped = n_skipped};
    bool good = true;
    start_parser(&splitter);
    for (size_t number = 1; good && text < end; number++) {
        text = take_line(text, end, line);
        good = split_line(&splitter, line, number) && tsl_sheet_goes_on(sheet, number);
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
    g_free(sheet->texts);
    g_free(sheet->cells);
    g_free(sheet->rows);
    g_free(sheet);
}

static void parse_task(const void *data, size_t task, G_GNUC_UNUSED void *scratch,
                       G_GNUC_UNUSED double *totals)
{
    const Parsing *parsing = data;
    TslSheet *sheet = parsing->sheet;

    for (size_t i = task * CELLS_PER_TASK; i < MIN((task + 1) * CELLS_PER_TASK, sheet->n_cells);
         i++)
        sheet->cells[i] = tsl_cell_parse(sheet->cells[i].text, parsing->decimal_mark);
}

bool tsl_sheet_parse_cells(TslSheet *sheet, char decimal_mark, GError **error)
{
    tsl_parallel_run(&(TslTasks){parse_task, &(Parsing){sheet, decimal_mark},
                                 tsl_divide_up(sheet->n_cells, CELLS_PER_TASK),
                                 .cancellable = sheet->cancellable},
                     NULL);
    return !g_cancellable_set_error_if_cancelled(sheet->cancellable, error);
}

const TslCell *tsl_sheet_cell(const TslSheet *sheet, const TslRow *row, size_t column)
{
    static const TslCell empty = {"", (double)NAN, TSL_CELL_EMPTY};

    return column < row->n_cells ? &sheet->cells[row->first_cell + column] : &empty;
}

size_t tsl_sheet_count_used(const TslSheet *sheet, const TslRow *row, size_t width)
{
    size_t n_used = row->n_cells;

    while (n_used > width && tsl_sheet_cell(sheet, row, n_used - 1)->kind == TSL_CELL_EMPTY)
        n_used--;
    return n_used;
}
