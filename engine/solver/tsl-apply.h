/* Runs a fitted model on other data with the same channels. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-result.h"

typedef enum {
    /* Infers labels and sources under the model's prior, whose parameters stay as they are. */
    TSL_APPLY_POSTERIOR,
    /* Only unmixes. For data that the prior does not describe, such as the original of a filtered
     * copy. */
    TSL_APPLY_LINEAR,
} TslApplication;

/* `fitted` is the result that `estimate` came from. The new result has converged, and shares
 * the estimate unless the offset of these data varies. Fails when the data channels are not as many
 * as the estimate's. */
TslResult *tsl_apply(TslEstimate *estimate, const TslResult *fitted, TslDataset *dataset,
                     TslApplication application, TslDetail detail, GCancellable *cancellable,
                     GError **error);
