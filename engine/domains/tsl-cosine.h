/* The orthonormal cosine transform. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-dataset.h"

typedef enum {
    TSL_FORWARD,
    TSL_BACKWARD,
} TslDirection;

/* In place, along both axes. Any thread may call it. */
void tsl_cosine_transform(TslGrid grid, TslDirection direction, float *values,
                          GCancellable *cancellable);

/* Forward, in place, along each row on its own. */
void tsl_cosine_transform_rows(TslGrid grid, float *values);
