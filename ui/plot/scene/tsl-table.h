/* A small table of text, for the plots that are tables. */
#pragma once

#include "plot/scene/tsl-scene.h"

#define TSL_TABLE_COLUMNS 4

/* The first column is set to the left, and the others to the right. */
typedef struct {
    char *cells[TSL_TABLE_COLUMNS]; /* owned; NULL for an empty one */
    TslTextRole role;
    size_t source_number; /* from 1, for the colour of the first cell; or 0 */
    TslColour key;        /* a patch beside it, unless that is clear */
    TslColour ink;        /* of the first cell, likewise */
} TslTableRow;

typedef struct {
    GArray *rows;
    double edges[TSL_TABLE_COLUMNS - 1]; /* the right of each later column, from 0 to 1 */
} TslTable;

TslTable tsl_table_make(double second, double third, double fourth);
void tsl_table_clear(TslTable *table);

/* Takes the row's cells. */
void tsl_table_add(TslTable *table, TslTableRow row);

/* A row with a name at the left and a value, which it takes, at the right. */
void tsl_table_add_value(TslTable *table, const char *name, char *value);

double tsl_table_height(const TslTable *table);
void tsl_table_draw(TslCanvas *canvas, const TslTable *table, TslRect area);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslTable, tsl_table_clear)
