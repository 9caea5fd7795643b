/* Applies a document's model, names and marks to other files, one after another. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_BATCH_DIALOG (tsl_batch_dialog_get_type())
G_DECLARE_FINAL_TYPE(TslBatchDialog, tsl_batch_dialog, TSL, BATCH_DIALOG, AdwWindow)

/* Closing it stops the work. */
TslBatchDialog *tsl_batch_dialog_new(GtkWindow *parent, TslDocument *document,
                                     TslExportExtras extras);

/* `files` holds GFile objects. Until a folder is chosen, the results go beside the first. */
void tsl_batch_dialog_add_files(TslBatchDialog *self, GListModel *files);
