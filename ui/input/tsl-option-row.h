/* A list row for an option that is set by text: a menu of its choices, or an entry. */
#pragma once

#include <adwaita.h>

#include "formats/tsl-option.h"

#define TSL_TYPE_OPTION_ROW (tsl_option_row_get_type())
G_DECLARE_FINAL_TYPE(TslOptionRow, tsl_option_row, TSL, OPTION_ROW, AdwActionRow)

/* Signals:
 *   "changed" ()    the text is another. */

/* The first of any choices is the default. `text` is NULL for the default. */
TslOptionRow *tsl_option_row_new(const TslOptionInfo *info, const char *text);

/* Borrowed; empty for the default. */
const char *tsl_option_row_get_text(TslOptionRow *self);

/* Only for a row without choices. */
void tsl_option_row_set_text(TslOptionRow *self, const char *text);

/* A button that fills in `text`, or one that fills in the path of a chosen file. */
void tsl_option_row_suggest(TslOptionRow *self, const char *label, const char *text);
void tsl_option_row_offer_files(TslOptionRow *self);
