/* What the text of one cell means. Nothing here depends on the locale. */
#pragma once

#include <stdbool.h>

typedef enum {
    TSL_CELL_EMPTY,
    TSL_CELL_MISSING, /* NaN, N/A, a dash */
    TSL_CELL_NUMBER,
    TSL_CELL_TIME, /* a clock time or an ISO 8601 date */
    TSL_CELL_TEXT,
} TslCellKind;

typedef struct {
    const char *text;
    double value; /* seconds for a time; NaN where there is none */
    TslCellKind kind;
} TslCell;

/* `decimal_mark` is '.' or ','. The cell borrows `text`. */
TslCell tsl_cell_parse(const char *text, char decimal_mark);

/* Whether `text` is a number, at a fraction of the cost of reading it. */
bool tsl_text_is_number(const char *text, char decimal_mark);

/* Whether `text` is a number with either decimal mark, a currency sign or a unit: "12 mV". */
bool tsl_text_is_quantity(const char *text);

static inline bool tsl_cell_has_value(const TslCell *cell)
{
    return cell->kind == TSL_CELL_NUMBER || cell->kind == TSL_CELL_TIME;
}
