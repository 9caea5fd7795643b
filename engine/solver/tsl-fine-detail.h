/* The finest detail of registered pictures, which the fit does not see. */
#pragma once

#include "model/tsl-result.h"

/* Unmixes it, and adds what stands above the noise to the result's own planes. */
void tsl_add_fine_detail(TslResult *result, GCancellable *cancellable);
