/* What the one-source-at-a-time method knows of each source, as of its last step. */
#pragma once

#include "inference/tsl-hidden.h"

/* For each site, of the source scaled to unit variance. */
double tsl_noiseless_ica_log_density(const TslHidden *hidden, size_t source);
