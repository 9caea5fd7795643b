/* The hidden variables of one model on one set of planes, as a method keeps them. Estimators differ
 * only in what they ask of a step: to weigh, to pick the best, or to draw. */
#pragma once

#include <gio/gio.h>

#include "core/tsl-random.h"
#include "inference/tsl-method.h"
#include "priors/tsl-label-prior.h"

struct TslHidden {
    const TslMethod *method;
    void *state;
    TslModel *model; /* borrowed, and updated by the steps */
    TslSettings settings;
    GCancellable *cancellable; /* borrowed; may be NULL */
    TslGrid grid;
    double n_sites; /* observed */
    /* For each label map, the class from 1 that each site is painted with, or 0; or NULL. */
    uint8_t *held;
    gsl_rng *random;
    size_t n_steps;
    size_t n_settling; /* steps to go before the hidden variables are fit to learn from */

    /* Of tsl_hidden_climb(). */
    TslModel *last_step;
    TslProgress last_progress;
    size_t n_rises;
    size_t n_climbs;
    TslModel *milestone;
    double milestone_objective;
};

/* Hidden variables with another `stream` draw other random numbers. */
TslHidden *tsl_hidden_new(const TslMethod *method, TslPlanes *planes, TslModel *model,
                          const TslSettings *settings, size_t stream, GCancellable *cancellable);
void tsl_hidden_free(TslHidden *hidden);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslHidden, tsl_hidden_free)

/* Goes on with another model and settings. False, with nothing changed, unless only the estimator,
 * alpha or the hyperparameters differ. */
bool tsl_hidden_adopt(TslHidden *hidden, const TslMethod *method, TslModel *model,
                      const TslSettings *settings);

/* While settling, a step only weighs the hidden variables. */
TslProgress tsl_hidden_step(TslHidden *hidden, TslStep step);

/* A step that weighs, moves and learns. Where such steps creep, it adds Nesterov's momentum, which
 * it drops whenever the objective falls. */
TslProgress tsl_hidden_climb(TslHidden *hidden);

bool tsl_hidden_has_converged(const TslHidden *hidden, TslProgress progress);

/* Climbs until convergence, or for `limit` steps. */
TslProgress tsl_hidden_ascend(TslHidden *hidden, size_t limit);

/* For a frame that this step has made. */
TslStepRecord tsl_hidden_record(const TslHidden *hidden, TslStage stage, TslProgress progress);

/* For methods. */
bool tsl_hidden_learns_alpha(const TslHidden *hidden, size_t source);
/* One step for the weights and alpha that all sources share. Returns about what it gains. */
double tsl_learn_shared_labels(TslHidden *hidden, TslDecision decision,
                               const TslLabelCounts *counts);

static inline const uint8_t *tsl_hidden_held(const TslHidden *hidden, size_t map)
{
    return hidden->held ? hidden->held + map * tsl_grid_sites(hidden->grid) : NULL;
}

double tsl_hidden_move(TslHidden *hidden, TslDecision decision, int max_steps);

/* The objective of hard labels: the log-posterior of them and the parameters, but for an image's
 * normaliser. */
TslProgress tsl_log_posterior(const TslCriterion *criterion, const TslHidden *hidden,
                              const double *agreements);
