/* Which family of hidden variables a run keeps. */
#pragma once

#include "model/tsl-result.h"
#include "settings/tsl-prior.h"

typedef enum {
    TSL_ROUTE_JOINT_LABELS,     /* classes, all sources' labels enumerated together */
    TSL_ROUTE_SITE_VARIANCES,   /* a variance for each source at each site */
    TSL_ROUTE_EXPLICIT_SOURCES, /* sources kept beside their labels */
    TSL_ROUTE_SEPARATE_FIELDS,  /* one source at a time, given the unmixing matrix */
    TSL_ROUTE_SHARED_LABELS,    /* one label field for all sources */
    TSL_ROUTE_PURE_SITES,       /* non-negative sources */
} TslRoute;

/* Treating the sources together is the more exact; this is the most that is chosen freely. */
#define TSL_CHEAP_JOINT_CLASSES 400

/* Whether the sources must be treated together, however many joint classes that makes. */
bool tsl_needs_joint_route(const TslSettings *settings, size_t n_dims);

TslRoute tsl_route_for(const TslPriorParts *prior, const TslSettings *settings, size_t n_dims,
                       double n_joint);

/* That of a result from the main stage of an estimator with a prior. */
TslRoute tsl_route_of(const TslResult *result);
