/* Which source of one estimate is which of another, on the same channels. */
#pragma once

#include "model/tsl-arrangement.h"

/* Newly allocated: for each source of `reference`, and then for each further one that `found` has,
 * the source of `found` that belongs there. The columns of A decide, with every channel on one
 * scale. A place that `found` has no source for has the sign 0. `cosines` may be NULL, or receives
 * how alike each place's two columns are, from 0 to 1. */
TslPlacement *tsl_match_sources(const TslDataset *dataset, const TslEstimate *reference,
                                const TslEstimate *found, double *cosines);

/* Orders the classes of `found`, whose sign `placement` has already, so that each stands where the
 * nearest in mean and deviation stands in `reference`. The place of a class that `found` lacks
 * holds a number past its own. */
void tsl_match_classes(const TslSourceEstimate *reference, const TslSourceEstimate *found,
                       TslPlacement *placement);

/* Replaces the estimates in `history` with ones that are arranged as `later` is, which was sorted
 * or flipped after the last of them. Returns whether that changed them. */
bool tsl_history_align(GPtrArray *history, const TslDataset *dataset, const TslEstimate *later);
