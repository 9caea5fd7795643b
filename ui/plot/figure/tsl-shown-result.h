/* Results as a figure is to show them. Each function gives a new reference. */
#pragma once

#include "model/tsl-result.h"

/* `shown` is the result's own estimate, but for the order and signs of its sources. */
TslResult *tsl_result_arrange_as(TslResult *result, const TslEstimate *shown);
