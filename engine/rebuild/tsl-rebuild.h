/* Data sets rebuilt from a result, for g = A f + b + noise.
 *
 * Each is new, sealed, and like the input in all but the values of the separated channels: axes,
 * text, and channels that are off or have another rate are the input's own. A value is missing
 * where something that it depends on is. The choices have an entry for each source. These fail
 * only when cancelled or short of memory, and any thread may call them. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-result.h"

/* g - A_removed f_removed, which keeps the residual and the offset. Flagged values, flat channels
 * and those that lose nothing stay the same, bit for bit. No value goes missing: a gap in a source
 * is filled from the channels present. */
TslDataset *tsl_remove_sources(const TslResult *result, const bool *removed,
                               GCancellable *cancellable, GError **error);

/* A_kept f_kept + the mean of b: what the channels would have shown of these sources alone. */
TslDataset *tsl_project_sources(const TslResult *result, const bool *kept,
                                GCancellable *cancellable, GError **error);

/* g - A f - b. */
TslDataset *tsl_residual(const TslResult *result, GCancellable *cancellable, GError **error);
