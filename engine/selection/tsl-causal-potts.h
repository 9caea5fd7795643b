/* A true density for a source with Potts labels, whose own normaliser is out of reach. */
#pragma once

#include "model/tsl-model.h"

/* The mean log-density of the observed sites, each predicted from the beliefs about earlier ones.
 */
double tsl_causal_potts_log_density(const TslPlanes *planes, size_t plane,
                                    const TslSourceModel *source);
