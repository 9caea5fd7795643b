/* Edits one value of a setting: a number or a slider, with Auto where that is allowed. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_VALUE_CONTROL (tsl_value_control_get_type())
G_DECLARE_FINAL_TYPE(TslValueControl, tsl_value_control, TSL, VALUE_CONTROL, GtkBox)

/* `source` may be TSL_ALL_SOURCES. */
GtkWidget *tsl_value_control_new(TslDocument *document, TslSettingId id, size_t source);
