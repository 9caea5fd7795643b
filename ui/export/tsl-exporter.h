/* One export from start to end: where to, whether to replace, then each file on a worker thread. */
#pragma once

#include "common/tsl-activity.h"
#include "plot/tsl-export.h"

#define TSL_TYPE_EXPORTER (tsl_exporter_get_type())
G_DECLARE_FINAL_TYPE(TslExporter, tsl_exporter, TSL, EXPORTER, GObject)

/* Exports `scene` as it is now. The widgets are borrowed, and belong to the window that the
 * dialogs are for. Dropping the last reference abandons the export. */
TslExporter *tsl_exporter_new(const TslExport *export, const TslScene *scene, TslActivity *activity,
                              AdwToastOverlay *toasts);

/* `target` is a folder for an export of each source, and it asks before replacing files there.
 * Otherwise it is the file itself, which the user has already agreed to replace. NULL asks for
 * one. */
void tsl_exporter_write(TslExporter *self, const char *target);
