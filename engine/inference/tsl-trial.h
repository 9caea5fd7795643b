/* Quick fits on a sample of the data, from which starts and automatic choices are made. */
#pragma once

#include "inference/tsl-hidden.h"
#include "inference/tsl-trace.h"

/* Choices are made on a small sample, and the chosen start is then fitted on a larger one. */
#define TSL_TRIAL_SITES ((size_t)20736)
#define TSL_FITTING_SITES ((size_t)82944)

/* Lines are cheap to find, and each source must have had its turn. */
#define TSL_LINE_SITES (2 * TSL_FITTING_SITES)

/* Many sources need some sites for each entry of the mixing matrix. */
static inline size_t tsl_trial_sites(size_t n_sources)
{
    return MAX(TSL_TRIAL_SITES, 8 * n_sources * n_sources);
}

struct TslTrialData {
    const TslWhitening *whitening;
    TslPlanes *values; /* x on the data set's grid, or on a sample of it */
    GCancellable *cancellable;
    GArray *trace;       /* receives the steps toward the start; may be NULL */
    const double *rival; /* an unmixing matrix that was found on half of the sample; or NULL */
};

/* What a start takes its planes to be. */
typedef enum {
    TSL_PLANES_PLAIN,    /* with little noise */
    TSL_PLANES_NOISY,    /* with much */
    TSL_PLANES_SMOOTHED, /* averaged, so that the classes have lost some of their spread */
} TslPlanesQuality;

/* At most `max_sites` of the data, in the prior's domain. */
TslPlanes *tsl_trial_sample(const TslTrialData *data, const TslPriorParts *prior, size_t max_sites);

/* Gives the model a prior. Sources that have no parameters for it get first ones from `planes`. */
void tsl_initialise_prior(const TslPlanes *planes, TslPlanesQuality quality,
                          const TslPriorParts *prior, const int *n_classes, TslModel *model);

/* A source that starts weak is slow to recover, so this makes all columns as long. */
void tsl_even_out(TslModel *model);
