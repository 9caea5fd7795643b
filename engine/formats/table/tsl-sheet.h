/* Text cut into rows of cells, with no opinion yet on which rows are data. */
#pragma once

#include <gio/gio.h>

#include "formats/table/tsl-cell.h"

typedef struct {
    size_t first_cell;
    size_t n_cells;    /* 0 for a blank line */
    size_t line;       /* from 1 */
    bool is_comment;   /* is skipped, or starts with # or %, which the cells leave out */
    bool is_malformed; /* has a stray quote; its cells stop there, but a comment is left whole */
} TslRow;

typedef struct {
    char separator;
    char *texts;    /* of the cells, one after another */
    TslCell *cells; /* all are text until tsl_sheet_parse_cells() */
    TslRow *rows;
    size_t n_cells, n_rows;
    GCancellable *cancellable; /* borrowed; or NULL */
} TslSheet;

/* A `separator` of ' ' is any run of blanks, and 0 leaves each line whole. The first `n_skipped`
 * lines count as comments. */
TslSheet *tsl_sheet_new(const char *text, size_t length, char separator, size_t n_skipped,
                        GCancellable *cancellable, GError **error);
void tsl_sheet_free(TslSheet *sheet);

bool tsl_sheet_parse_cells(TslSheet *sheet, char decimal_mark, GError **error);

/* For loops over rows. It looks at the cancellable only now and then, so a loop that it has cut
 * short leaves partial findings, which the caller must drop. */
static inline bool tsl_sheet_goes_on(const TslSheet *sheet, size_t row)
{
    return row % 1024 != 1023 || !g_cancellable_is_cancelled(sheet->cancellable);
}

static inline const TslRow *tsl_sheet_row(const TslSheet *sheet, size_t index)
{
    return &sheet->rows[index];
}

/* A row's cells, less any empty ones at its end that lie past `width`. */
size_t tsl_sheet_count_used(const TslSheet *sheet, const TslRow *row, size_t width);

/* What follows so many lines of a NUL-terminated text. */
const char *tsl_skip_lines(const char *text, size_t count);

/* Past the end of the row, an empty cell. */
const TslCell *tsl_sheet_cell(const TslSheet *sheet, const TslRow *row, size_t column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslSheet, tsl_sheet_free)
