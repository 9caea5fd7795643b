/* Known spectra from a table with a row for each channel and a column for each spectrum. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-dataset.h"
#include "settings/tsl-settings.h"

/* `dataset` with the spectra in the file at `path`; no values are copied. Rows are interpolated
 * where both sides have wavelengths. Otherwise they are matched by the channels' names where the
 * table has a column of text, and else by order. Any thread may call this. */
TslDataset *tsl_read_spectra(TslDataset *dataset, const char *path, GCancellable *cancellable,
                             GError **error);

/* Makes a run start from the mixing matrix in such a table, or in an array of channels x sources.
 */
bool tsl_read_start(TslSettings *settings, TslDataset *dataset, const char *path,
                    GCancellable *cancellable, GError **error);
