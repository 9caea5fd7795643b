/* The hidden variables of one model on one set of planes, and the families that keep them.
 *
 * A family knows how to update its hidden variables and the parameters given those. Estimators
 * differ only in what they ask of a step: to weigh, to pick the best, or to draw. */
#pragma once

#include <gio/gio.h>

#include "core/tsl-random.h"
#include "inference/tsl-criterion.h"
#include "methods/tsl-route.h"

typedef struct TslHidden TslHidden;

typedef struct {
    TslDecision decision;
    bool moves;  /* the criterion's parameters */
    bool learns; /* the rest of the prior: weights, alpha, shapes, filters */
} TslStep;

typedef struct {
    double objective; /* for each site; more is better */
    const char *objective_name;
    bool is_likelihood; /* the objective is the data's log-density, or a bound on it */
    double gain;        /* about how many nats the step gained */
    bool is_stuck;      /* its steps are tiny although there is far to go */
} TslProgress;

typedef struct {
    bool takes_momentum; /* its state survives a change of the model between steps */
    /* `begin` sets `state`, which `end` frees. */
    void (*begin)(TslHidden *hidden, TslPlanes *planes);
    void (*end)(TslHidden *hidden);
    TslProgress (*step)(TslHidden *hidden, TslStep step);
    /* Given the hidden variables of the last step, and valid until the next. May be NULL. */
    TslCriterion (*criterion)(const TslHidden *hidden);
    /* Fills in the planes of `sources`, on the domain's grid and the model's scale. It changes
     * nothing. */
    void (*read)(TslHidden *hidden, TslDecision decision, TslDetail detail, TslSource *sources);
} TslFamily;

/* One for each TslRoute. */
extern const TslFamily tsl_joint_labels, tsl_site_variances, tsl_mean_field, tsl_noiseless_ica,
    tsl_shared_labels, tsl_non_negative;

struct TslHidden {
    const TslFamily *family;
    void *state;
    TslModel *model; /* borrowed, and updated by the steps */
    TslSettings settings;
    GCancellable *cancellable; /* borrowed; may be NULL */
    TslGrid grid;
    double n_sites; /* observed */
    gsl_rng *random;
    size_t n_settling; /* steps to go before the hidden variables are fit to learn from */

    /* Of tsl_hidden_climb(). */
    TslModel *last_step;
    TslProgress last_progress;
    size_t n_rises;
    size_t n_climbs;
    TslModel *milestone;
    double milestone_objective;
};

const TslFamily *tsl_family_for(const TslModel *model, const TslSettings *settings);

/* Hidden variables with another `stream` draw other random numbers. */
TslHidden *tsl_hidden_new(const TslFamily *family, TslPlanes *planes, TslModel *model,
                          const TslSettings *settings, size_t stream, GCancellable *cancellable);
void tsl_hidden_free(TslHidden *hidden);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslHidden, tsl_hidden_free)

/* Goes on with another model and settings. False, with nothing changed, unless only the estimator,
 * alpha or the hyperparameters differ. */
bool tsl_hidden_adopt(TslHidden *hidden, TslModel *model, const TslSettings *settings);

/* While settling, a step only weighs the hidden variables. */
TslProgress tsl_hidden_step(TslHidden *hidden, TslStep step);

/* A step that weighs, moves and learns. Where such steps creep, it adds Nesterov's momentum, which
 * it drops whenever the objective falls. */
TslProgress tsl_hidden_climb(TslHidden *hidden);

bool tsl_hidden_has_converged(const TslHidden *hidden, TslProgress progress);

/* Climbs until convergence, or for `limit` steps. */
TslProgress tsl_hidden_ascend(TslHidden *hidden, size_t limit);

/* For families. */
bool tsl_hidden_learns_alpha(const TslHidden *hidden, size_t source);
double tsl_hidden_move(TslHidden *hidden, TslDecision decision, int max_steps);

/* The objective of hard labels: the log-posterior of them and the parameters, but for an image's
 * normaliser. */
TslProgress tsl_log_posterior(const TslCriterion *criterion, const TslHidden *hidden,
                              const double *agreements);
