/* The parameters at one iteration, as a user sees them: in the input's units, for sources of zero
 * mean and unit variance. Small, immutable and reference-counted; a run keeps every one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "core/tsl-limits.h"
#include "model/tsl-room.h"
#include "model/tsl-step.h"

typedef struct TslModel TslModel;

/* Holds the true value with a probability of 90%. NaN unless the estimator gives intervals. */
typedef struct {
    double low, high;
} TslInterval;

typedef struct {
    double mean;
    double variance;
    double share;  /* of the sites */
    double weight; /* its prior probability, before the neighbours' votes */
    TslInterval mean_interval, variance_interval;
    double concentration; /* of a non-negative source, in the Dirichlet law; else 0 */
    float correlations[TSL_MAX_CORRELATED]; /* with each source, under a full covariance; else 0 */
} TslClass;

/* What the checks of an ended run found of one source. */
typedef struct {
    bool is_known;
    double agreement;  /* dB: its power, over the part in which fits to halves of the data differ */
    double dependence; /* its largest correlation with a feature of another source; or NaN */
    size_t group;      /* from 1, among sources that are not told apart; 0 where it stands alone */
} TslReliability;

typedef struct {
    /* 0 where there are no labels: under some priors, for FastICA, and at the start of any run.
     * Classes describe the prior's domain, which is not always the source's values. */
    size_t n_classes;
    TslClass classes[TSL_MAX_CLASSES];
    double alpha;      /* as set or as learnt; 0 where neighbours are independent */
    double smoothness; /* `gauss-markov`: a neighbour's pull, against 1 for the class mean's */
    double isolation;  /* and the variance of a site without such neighbours, over its class's */
    bool is_walk;      /* or, in a signal, a class's variance is that of its steps */
    /* Without classes: the mean square in the prior's domain, and the law's squared scale over
     * that. */
    double power, gain;
    double location;  /* of the law's centre, among the source's values */
    bool is_mirrored; /* a lopsided potential applies to -f */
    double shape;     /* of a potential that has one, such as Student's degrees of freedom; or 0 */
    /* `ar` and `ma`: the filter 1 + c_1 z^-1 + ..., along the rows and (in an image) the columns.
     */
    size_t order;
    double filter[2][TSL_MAX_ORDER];
    double explained; /* share of the standardised channels' variance */
                      /* Variance of the noise that is left in this source after linear unmixing. */
    double noise;
    TslReliability reliability;
} TslSourceEstimate;

/* A free Gaussian mixture of the channels, in their units and in the prior's domain. */
typedef struct {
    size_t n_components; /* 0 where there is none */
    double *weights;
    double *means;       /* components x channels */
    double *covariances; /* components x channels x channels */
} TslComponents;

typedef struct {
    size_t iteration; /* its place on the timeline, where the steps of the start count too */
    TslStepRecord step;
    size_t n_channels; /* the data set's `n_data`; a constant channel has a row of zeros */
    size_t n_sources;
    double *mixing;      /* channels x sources */
    double *unmixing;    /* sources x channels: the linear estimate is unmixing (g - offset) */
    double *offset;      /* for each channel */
    double *noise;       /* variance, for each channel */
    double photon_share; /* of that noise, which grows in step with the brightness */
    TslSourceEstimate *sources;
    TslComponents mixture;
    /* NULL unless the sources are in a room. `mixing` then only has each one's amplitude in each
     * channel, over that in the reference, and `unmixing` is zero. */
    TslRoom *room;
    /* Matrices like `mixing`, one after another: where each of Gibbs's chains is now, or in a
     * result of `laplace` draws from its Gaussian. A large A has none. */
    size_t n_draws;
    double *draws;
    /* Only in a result of `gibbs` or `laplace`; otherwise NULL and NaN. */
    TslInterval *mixing_intervals;
    double widening; /* of the intervals, where halves of the data called for it; else 0 */
    double r_hat;    /* the worst over A and the class means; near 1 when Gibbs's chains agree */
    double effective_size; /* likewise, the fewest independent draws */
    double log_evidence;   /* by Laplace's approximation, in nats, of the whitened data */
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
/* Zeros, and NaN where there is nothing to say; to be filled in from a stored copy. */
TslEstimate *tsl_estimate_new_blank(size_t n_channels, size_t n_sources);

/* Gives the sources of a normalised model their laws back. */
void tsl_estimate_restore_laws(const TslEstimate *estimate, TslModel *model);

TslEstimate *tsl_estimate_ref(TslEstimate *estimate);
void tsl_estimate_unref(TslEstimate *estimate);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslEstimate, tsl_estimate_unref)
