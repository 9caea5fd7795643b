/* What a request asked for, or its data call for, that its plan does not do. */
#pragma once

#include "selection/tsl-resolve.h"

/* Appends a newly allocated, translated sentence for each. */
void tsl_list_unmet_wishes(const TslResolution *resolution, GPtrArray *warnings);
