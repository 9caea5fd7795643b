/* A result as files, in one of the formats of --format. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-result.h"

#define TSL_SUMMARY_NAME "summary.json"

typedef struct TslExportFormat TslExportFormat;

/* The names that --format takes. Free with g_strfreev(). */
GStrv tsl_export_format_names(void);

/* `index` counts in that list. */
const TslExportFormat *tsl_export_format_get(size_t index);

/* The format that suits a data set which was read from `path`. */
const TslExportFormat *tsl_export_format_default(const TslDataset *dataset, const char *path);

/* Fails where the format cannot hold the sources of this data set. */
bool tsl_export_check(const TslExportFormat *format, const TslDataset *dataset, GError **error);

/* Writes the sources, the labels and the mixing matrix into `folder`. */
bool tsl_export(const TslExportFormat *format, const TslResult *result, const char *folder,
                GCancellable *cancellable, GError **error);

/* Whether a result in any format may have a file of this name. */
bool tsl_export_owns_name(const char *name);
