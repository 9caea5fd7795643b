#include "formats/table/tsl-body.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "core/tsl-buffer.h"

#include "formats/table/tsl-stray-rows.h"

#define MAX_QUOTED_CHARACTERS 40
#define SURE_RUN_LENGTH 3
#define LEAST_LONG_RUN 8

/* How many cells of each kind. */
typedef struct {
    size_t of[TSL_CELL_TEXT + 1];
} Tally;

static size_t count_values(const Tally *tally)
{
    return tally->of[TSL_CELL_NUMBER] + tally->of[TSL_CELL_TIME];
}

/* With a `body`, only the cells in its columns of values count. */
static Tally tally_row(const TslSheet *sheet, const TslRow *row, const TslBody *body)
{
    const size_t length = row->is_comment ? 0 : MIN(row->n_cells, body ? body->width : SIZE_MAX);
    Tally tally = {0};

    for (size_t column = 0; column < length; column++)
        if (!body || tsl_body_has_values(body, column))
            tally.of[tsl_sheet_cell(sheet, row, column)->kind]++;
    return tally;
}

/* The length of the rows that hold most of the values, or 0. */
static bool find_width(TslBody *body, GError **error)
{
    const TslSheet *sheet = body->sheet;
    size_t longest = 0;

    for (size_t index = 0; index < sheet->n_rows; index++)
        longest = MAX(longest, tsl_sheet_row(sheet, index)->n_cells);

    g_autofree size_t *totals = tsl_buffer_try_new(longest + 1, sizeof *totals, error);
    for (size_t index = 0; totals && index < sheet->n_rows && tsl_sheet_goes_on(sheet, index);
         index++) {
        const TslRow *row = tsl_sheet_row(sheet, index);
        const Tally tally = tally_row(sheet, row, NULL);

        totals[row->n_cells] += count_values(&tally);
        if (totals[row->n_cells] > totals[body->width])
            body->width = row->n_cells;
    }
    return totals && !g_cancellable_set_error_if_cancelled(sheet->cancellable, error);
}

static bool find_kinds(TslBody *body, GError **error)
{
    const TslSheet *sheet = body->sheet;
    g_autofree Tally *tallies = tsl_buffer_try_new(body->width, sizeof *tallies, error);

    body->kinds = tallies ? tsl_buffer_try_new(body->width, sizeof *body->kinds, error) : NULL;
    if (!body->kinds)
        return false;
    for (size_t index = 0; index < sheet->n_rows && tsl_sheet_goes_on(sheet, index); index++) {
        const TslRow *row = tsl_sheet_row(sheet, index);
        const Tally whole = tally_row(sheet, row, NULL);

        if (row->n_cells == body->width && count_values(&whole) > 0)
            for (size_t column = 0; column < body->width; column++)
                tallies[column].of[tsl_sheet_cell(sheet, row, column)->kind]++;
    }
    for (size_t column = 0; column < body->width; column++) {
        const size_t *n = tallies[column].of;
        const size_t n_values = count_values(&tallies[column]);

        if (n[TSL_CELL_TEXT] > n_values)
            body->kinds[column] = TSL_CELL_TEXT;
        else if (n[TSL_CELL_TIME] > n[TSL_CELL_NUMBER])
            body->kinds[column] = TSL_CELL_TIME;
        else
            body->kinds[column] = n_values + n[TSL_CELL_MISSING] ? TSL_CELL_NUMBER : TSL_CELL_EMPTY;
    }
    /* Some programs end every row with a separator. */
    while (body->width > 1 && body->kinds[body->width - 1] == TSL_CELL_EMPTY)
        body->width--;
    return !g_cancellable_set_error_if_cancelled(sheet->cancellable, error);
}

static bool is_summary_label(const char *text)
{
    return g_regex_match_simple("^((grand |sub)?totals?|sum|mean|average|avg|median|min|max|count|"
                                "std|sd|stdev):?$",
                                text, G_REGEX_CASELESS, 0);
}

/* A row whose separator differs from the others' is one cell, such as "7 8". */
static bool is_unsplit_numbers(const TslBody *body, const TslRow *row)
{
    const TslCell *cell = tsl_sheet_cell(body->sheet, row, 0);

    return !row->is_comment && row->n_cells == 1 && cell->kind == TSL_CELL_TEXT &&
           g_regex_match_simple("^[-+\\d.e]*\\d[\\s,;][-+\\d.e\\s,;]*\\d$", cell->text,
                                G_REGEX_CASELESS, 0);
}

/* Errs towards yes: a damaged first or last row must be reported, not dropped as a title. */
static bool looks_like_data(const TslBody *body, const TslRow *row)
{
    const Tally tally = tally_row(body->sheet, row, body);
    const size_t n_values = count_values(&tally);
    size_t key = 0;

    while (key + 1 < body->width && !tsl_body_has_values(body, key))
        key++;
    const TslCell *cell = tsl_sheet_cell(body->sheet, row, key);

    if (is_unsplit_numbers(body, row))
        return true;
    if (n_values + tally.of[TSL_CELL_MISSING] == 0 ||
        (key > 0 && row->n_cells < body->width / 2 + 1) ||
        is_summary_label(tsl_sheet_cell(body->sheet, row, 0)->text))
        return false;
    if (cell->kind == body->kinds[key])
        return true;
    if (cell->kind == TSL_CELL_TEXT)
        return n_values > 0 &&
               g_regex_match_simple(row->n_cells >= body->width ? "\\d" : "^\\W?\\d", cell->text, 0,
                                    0);
    return row->n_cells >= body->width && tally.of[TSL_CELL_TEXT] == 0;
}

static bool is_void(const TslSheet *sheet, const TslRow *row)
{
    const Tally tally = tally_row(sheet, row, NULL);

    return row->is_comment || (tally.of[TSL_CELL_EMPTY] == row->n_cells && !row->is_malformed);
}

/* "-,-,-" under the names is a rule, or says that there are no units. */
static bool is_only_dashes(const TslSheet *sheet, const TslRow *row)
{
    for (size_t column = 0; column < row->n_cells; column++) {
        const char *text = tsl_sheet_cell(sheet, row, column)->text;
        if (text[strspn(text, "-")] != '\0')
            return false;
    }
    return true;
}

static bool is_row_of_names(const TslBody *body, const TslRow *row)
{
    const Tally tally = tally_row(body->sheet, row, body);

    return row->n_cells >= body->width && tally.of[TSL_CELL_TEXT] >= 2 &&
           count_values(&tally) + tally.of[TSL_CELL_MISSING] == 0 &&
           !g_str_equal(tsl_sheet_cell(body->sheet, row, 0)->text,
                        tsl_sheet_cell(body->sheet, row, 1)->text);
}

/* Titles hold stray numbers, so trust only a row as full as the last, or several in a run. A lone
 * such row that has the names still to come holds settings. */
static size_t find_sure_row(const TslBody *body, size_t last)
{
    const Tally full = tally_row(body->sheet, tsl_sheet_row(body->sheet, last), body);
    size_t found = last;
    size_t n_since = 0;
    size_t run = 0;

    for (size_t index = 0; index < last; index++) {
        const TslRow *row = tsl_sheet_row(body->sheet, index);
        const Tally tally = tally_row(body->sheet, row, body);
        const bool is_labelled = tsl_body_has_values(body, 0) &&
                                 tsl_sheet_cell(body->sheet, row, 0)->kind == TSL_CELL_TEXT;
        const size_t n_values =
            row->n_cells >= body->width && !is_labelled && looks_like_data(body, row)
                ? count_values(&tally)
                : 0;

        run = n_values >= 2 ? run + 1 : 0;
        n_since += found < last && n_values > 0;
        if (n_since > 0 || run == SURE_RUN_LENGTH)
            return MIN(found, index);
        if (n_values >= MAX(count_values(&full), 1))
            found = index;
        else if (is_row_of_names(body, row) && last - index > LEAST_LONG_RUN)
            found = last;
    }
    return found;
}

static size_t find_first_row(const TslBody *body, size_t last)
{
    size_t first = find_sure_row(body, last);

    for (size_t above = first; above-- > 0;) {
        const TslRow *row = tsl_sheet_row(body->sheet, above);
        const bool is_title =
            row->n_cells == 1 && body->width > 1 && !is_unsplit_numbers(body, row);

        if (is_void(body->sheet, row) || is_only_dashes(body->sheet, row))
            continue;
        if (is_title || !looks_like_data(body, row))
            break;
        first = above;
    }
    return first;
}

/* pandas heads unnamed columns with 0, 1, 2, after an empty cell if there is an index. */
static bool is_numbered_header(const TslBody *body, const TslRow *row, const TslRow *next)
{
    const size_t start = tsl_sheet_cell(body->sheet, row, 0)->kind == TSL_CELL_EMPTY;
    const double base = tsl_sheet_cell(body->sheet, row, start)->value;
    bool next_has_fraction = false;

    if (body->width < 3 || !(base == 0 || base == 1))
        return false;
    for (size_t column = start; column < body->width; column++) {
        const TslCell *cell = tsl_sheet_cell(body->sheet, row, column);

        if (cell->value != base + (double)(column - start) || strpbrk(cell->text, ".,"))
            return false;
        next_has_fraction |= strpbrk(tsl_sheet_cell(body->sheet, next, column)->text, ".,") != NULL;
    }
    return start == 1 || next_has_fraction;
}

bool tsl_body_refuse_cell(const TslBody *body, const TslRow *row, size_t column, GError **error)
{
    const char *text = tsl_sheet_cell(body->sheet, row, column)->text;
    g_autofree char *start =
        g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_QUOTED_CHARACTERS));

    return tsl_refuse(error,
                      _("On line %zu, “%s” in column %zu is not a plain number like the others; "
                        "correct it, or leave the cell empty."),
                      row->line, start, column + 1);
}

static bool check_row(const TslBody *body, const TslRow *row, GError **error)
{
    const size_t n_used = tsl_sheet_count_used(body->sheet, row, body->usual_width);
    if (row->is_malformed)
        return tsl_refuse(error, _("Line %zu has a stray quote; remove it."), row->line);
    if ((n_used < body->usual_width || n_used > body->width) && !is_void(body->sheet, row))
        return tsl_refuse(error,
                          _("Line %zu does not have the %zu cells of the other rows, but %zu; "
                            "correct or remove it."),
                          row->line, body->usual_width, n_used);
    for (size_t column = 0; column < body->width; column++) {
        const TslCell *cell = tsl_sheet_cell(body->sheet, row, column);
        const bool is_filled = cell->kind == TSL_CELL_TEXT || tsl_cell_has_value(cell);

        if (is_filled && tsl_body_has_values(body, column) && cell->kind != body->kinds[column])
            return tsl_body_refuse_cell(body, row, column, error);
    }
    return true;
}

static void collect_rows(TslBody *body, bool is_start_given)
{
    const TslSheet *sheet = body->sheet;
    size_t end = sheet->n_rows;

    while (end > 0 && tsl_sheet_goes_on(sheet, end) &&
           !looks_like_data(body, tsl_sheet_row(sheet, end - 1)))
        end--;
    if (end == 0 || g_cancellable_is_cancelled(sheet->cancellable))
        return;

    body->first_row = find_first_row(body, end - 1);
    const TslRow *first = tsl_sheet_row(sheet, body->first_row);
    const bool is_headed =
        body->first_row > 0 && !is_void(sheet, first - 1) && first[-1].n_cells >= body->width;
    if (!is_headed && !is_start_given && body->first_row + 1 < end &&
        is_numbered_header(body, first, first + 1))
        body->first_row++;

    for (size_t index = body->first_row; index < end; index++) {
        const TslRow *row = tsl_sheet_row(sheet, index);

        /* In a single column, a blank line is how an empty cell is saved. */
        if (row->is_comment || (row->n_cells == 0 && !row->is_malformed && body->width > 1))
            continue;
        body->rows[body->n_rows++] = row;
    }
}

static bool settle_rows(TslBody *body, const TslInput *input, GError **error)
{
    collect_rows(body, input->options->has_skip_rows);
    if (g_cancellable_set_error_if_cancelled(input->cancellable, error))
        return false;
    if (body->n_rows == 0)
        return true;
    tsl_body_take_trailing_columns(body);
    if (!tsl_reads_as_first_release(input) && !input->options->has_skip_rows)
        tsl_body_drop_top(body);
    for (size_t row = 0; row < body->n_rows && tsl_sheet_goes_on(body->sheet, row); row++)
        if (!check_row(body, body->rows[row], error))
            return false;
    if (g_cancellable_set_error_if_cancelled(input->cancellable, error))
        return false;
    if (!tsl_reads_as_first_release(input))
        tsl_body_drop_remarks(body);
    return true;
}

TslBody *tsl_body_find(const TslSheet *sheet, const TslInput *input, GError **error)
{
    g_autoptr(TslBody) body = g_new0(TslBody, 1);

    body->sheet = sheet;
    body->remarks = g_array_new(FALSE, FALSE, sizeof(TslRemark));
    body->rows = tsl_buffer_try_new(sheet->n_rows, sizeof *body->rows, error);
    if (!body->rows || !find_width(body, error) ||
        (body->width > 0 && (!find_kinds(body, error) || !settle_rows(body, input, error))))
        return NULL;
    if (body->n_rows == 0) {
        tsl_refuse(error, _("It is text, but holds no rows of plain numbers."));
        return NULL;
    }
    return g_steal_pointer(&body);
}

void tsl_body_free(TslBody *body)
{
    g_array_unref(body->remarks);
    g_free(body->kinds);
    g_free(body->rows);
    g_free(body);
}
