/* "Looking for": the preset that the settings follow, and one that the data suggest. */
#pragma once

#include <gtk/gtk.h>

#include "document/tsl-document.h"

#define TSL_TYPE_PRESET_ROW (tsl_preset_row_get_type())
G_DECLARE_FINAL_TYPE(TslPresetRow, tsl_preset_row, TSL, PRESET_ROW, GtkBox)

GtkWidget *tsl_preset_row_new(TslDocument *document);
