/* Non-negative sources on the scale that the `amounts` setting asks for. */
#pragma once

#include "model/tsl-result.h"

/* A result to show and export: a copy, or a new reference where nothing changes. In the input's
 * units, each column of A peaks at 1. As fractions, each column is the spectrum of a pure site of
 * the usual brightness; A f then lacks each site's own brightness, so nothing can be rebuilt. */
TslResult *tsl_result_in_amounts(TslResult *result);
