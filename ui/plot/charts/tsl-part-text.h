/* What each part of an iteration does, under the model and estimator of a result. */
#pragma once

#include "run/tsl-snapshot.h"

/* Static strings. */
typedef struct {
    const char *formula; /* as tsl-formula.h reads it; NULL where the iteration has no such part */
    const char *meaning; /* to pass through gettext */
} TslPartText;

TslPartText tsl_part_text(const TslResult *result, TslIterationPart part);
