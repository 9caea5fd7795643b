/* Whether each of a room's sources is one sound at all its frequencies. Any thread may call this.
 */
#pragma once

#include "model/tsl-result.h"

/* A source's share of a frequency's power comes and goes. Its margin is how much better that course
 * correlates with its own other frequencies than with the likest other source, averaged by its
 * power. Near 0, its frequencies may as well belong to others. It needs the spectrograms of two or
 * more. */
void tsl_heard_margins(const TslDataset *dataset, size_t n_sources, const TslSource *sources,
                       double *margins, GCancellable *cancellable);
