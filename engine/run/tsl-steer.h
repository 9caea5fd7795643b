/* A user's hand on the mixing matrix. Each move becomes settings: a start from the A of `result`
 * with that change, whose locked columns come first. So it is saved and replayed as they are. */
#pragma once

#include "model/tsl-result.h"

/* The sources before this one are locked, by the user or as known spectra. */
size_t tsl_count_locked(const TslResult *result);

/* Whether the estimator takes a start, and so can be steered; and whether it can lock a column. */
bool tsl_can_steer(const TslResult *result);
bool tsl_can_lock(const TslResult *result);

/* `column` has an entry for each channel. */
void tsl_steer_move(const TslResult *result, size_t source, const double *column,
                    TslSettings *settings);

void tsl_steer_lock(const TslResult *result, size_t source, bool is_locked, TslSettings *settings);

/* Makes the channels' `values` a locked source: a further one, or one in place of the most alike
 * that is free. False where they have no direction, or there is no room. */
bool tsl_steer_adopt(const TslResult *result, const double *values, bool is_added,
                     TslSettings *settings);
