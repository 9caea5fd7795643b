/* What the one-source-at-a-time method knows of each source, as of its last step. */
#pragma once

#include "inference/tsl-hidden.h"

/* For each site, of the source scaled to unit variance. */
double tsl_noiseless_ica_log_density(const TslHidden *hidden, size_t source);

/* The sources, in the prior's domain and on the model's scale. */
const TslPlanes *tsl_noiseless_ica_sources(const TslHidden *hidden);

/* The nats a site that allowing for noise which the sources share would gain. */
double tsl_noiseless_ica_shared_noise(const TslHidden *hidden);
