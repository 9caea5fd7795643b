/* An input without the flaws that cleaning otherwise leaves as they were. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-result.h"
#include "prepare/tsl-preparation.h"

/* All zeros mend nothing. */
typedef struct {
    bool repairs; /* glitches and clipped values become the model's */
    bool filters; /* the varying offset goes, and the filters of `preparation` are applied */
    TslPreparation preparation;
} TslMending;

/* The result as it would be of the mended input, which is its data set. With nothing to mend, a new
 * reference to `result`. Any thread may call this. */
TslResult *tsl_result_mend(TslResult *result, TslMending mending, GCancellable *cancellable,
                           GError **error);
