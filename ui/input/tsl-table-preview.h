/* A table's first rows as a grid, with a menu for each column's role and a mark at the first row
 * of data. */
#pragma once

#include "document/tsl-inputs.h"
#include "input/tsl-option-row.h"

/* For inputs whose provenance has a preview. Changes are written to the two rows, which are
 * borrowed. */
GtkWidget *tsl_table_preview_new(const TslInputs *inputs, TslOptionRow *skip_rows,
                                 TslOptionRow *roles);
