/* The orthonormal cosine transform. */
#pragma once

#include "data/tsl-dataset.h"

typedef enum {
    TSL_FORWARD,
    TSL_BACKWARD,
} TslDirection;

/* In place, along both axes. Any thread may call it. */
void tsl_cosine_transform(TslGrid grid, TslDirection direction, float *values);

/* Forward, in place, along each row on its own. */
void tsl_cosine_transform_rows(TslGrid grid, float *values);
