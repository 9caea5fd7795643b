/* The parameters at one iteration, as a user sees them: in the input's units, for sources of zero
 * mean and unit variance. Small, immutable and reference-counted; a run keeps every one. */
#pragma once

#include <glib.h>

#include "core/tsl-limits.h"

typedef struct TslModel TslModel;

typedef struct {
    double mean;
    double variance;
    double share; /* of the sites */
} TslClass;

typedef struct {
    size_t n_classes; /* 0 where there are no labels: FastICA, and the start of any run */
    TslClass classes[TSL_MAX_CLASSES];
    double alpha;     /* as set or as learnt; 0 for independent labels */
    double explained; /* share of the standardised channels' variance */
    /* Variance of the noise that is left in this source after linear unmixing. */
    double noise;
} TslSourceEstimate;

typedef struct {
    size_t iteration;
    size_t n_channels; /* the data set's `n_data`; a constant channel has a row of zeros */
    size_t n_sources;
    double *mixing;   /* channels x sources */
    double *unmixing; /* sources x channels: the linear estimate is unmixing (g - offset) */
    double *offset;   /* for each channel */
    double *noise;    /* variance, for each channel */
    TslSourceEstimate *sources;
    /* More is better. Values compare only while `objective_name`, a static string to pass through
     * gettext, stays the same. NaN and NULL before the first iteration. */
    double objective;
    const char *objective_name;
    /* Against the truth; NaN where it is unknown or has another number of sources. */
    double amari;
    double angle; /* mean over the columns, in degrees */
} TslEstimate;

/* Describes a normalised model. The solver then fills in the iteration, objective and scores. */
TslEstimate *tsl_estimate_new(const TslModel *model);
TslEstimate *tsl_estimate_ref(TslEstimate *estimate);
void tsl_estimate_unref(TslEstimate *estimate);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslEstimate, tsl_estimate_unref)
