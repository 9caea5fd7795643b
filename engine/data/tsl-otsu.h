/* Otsu's threshold: the one that leaves the least variance on its two sides. */
#pragma once

#include <stddef.h>

/* NaN values are passed over. It is NaN where there are no others. */
float tsl_otsu_threshold(const float *values, size_t count);
