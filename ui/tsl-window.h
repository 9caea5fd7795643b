/* The window: it opens and exports, and shows the gallery or the pages of what is open. */
#pragma once

#include <adwaita.h>

#include "examples/tsl-example.h"
#include "plot/tsl-export.h"
#include "tsl-document.h"

#define TSL_TYPE_WINDOW (tsl_window_get_type())
G_DECLARE_FINAL_TYPE(TslWindow, tsl_window, TSL, WINDOW, AdwApplicationWindow)

TslWindow *tsl_window_new(GtkApplication *application);

/* These return at once. What is open stays so until the new data are ready to run. */
void tsl_window_open_files(TslWindow *self, GListModel *files);
void tsl_window_open_example(TslWindow *self, const TslExample *example);

/* NULL until something has been opened. */
TslDocument *tsl_window_get_document(TslWindow *self);

/* `target` is as for tsl_exporter_write(), or NULL to ask for one. */
void tsl_window_export(TslWindow *self, const TslExport *export, GFile *target);
