/* An estimator at work on one set of planes. */
#pragma once

#include "methods/tsl-methods.h"

#define TSL_LAPLACE_DRAWS ((size_t)1000)

typedef struct TslFit TslFit;

typedef struct {
    double objective; /* for each site; more is better */
    const char *objective_name;
    TslStatus status;
    double length; /* of the step, in any measure that shrinks toward convergence */
    TslStepRecord step;
} TslReport;

/* How an estimator drives a method. */
typedef struct {
    bool can_stall; /* its objective should rise until it converges */
    /* `begin` may set `state`, which `end` frees; either may be NULL. */
    void (*begin)(TslFit *fit, TslPlanes *planes);
    void (*end)(TslFit *fit);
    TslReport (*iterate)(TslFit *fit);
    /* Fills in the planes of `sources`, in the prior's domain, and returns the normalised model
     * that goes with them. NULL reads the hidden variables as they are. */
    TslModel *(*read)(TslFit *fit, TslDetail detail, TslSource *sources);
    /* Adds to the method's memory; may be NULL. */
    void (*measure)(const TslProblemShape *shape, double n_sites, TslMemoryEstimate *need);
} TslScheme;

extern const TslScheme tsl_scheme_vb, tsl_scheme_jmap, tsl_scheme_gibbs, tsl_scheme_laplace,
    tsl_scheme_direct, tsl_scheme_gmm_parafac;

const TslScheme *tsl_scheme_for(const TslSettings *settings);

struct TslFit {
    const TslScheme *scheme;
    void *state;
    TslSettings settings;
    GCancellable *cancellable; /* borrowed; may be NULL */
    TslGrid grid;              /* the domain's */
    TslModel *model;
    TslHidden *hidden;

    /* Normalised models drawn from the posterior, chain by chain in turn; perhaps none. */
    GPtrArray *draws;
    size_t n_chains;      /* 0 where the draws are independent */
    TslHidden **chains;   /* that many, borrowed */
    const TslModel *mean; /* of the draws, where results show that; else NULL */
    double log_evidence;
};

/* Starts from a copy of `model`, on planes in its domain. It takes over the hidden variables of
 * `earlier`, which may be NULL, if they suit. */
TslFit *tsl_fit_new(TslPlanes *planes, const TslModel *model, const TslPlan *plan, TslFit *earlier,
                    GCancellable *cancellable);
void tsl_fit_free(TslFit *fit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslFit, tsl_fit_free)

/* As a scheme's `read` does. */
TslModel *tsl_fit_read(TslFit *fit, TslDetail detail, TslSource *sources);

#define TSL_LEAST_THINNING 4

/* For schemes: with many sites the posterior of classes' parameters is Gaussian, and only narrows
 * as more are added. So its shape is taken from tiles of about `max_sites`. NULL where the planes
 * are at most TSL_LEAST_THINNING times that, or the method is not joint labels, whose mode is the
 * posterior's. */
TslPlanes *tsl_fit_sample(const TslFit *fit, TslPlanes *planes, size_t max_sites);

/* For schemes: what a step of the hidden variables amounts to. */
TslReport tsl_fit_report(const TslFit *fit, TslProgress progress);

/* For schemes: a `read` of one set of hidden variables. */
TslModel *tsl_read_hidden(TslHidden *hidden, TslDecision decision, TslDetail detail,
                          TslSource *sources);

/* Fills the draws, where the method has a Gaussian of its own about the parameters. */
void tsl_fit_collect_draws(TslFit *fit);
