/* The rows of a sheet that hold data, told from the titles above them and the footers below. */
#pragma once

#include "formats/table/tsl-sheet.h"
#include "formats/tsl-reader.h"

/* A row that only says what happened. */
typedef struct {
    size_t site; /* the sample that follows it */
    const char *text;
} TslRemark;

typedef struct {
    const TslSheet *sheet;
    size_t width;
    size_t usual_width;     /* most rows leave out the columns after these */
    TslCellKind *kinds;     /* for each column: what most of its cells are, or empty if all are */
    const TslRow **rows;    /* borrowed from the sheet */
    size_t n_rows;          /* at least 1 */
    size_t first_row;       /* the index in the sheet of the first row that has their shape */
    const TslRow *numbered; /* a row above them that heads the columns with numbers, or NULL */
    GArray *remarks;        /* of TslRemark */
} TslBody;

/* Fails, naming the line, where a row among the data does not fit the others. */
TslBody *tsl_body_find(const TslSheet *sheet, const TslInput *input, GError **error);
void tsl_body_free(TslBody *body);

static inline const TslCell *tsl_body_cell(const TslBody *body, size_t row, size_t column)
{
    return tsl_sheet_cell(body->sheet, body->rows[row], column);
}

static inline bool tsl_body_has_values(const TslBody *body, size_t column)
{
    return body->kinds[column] == TSL_CELL_NUMBER || body->kinds[column] == TSL_CELL_TIME;
}

/* Reports that a cell should have been a number. Returns false. */
bool tsl_body_refuse_cell(const TslBody *body, const TslRow *row, size_t column, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslBody, tsl_body_free)
