/* A scan's ink, told from its paper and from what shows through by the label maps.
 *
 * A source's ink is the class whose pixels are darkest in the input, with whatever adjoins
 * them and is nearer to their shade than to the paper's; where the paper was fitted as the offset,
 * see tsl-strokes.h. `inked` has an entry for each source, and a pixel is ink where any of those
 * says so. Any thread may call these. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-result.h"

/* Whether it takes a scan for one source (a leaf for two), whose classes are then ink, ghost and
 * paper. */
bool tsl_result_shows_ink(const TslResult *result);

/* One channel, or one for each side of a leaf: 0 on the ink, and 255 elsewhere. */
TslDataset *tsl_ink_mask(const TslResult *result, const bool *inked, GCancellable *cancellable,
                         GError **error);

/* tsl_remove_sources(), and then white wherever there is no ink. Either array may be NULL. */
TslDataset *tsl_clean(const TslResult *result, const bool *removed, const bool *inked,
                      GCancellable *cancellable, GError **error);

/* The same, with what tsl_ink_mask() gave, or NULL. */
TslDataset *tsl_clean_with_mask(const TslResult *result, const bool *removed,
                                const TslDataset *masks, GCancellable *cancellable, GError **error);
