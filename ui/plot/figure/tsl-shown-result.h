/* Results as a figure is to show them. Each function gives a new reference. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-result.h"
#include "prepare/tsl-preparation.h"

/* `shown` is the result's own estimate, but for the order and signs of its sources. */
TslResult *tsl_result_arrange_as(TslResult *result, const TslEstimate *shown);

/* A result for the whole input is unmixed from it as it is, where a drift may hide all else. This
 * one is for the input after the preparation's filters. */
TslResult *tsl_result_after_filters(TslResult *result, const TslPreparation *preparation,
                                    GCancellable *cancellable, GError **error);
