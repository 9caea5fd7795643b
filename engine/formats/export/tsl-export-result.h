/* A result as a folder of files. Any thread may call this. */
#pragma once

#include "formats/export/tsl-export-dataset.h"
#include "formats/export/tsl-folder.h"
#include "model/tsl-result.h"

/* The sources, their labels and the mixing matrix are always written. */
typedef struct {
    TslFormat format;
    const bool *removed; /* for each source, or NULL; gives cleaned.* */
    const bool *kept;    /* likewise; gives kept.* */
    bool with_residual;  /* gives residual.* */
    const char *summary; /* the text of summary.json, or NULL */
} TslExportRequest;

/* Writes the files and publishes them in `folder`. A failure leaves earlier results as they were.
 */
bool tsl_export_result(const TslResult *result, const TslExportRequest *request, TslFolder *folder,
                       GCancellable *cancellable, GError **error);

/* A row for each separated channel: its name, its wavelength and unit where any channel has one,
 * and its weight in each source. */
bool tsl_export_mixing(const TslResult *result, const char *path, GCancellable *cancellable,
                       GError **error);
