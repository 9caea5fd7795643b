#include "formats/table/tsl-stray-rows.h"

#include <math.h>
#include <string.h>

#include "core/tsl-limits.h"
#include "formats/table/tsl-axis.h"

/* Fewer rows do not show what is usual. */
#define LEAST_ROWS 8

/* Fewer numbers in order may be chance. */
#define LEAST_WAVELENGTHS 4

static double value_at(const TslBody *body, size_t row, size_t column)
{
    return tsl_body_cell(body, row, column)->value;
}

/* Recorders write a row of zeros before their first packet, with a zero for the clock too. */
static bool is_filler(const TslBody *body)
{
    bool has_clock = false;

    for (size_t column = 0; column < body->width; column++) {
        const double next = value_at(body, 1, column);

        if (tsl_body_has_values(body, column) && fabs(value_at(body, 0, column)) > 0)
            return false;
        has_clock |=
            tsl_body_cell(body, 0, column)->kind == TSL_CELL_NUMBER &&
            (body->kinds[column] == TSL_CELL_TIME ||
             (next > TSL_LEAST_TIMESTAMP && fabs(value_at(body, 2, column) / next - 1) < 1e-6));
    }
    return has_clock;
}

/* Under the first row: with no gap, never back, and not at a standstill. */
static bool runs_one_way(const TslBody *body, size_t column)
{
    const double span = value_at(body, body->n_rows - 1, column) - value_at(body, 1, column);

    for (size_t row = 2; row < body->n_rows; row++)
        if (!((value_at(body, row, column) - value_at(body, row - 1, column)) * span >= 0))
            return false;
    return span != 0;
}

/* A sample has its time or place. Numbers without one head the columns, if they are the same in
 * each, count the rows, or are in order. */
static bool is_numbered_heading(const TslBody *body)
{
    size_t first = 0;
    bool lacks_place = false;
    size_t n_up = 0;
    size_t n_down = 0;

    for (; first < body->width && tsl_body_cell(body, 0, first)->kind == TSL_CELL_EMPTY; first++)
        lacks_place |= runs_one_way(body, first);
    if (!lacks_place || first == body->width)
        return false;
    for (size_t column = first; column < body->width; column++) {
        if (value_at(body, 0, column) == (double)(body->n_rows - 1))
            return true;
        n_up += column > first && value_at(body, 0, column) > value_at(body, 0, column - 1);
        n_down += column > first && value_at(body, 0, column) < value_at(body, 0, column - 1);
    }

    const size_t count = body->width - first;

    return n_up + n_down == 0 ? count > 1 && value_at(body, 0, first) > 0
                              : count >= LEAST_WAVELENGTHS && MAX(n_up, n_down) == count - 1;
}

void tsl_body_drop_top(TslBody *body)
{
    while (body->n_rows > LEAST_ROWS && !body->numbered) {
        if (is_numbered_heading(body))
            body->numbered = body->rows[0];
        else if (!is_filler(body))
            return;
        memmove(body->rows, body->rows + 1, --body->n_rows * sizeof *body->rows);
    }
}

/* The text of a row whose only value is its time; otherwise NULL. */
static const char *find_remark(const TslBody *body, size_t row)
{
    const char *remark = NULL;

    if (!tsl_cell_has_value(tsl_body_cell(body, row, 0)))
        return NULL;
    for (size_t column = 1; column < body->width; column++) {
        const TslCell *cell = tsl_body_cell(body, row, column);

        if (cell->kind == TSL_CELL_TEXT && body->kinds[column] == TSL_CELL_TEXT)
            remark = cell->text;
        else if (cell->kind != TSL_CELL_EMPTY)
            return NULL;
    }
    return remark;
}

/* Where the clock has a place for it, it is a sample that was lost. */
static bool keeps_step(const TslBody *body, size_t row, double step)
{
    const double time = value_at(body, row, 0);

    return (row == 0 || fabs(time - value_at(body, row - 1, 0) - step) < fabs(step) / 4) &&
           (row + 1 == body->n_rows ||
            fabs(value_at(body, row + 1, 0) - time - step) < fabs(step) / 4);
}

void tsl_body_drop_remarks(TslBody *body)
{
    const double step =
        (value_at(body, body->n_rows - 1, 0) - value_at(body, 0, 0)) / (double)body->n_rows;
    size_t n_columns = 0;
    size_t n_kept = 0;

    for (size_t column = 0; column < body->width; column++)
        n_columns += tsl_body_has_values(body, column);
    if (n_columns < 2 || body->n_rows < LEAST_ROWS)
        return;

    g_autofree bool *is_remark = g_new(bool, body->n_rows);

    for (size_t row = 0; row < body->n_rows; row++)
        is_remark[row] = find_remark(body, row) && !keeps_step(body, row, step);
    for (size_t row = 0; row < body->n_rows; row++) {
        const TslRemark remark = {n_kept, is_remark[row] ? find_remark(body, row) : NULL};

        if (remark.text)
            g_array_append_val(body->remarks, remark);
        else
            body->rows[n_kept++] = body->rows[row];
    }
    body->n_rows = n_kept;
}

/* A number needs a name above it, or it may as
 * well be a decimal comma that has shifted the row. */
void tsl_body_take_trailing_columns(TslBody *body)
{
    const size_t n_named =
        body->first_row > 0
            ? tsl_sheet_count_used(body->sheet, tsl_sheet_row(body->sheet, body->first_row - 1), 0)
            : 0;

    body->usual_width = body->width;
    for (size_t row = 0; row < body->n_rows && (body->usual_width > 1 || n_named > 1); row++) {
        const size_t n_used = tsl_sheet_count_used(body->sheet, body->rows[row], body->usual_width);

        for (size_t column = body->usual_width; column < MIN(n_used, TSL_MAX_CHANNELS); column++) {
            const TslCell *cell = tsl_body_cell(body, row, column);

            if (column >= n_named && (tsl_cell_has_value(cell) || g_ascii_isdigit(*cell->text)))
                break;
            if (column == body->width) {
                body->kinds = g_renew(TslCellKind, body->kinds, ++body->width);
                body->kinds[column] = TSL_CELL_NUMBER;
            }
            if (cell->kind == TSL_CELL_TEXT || cell->kind == TSL_CELL_TIME)
                body->kinds[column] = TSL_CELL_TEXT;
        }
    }
}
