/* A method is one way of keeping the hidden variables and of moving the parameters. Its descriptor
 * owns all that is particular to it. The table of them is in methods/tsl-methods.c. */
#pragma once

#include <gio/gio.h>

#include "inference/tsl-criterion.h"
#include "model/tsl-result.h"

typedef struct TslHidden TslHidden;
typedef struct TslTrialData TslTrialData;

typedef struct {
    double objective; /* for each site; more is better */
    const char *objective_name;
    bool is_likelihood; /* the objective is the data's log-density, or a bound on it */
    double gain;        /* about how many nats the step gained */
    bool is_stuck;      /* its steps are tiny although there is far to go */
    bool has_ended;     /* from a method without a prior, whose gain is in a measure of its own */
    TslStage stage;
    const char *detail; /* as in a TslStepRecord */
    TslStep made;       /* set by tsl_hidden_step() */
} TslProgress;

/* A problem, as far as it decides which method runs and what that costs. */
typedef struct {
    const TslSettings *settings;
    TslPriorParts prior;
    TslKind kind; /* of the grid in the prior's domain */
    size_t n_dims, n_sources;
    double n_classes; /* of all sources */
    double n_joint;   /* combinations of their labels */
    double n_busy;    /* sources that are worked on at once */
} TslProblemShape;

/* In bytes; a method gives the first four, for each site of the prior's domain. */
typedef struct {
    double fit;     /* held from the first iteration on */
    double begun;   /* the part of that which is held from the start */
    double work;    /* on top of it, while starting or iterating */
    double reading; /* on top of a result, while that is being read */
    double result;  /* for each that is kept */
    double slack;   /* for what does not grow with the grid */
} TslMemoryEstimate;

#define TSL_PLANE_BYTES 4.0
#define TSL_LABEL_BYTES 1.0

/* What one iteration does, part by part. */
typedef struct {
    const char *name; /* to pass through gettext */
    TslFormula parameters, hidden, sources;
} TslIterationText;

/* What `--start auto` does after the first guess. */
typedef enum {
    TSL_TRIES_SEVERAL_STARTS,
    TSL_TRIES_ONE_START, /* one is as good as another, and costs as much as the run */
    TSL_TRIES_NO_START,  /* the method finds its own way */
} TslStartPolicy;

struct TslMethod {
    const char *name;  /* fixed; it stands in summaries and projects */
    const char *label; /* to pass through gettext, like the reasons below */

    /* What it accepts. The first method in the table that suits a problem takes it. */
    bool (*suits)(const TslProblemShape *shape);
    /* Why it cannot, or NULL. Either function may be NULL itself. */
    const char *(*refuse)(const TslProblemShape *shape);
    const char *(*refuse_more_sources)(const TslProblemShape *shape); /* than dimensions */
    bool joins_sources; /* so TSL_MAX_JOINT_SOURCES and TSL_MAX_DIMS hold */
    bool joins_labels;  /* so TSL_MAX_JOINT_CLASSES does */

    /* Its start. The guess has no prior yet. */
    TslModel *(*guess)(const TslTrialData *data, const TslSettings *settings);
    TslStartPolicy starts;
    bool needs_fitted_start;
    bool holds_alpha; /* so the start must learn it */

    TslMemoryEstimate (*measure)(const TslProblemShape *shape);
    bool gives_only_values; /* no labels, variances or deviations */

    /* Its iteration. `begin` sets the hidden variables' `state`, which `end` frees. */
    bool takes_momentum;  /* the state survives a change of the model between steps */
    bool follows_changes; /* and a change of alpha, the estimator or the hyperparameters */
    void (*begin)(TslHidden *hidden, TslPlanes *planes);
    void (*end)(TslHidden *hidden);
    TslProgress (*step)(TslHidden *hidden, TslStep step);
    /* Given the hidden variables of the last step, and valid until the next. May be NULL. */
    TslCriterion (*criterion)(const TslHidden *hidden);
    /* Without one: a new model, drawn from a Gaussian about the present one. May be NULL too. */
    TslModel *(*draw)(const TslHidden *hidden);
    /* Fills in the planes of `sources`, on the domain's grid and the model's scale. It changes
     * nothing. */
    void (*read)(TslHidden *hidden, TslDecision decision, TslDetail detail, TslSource *sources);
    TslIterationText (*describe)(const TslStepRecord *step);

    /* Applying it: what infers the sources of new data, or NULL where they are only unmixed. */
    const TslMethod *applier;
    /* Dims x data channels, for data that are not to be centred; or NULL. */
    double *(*project_uncentred)(const TslEstimate *estimate);
};
