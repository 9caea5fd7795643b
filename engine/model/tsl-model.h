/* The parameters as estimators see them, in the working space:
 *
 *     x = mixing f + offset + projection e,    e_i ~ N(0, noise_i)
 *
 * In the prior's domain, f_j given its label k is N(mean_jk, variance_jk); or f_j given a hidden
 * variance at its site is Gaussian with zero mean.
 *
 * The scale of each source is free here; tsl_model_normalise() fixes it for output. */
#pragma once

#include "data/tsl-whitening.h"
#include "model/tsl-class-sums.h"
#include "model/tsl-estimate.h"
#include "settings/tsl-prior.h"

typedef struct {
    size_t n_classes; /* 0 under a prior without labels */
    double mean[TSL_MAX_CLASSES];
    double variance[TSL_MAX_CLASSES];
    double weight[TSL_MAX_CLASSES]; /* a class's prior probability before the neighbours' votes */
    double share[TSL_MAX_CLASSES];  /* of the sites, at the last sweep */
    /* Of non-negative sources: in each class's Dirichlet law. And the posterior variance of an
     * entry of the column, away from the other columns, over that channel's noise. */
    double concentration[TSL_MAX_CLASSES];
    double column_variance;
    /* With full covariances: with each source, in each class. */
    float correlations[TSL_MAX_CLASSES][TSL_MAX_CORRELATED];
    double alpha;
    double smoothness, isolation; /* see tsl-mean-field-pass.h */
    bool is_walk; /* its variances are those of the steps; see tsl-switching-walk.c */

    /* Under a prior without labels. */
    double power;    /* the mean square in the prior's domain; 0 until it is known */
    double gain;     /* the law's squared scale, as a share of that */
    double location; /* of the law's centre */
    double shape;
    double alpha_move; /* the last one, unless it was cut short */
    bool is_mirrored;  /* a lopsided law applies to -f */
    size_t order;
    double filter[2][TSL_MAX_ORDER];
} TslSourceModel;

struct TslModel {
    const TslWhitening *whitening; /* borrowed */
    TslPriorParts prior;
    size_t n_dims;
    size_t n_sources;
    double *mixing; /* dims x sources */
    double *offset;
    double *noise;       /* for each of the space's channels */
    double least_noise;  /* in x; 0 for TSL_LEAST_NOISE */
    double photon_share; /* of the noise, which grows with the brightness */
    size_t n_locked;     /* the first columns, which keep their direction */
    bool holds_noise;    /* it is no parameter of the criterion */
    TslSourceModel *sources;

    /* GMM-PARAFAC's free mixture, and each source's variance in each component once it is
     * decomposed; otherwise NULL. The components then take the place of the joint classes. */
    TslClassSums *mixture;
    double *component_variances;
    bool awaits_mixing; /* the mixture has not been decomposed yet */

    TslRoom *room; /* which takes the place of `mixing`; or NULL */
};

/* The law of x given one joint class. */
typedef struct {
    size_t labels[TSL_MAX_JOINT_SOURCES];
    double source_means[TSL_MAX_JOINT_SOURCES];
    double source_variances[TSL_MAX_JOINT_SOURCES];
    double mean[TSL_MAX_DIMS];
    double precision[TSL_MAX_DIMS * TSL_MAX_DIMS];
    double log_determinant; /* of the covariance */
} TslClassLaw;

/* Its mean square in the prior's domain; 0 until that is known. */
double tsl_source_power(const TslSourceModel *source);

void tsl_normalise_weights(TslSourceModel *source);

/* Without a prior, and with the space's noise. The sources are the first dimensions, or if there
 * are too few of those, a fan of directions. */
TslModel *tsl_model_new(const TslWhitening *whitening, size_t n_sources);
TslModel *tsl_model_copy(const TslModel *model);
void tsl_model_assign(TslModel *model, const TslModel *other);
void tsl_model_free(TslModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslModel, tsl_model_free)

/* Moves every parameter `share` of the way to the other model's. */
void tsl_model_blend(TslModel *model, const TslModel *other, double share);

/* Goes on by `share` of the way that the mixing matrix, noise and classes have come from `earlier`.
 */
void tsl_model_extrapolate(TslModel *model, const TslModel *earlier, double share);

size_t tsl_model_count_joint(const TslModel *model);

/* Each source's label in a joint class; the last source counts fastest. */
void tsl_model_split_class(const TslModel *model, size_t joint_class, size_t *labels);

/* Sums in single precision resolve no smaller share of the signal. With less noise, their rounding
 * would give a flat source an unbounded likelihood. */
#define TSL_LEAST_NOISE 1e-6

/* Newly allocated: the covariance of the noise in x, with that much added; dims x dims. */
double *tsl_model_noise_covariance(const TslModel *model);

/* What one site tells of its sources through errors of that covariance C: gains = A' C^-1, and
 * precision = A' C^-1 A. */
void tsl_model_weigh_data(const TslModel *model, const double *covariance, double *gains,
                          double *precision);

/* Newly allocated: the linear estimate of the sources from x, sources x dims. */
double *tsl_model_unmixing(const TslModel *model);

/* Gives the model the inverse of a square unmixing of the first dimensions. */
void tsl_model_set_unmixing(TslModel *model, const double *unmixing);

/* Newly allocated: the variance of the noise that is left in each linear estimate. */
double *tsl_model_source_noise(const TslModel *model);

/* False when the covariance is not positive definite. */
bool tsl_model_class_law(const TslModel *model, const double *noise_covariance, size_t joint_class,
                         TslClassLaw *law);

/* Replaces source `j` by (f - shift) / scale; the law of x stays the same. */
void tsl_model_rescale(TslModel *model, size_t j, double shift, double scale);

/* The mean and standard deviation of a source's values. */
typedef struct {
    double shift, scale;
} TslScaling;

/* Gives each source zero mean and unit variance. `scalings` may be NULL, or receives what each
 * source had. */
void tsl_model_normalise(TslModel *model, TslScaling *scalings);

/* A GDestroyNotify. */
void tsl_model_destroy(gpointer model);
