/* The few spectra that recur in a stretch of sound. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-dataset.h"

/* Newly allocated: each stretch of columns, as well as a few patterns along the rows can give it.
 * Values stay non-negative. Every `row_step` rows are alike. */
float *tsl_low_rank_spectrogram(TslGrid grid, size_t row_step, const float *values,
                                GCancellable *cancellable);
