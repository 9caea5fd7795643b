/* Requests that cannot be met, told before any work is done. */
#pragma once

#include "data/tsl-channels.h"
#include "selection/tsl-memory-estimate.h"

/* Whatever is left open passes, unless no choice of it could. */
bool tsl_check_request(const TslChannels *channels, const TslSettings *settings, GError **error);

/* How many sources the per-source lists or a given A are for; 0 where there are none. */
size_t tsl_count_given_sources(const TslSettings *settings);

/* Each of these fails, with the figures, unless the memory for its stage is there. */

bool tsl_check_room_to_plan(const TslChannels *channels, const TslSettings *settings,
                            GError **error);

/* The `earlier` fit, or zeros, goes once the new one has begun. `values` may be NULL; they are part
 * of the need, and exist already. */
bool tsl_check_room_to_begin(TslMemoryEstimate need, TslMemoryEstimate earlier, TslReadout readout,
                             const TslPlanes *values, GError **error);

/* Once a fit has begun, and its classes are known. */
bool tsl_check_room_to_go_on(TslMemoryEstimate need, TslReadout readout, GError **error);

/* `applier` is NULL where the sources are only unmixed. */
bool tsl_check_room_to_apply(TslGrid grid, size_t n_dims, const TslSettings *settings,
                             const TslMethod *applier, TslDetail detail, GError **error);
