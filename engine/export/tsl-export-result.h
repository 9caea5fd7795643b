/* A result as a folder of files. Any thread may call this. */
#pragma once

#include "export/tsl-export-dataset.h"
#include "export/tsl-folder.h"
#include "model/tsl-result.h"
#include "rebuild/tsl-classes.h"

/* The sources and the mixing matrix are always written, and so are the deviations and entropies
 * that the result has. Its labels, contours and variances are where the format holds them. */
typedef struct {
    TslFormat format;
    const bool *removed;      /* for each source, or NULL; gives cleaned.* */
    const bool *inked;        /* likewise; gives ink.*, and cleaned.* on white */
    const bool *kept;         /* likewise; gives kept.* */
    bool with_residual;       /* gives residual.* */
    const char *const *names; /* for each source, as tsl_source_name() takes them; or NULL */
    const TslClassChoice *const *classes; /* for each source; gives classes.csv. Or NULL */
    const TslResult *shown;               /* the sources and A to write, if not the result's own */
    const char *summary;                  /* the text of summary.json, or NULL */
} TslExportRequest;

/* The `given` name, which may be NULL; else that of its known spectrum; else NULL. Borrowed. */
const char *tsl_source_name(const TslResult *result, const char *given, size_t source);

/* Writes the files and publishes them in `folder`. A failure leaves earlier results as they were.
 */
bool tsl_export_result(const TslResult *result, const TslExportRequest *request, TslFolder *folder,
                       GCancellable *cancellable, GError **error);

/* A row for each separated channel: its name, its wavelength and unit where any channel has one,
 * and its weight in each source. */
bool tsl_export_mixing(const TslResult *result, const char *const *names, const char *path,
                       GCancellable *cancellable, GError **error);
