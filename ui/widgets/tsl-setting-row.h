/* One row of the settings table: its name, its value for all sources or for each, and a line of
 * help. It hides itself where the setting does not apply. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_SETTING_ROW (tsl_setting_row_get_type())
G_DECLARE_FINAL_TYPE(TslSettingRow, tsl_setting_row, TSL, SETTING_ROW, GtkBox)

GtkWidget *tsl_setting_row_new(TslDocument *document, TslSettingId id);
