/* Files to a data set. The format is told from a file's first bytes, or a header beside it. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-dataset.h"
#include "formats/tsl-read-options.h"

/* Reads the NULL-terminated `paths` as the channels of one sealed data set. `options` and
 * `cancellable` may be NULL. An error names the file and the cause. Any thread may call this. */
TslDataset *tsl_read(const char *const *paths, const TslReadOptions *options,
                     GCancellable *cancellable, GError **error);

/* The same, but it fills in a new `provenance` as far as it gets. After a refusal, that tells which
 * options apply and which variables there are. */
TslDataset *tsl_read_noting(const char *const *paths, const TslReadOptions *options,
                            TslProvenance *provenance, GCancellable *cancellable, GError **error);

/* The usual suffixes of readable files, in lower case and without the dot. Free with
 * g_strfreev(). */
GStrv tsl_read_suffixes(void);
