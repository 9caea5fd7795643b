/* Shrinking by Lanczos's filter, which removes what the coarser grid could not hold. */
#pragma once

#include "data/tsl-dataset.h"

/* `step`, at least 1, is the number of old samples to a new one. Both begin together. */
void tsl_resample_signal(const float *from, size_t from_length, double step, float *to,
                         size_t to_length);

/* Shrinks `from` until it just covers `to`, and keeps its middle. Fails when memory is short. */
bool tsl_resample_picture(const float *from, TslGrid from_grid, float *to, TslGrid to_grid,
                          GError **error);
