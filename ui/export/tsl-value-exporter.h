/* Writes a result's values for the whole input into a folder, on a worker thread. */
#pragma once

#include "common/tsl-activity.h"
#include "document/tsl-document.h"

#define TSL_TYPE_VALUE_EXPORTER (tsl_value_exporter_get_type())
G_DECLARE_FINAL_TYPE(TslValueExporter, tsl_value_exporter, TSL, VALUE_EXPORTER, GObject)

/* The widgets are borrowed. Dropping the last reference abandons the export. */
TslValueExporter *tsl_value_exporter_new(TslDocument *document, TslFormat format,
                                         TslExportExtras extras, TslActivity *activity,
                                         AdwToastOverlay *toasts);

/* `folder` is NULL to ask for one. It asks before replacing earlier results there. */
void tsl_value_exporter_write(TslValueExporter *self, const char *folder);
