/* An estimator at work on one set of planes, and the table of functions that makes an estimator. */
#pragma once

#include "inference/tsl-hidden.h"

typedef struct TslFit TslFit;

typedef struct {
    double objective; /* for each site; more is better */
    const char *objective_name;
    TslStatus status;
    double step; /* its size, in any measure that shrinks toward convergence */
} TslReport;

typedef struct {
    bool can_stall; /* its objective should rise until it converges */
    /* `begin` may set `state`, which `end` frees; either may be NULL. */
    void (*begin)(TslFit *fit, TslPlanes *planes);
    void (*end)(TslFit *fit);
    TslReport (*iterate)(TslFit *fit);
    /* Fills in the planes of `sources`, in the prior's domain. Returns the normalised model that
     * goes with them. */
    TslModel *(*read)(TslFit *fit, TslDetail detail, TslSource *sources);
} TslMethod;

extern const TslMethod tsl_method_vb;
extern const TslMethod tsl_method_jmap;
extern const TslMethod tsl_method_gibbs;
extern const TslMethod tsl_method_laplace;
extern const TslMethod tsl_method_fastica;
extern const TslMethod tsl_method_gmm_parafac;

struct TslFit {
    const TslMethod *method;
    void *state;
    TslSettings settings;
    GCancellable *cancellable; /* borrowed; may be NULL */
    TslGrid grid;              /* the domain's */
    TslModel *model;
    TslHidden *hidden; /* NULL without a prior */

    /* Normalised models drawn from the posterior, chain by chain in turn; perhaps none. */
    GPtrArray *draws;
    size_t n_chains; /* 0 where the draws are independent */
    double log_evidence;
};

/* Starts from a copy of `model`, on planes in its domain. It takes over the hidden variables of
 * `earlier`, which may be NULL, if they suit. */
TslFit *tsl_fit_new(TslPlanes *planes, const TslModel *model, const TslSettings *settings,
                    TslFit *earlier, GCancellable *cancellable);
void tsl_fit_free(TslFit *fit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslFit, tsl_fit_free)

/* For methods: what a step of the hidden variables amounts to. */
TslReport tsl_fit_report(const TslFit *fit, TslProgress progress);

/* For methods: a `read` of one set of hidden variables. */
TslModel *tsl_fit_read(TslHidden *hidden, TslDecision decision, TslDetail detail,
                       TslSource *sources);
