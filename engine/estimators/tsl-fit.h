/* An estimator at work on one set of planes, and the table of functions that makes an estimator. */
#pragma once

#include "estimators/tsl-criterion.h"
#include "model/tsl-label-field.h"
#include "model/tsl-result.h"

typedef struct TslFit TslFit;

typedef struct {
    double objective; /* for each site; more is better */
    const char *objective_name;
    bool has_converged;
} TslProgress;

typedef struct {
    bool has_labels;
    bool is_random; /* its objective wanders, so it cannot stall */
    /* `begin` may set `state`, which `end` frees; either may be NULL. */
    void (*begin)(TslFit *fit);
    void (*end)(TslFit *fit);
    TslProgress (*iterate)(TslFit *fit);
    /* Fills in the planes of `sources`. Returns the normalised model that goes with them. */
    TslModel *(*read)(TslFit *fit, TslDetail detail, TslSource *sources);
} TslMethod;

extern const TslMethod tsl_method_vb;
extern const TslMethod tsl_method_jmap;
extern const TslMethod tsl_method_gibbs;
extern const TslMethod tsl_method_fastica;

const TslMethod *tsl_method_for(TslEstimator estimator);

struct TslFit {
    const TslMethod *method;
    void *state;
    TslSettings settings;
    TslHyperparameters hyper;
    GCancellable *cancellable; /* borrowed; may be NULL */
    TslModel *model;
    TslGrid grid;
    TslPlanes *planes;    /* of a method without labels */
    TslLabelField *field; /* of one with */
    size_t n_settling;    /* sweeps to go before the labels are fit to learn from */
    uint32_t n_sweeps;
};

/* What one sweep found. */
typedef struct {
    TslSweepTotals *totals;
    TslClassSums *sums;
    TslCriterion criterion;
    double n_sites;
} TslFindings;

void tsl_findings_clear(TslFindings *findings);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslFindings, tsl_findings_clear)

/* Starts from a copy of `model`. */
TslFit *tsl_fit_new(TslPlanes *planes, const TslModel *model, const TslSettings *settings,
                    GCancellable *cancellable);
void tsl_fit_free(TslFit *fit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslFit, tsl_fit_free)

/* Takes other settings and keeps the labels. False, with nothing changed, when that cannot be. */
bool tsl_fit_configure(TslFit *fit, const TslSettings *settings);

TslProgress tsl_fit_iterate(TslFit *fit);

/* For methods with labels: updates them all under `model`, which must be the fit's up to scale, and
 * records the class shares. `pass` gives the decision and where outputs go. */
TslFindings tsl_fit_sweep(TslFit *fit, const TslModel *model, TslPass pass);

/* The objective of a sweep whose labels were weighed. */
TslProgress tsl_fit_likelihood(const TslFit *fit, const TslFindings *findings);

/* Whether a step that gains this many nats is too small to matter. */
bool tsl_gain_is_negligible(double gain, double n_sites);
