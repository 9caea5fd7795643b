/* One source at large: its map or weights, its spectrum, its trace or picture, and what is known of
 * it. */
#pragma once

#include <adwaita.h>

#include "diagnostics/tsl-traits.h"
#include "document/tsl-document.h"

#define TSL_TYPE_INSPECTOR (tsl_inspector_get_type())
G_DECLARE_FINAL_TYPE(TslInspector, tsl_inspector, TSL, INSPECTOR, GtkBox)

void tsl_inspector_bind(TslInspector *self, TslDocument *document);
void tsl_inspector_show(TslInspector *self, size_t source, TslTraits traits);
