/* What a user chooses about a run, and the one table that describes each choice to the command
 * line, the sidebar and the summary. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/tsl-limits.h"

/* The value of a setting that Teasel chooses from the data. */
#define TSL_AUTO (-1)

/* In place of a source's index: every source. */
#define TSL_ALL_SOURCES SIZE_MAX

typedef enum {
    TSL_PRIOR_AUTO = TSL_AUTO,
    TSL_PRIOR_IGM,
    TSL_PRIOR_CGM,
    TSL_PRIOR_TWO_LEVEL,
    TSL_PRIOR_GAUSS_MARKOV,
    TSL_PRIOR_ENERGY,
    TSL_PRIOR_STUDENT,
    TSL_PRIOR_GAUSSIAN,
    TSL_PRIOR_MA,
    TSL_PRIOR_AR,
    TSL_PRIOR_SEPARABLE,
    TSL_PRIOR_MARKOV,
    TSL_PRIOR_MOMENTS,
    TSL_N_PRIORS,
} TslPrior;

/* Those before this have a law that can be drawn from. */
#define TSL_N_PRIOR_LAWS TSL_PRIOR_MOMENTS

typedef enum {
    TSL_POTENTIAL_QUADRATIC,
    TSL_POTENTIAL_POWER,
    TSL_POTENTIAL_ENTROPY,
    TSL_POTENTIAL_TRUNCATED,
    TSL_POTENTIAL_RATIONAL,
    /* These are not offered as such: they are what `energy` and `student` come to. */
    TSL_POTENTIAL_VARIANCE_GAMMA,
    TSL_POTENTIAL_STUDENT,
} TslPotential;

typedef enum {
    TSL_DOMAIN_AUTO = TSL_AUTO,
    TSL_DOMAIN_VALUES,
    TSL_DOMAIN_DIFFERENCES,
    TSL_DOMAIN_TIME_FREQUENCY,
    TSL_DOMAIN_FREQUENCY, /* not offered: it is where `ar` and `ma` work */
} TslDomain;

typedef enum {
    TSL_ESTIMATOR_VB,
    TSL_ESTIMATOR_MEAN_FIELD,
    TSL_ESTIMATOR_JMAP,
    TSL_ESTIMATOR_GIBBS,
    TSL_ESTIMATOR_LAPLACE,
    TSL_ESTIMATOR_FASTICA,
    TSL_ESTIMATOR_GMM_PARAFAC,
    TSL_N_ESTIMATORS,
} TslEstimator;

typedef enum {
    TSL_START_AUTO = TSL_AUTO, /* the best of several */
    TSL_START_FASTICA,
    TSL_START_RANDOM,
    TSL_START_GIVEN,
} TslStart;

/* The scale on which non-negative sources are shown and exported. */
typedef enum {
    TSL_AMOUNTS_STANDARD,
    TSL_AMOUNTS_FRACTIONS,
    TSL_AMOUNTS_INPUT,
} TslAmounts;

/* Weak priors, for white data and sources of about unit variance. Variances are inverse gamma. */
typedef struct {
    double mixing_deviation;
    double mean_deviation;
    double variance_shape, variance_scale;
    double noise_shape;
    double noise_scale;  /* a share of what the other channels leave unexplained */
    double noise_spread; /* of ln noise across the channels */
} TslHyperparameters;

/* A plain value: copy it by assignment. */
typedef struct {
    int n_sources;
    TslPrior prior;
    TslPotential potential;
    int order;
    int n_classes[TSL_MAX_SOURCES];
    double alpha[TSL_MAX_SOURCES];
    TslEstimator estimator;
    TslStart start;
    const char *given_mixing; /* for TSL_START_GIVEN; see tsl-given-mixing.h */
    int n_held;               /* the first columns of that, which keep their direction */
    int n_components;
    TslDomain domain;
    int hop;
    int is_non_negative;
    int shares_labels;
    int has_full_covariance;
    int spectra_vary;
    TslAmounts amounts;
    int locks_spectra;
    int is_textbook;
    int finds_glitches, finds_clipping, finds_drift, finds_jumps, finds_paper, finds_main_ink;
    int least_knot_span;
    int is_two_sided, registers, is_room;
    int takes_density;
    const char *painting; /* see tsl-painting.h */
    TslHyperparameters hyper;
    int max_iterations;
    int seed;
    int n_threads;
    size_t n_listed; /* the length of the per-source lists that were parsed; 0 if none was */
} TslSettings;

typedef enum {
    TSL_SETTING_SOURCES,
    TSL_SETTING_PRIOR,
    TSL_SETTING_POTENTIAL,
    TSL_SETTING_ORDER,
    TSL_SETTING_CLASSES,
    TSL_SETTING_ALPHA,
    TSL_SETTING_ESTIMATOR,
    TSL_SETTING_START,
    TSL_SETTING_HOLD,
    TSL_SETTING_COMPONENTS,
    TSL_SETTING_DOMAIN,
    TSL_SETTING_HOP,

    TSL_SETTING_NON_NEGATIVE,
    TSL_SETTING_AMOUNTS,
    TSL_SETTING_VARIABILITY,
    TSL_SETTING_SHARED_LABELS,
    TSL_SETTING_FULL_COVARIANCE,
    TSL_SETTING_LOCK_SPECTRA,
    TSL_SETTING_TEXTBOOK,
    TSL_SETTING_DENSITY,
    TSL_SETTING_GLITCHES,
    TSL_SETTING_CLIPPING,
    TSL_SETTING_DRIFT,
    TSL_SETTING_KNOTS,
    TSL_SETTING_JUMPS,
    TSL_SETTING_PAPER,
    TSL_SETTING_MAIN_INK,
    TSL_SETTING_TWO_SIDED,
    TSL_SETTING_REGISTER,
    TSL_SETTING_ROOM,
    TSL_SETTING_MIXING_DEVIATION,
    TSL_SETTING_MEAN_DEVIATION,
    TSL_SETTING_VARIANCE_SHAPE,
    TSL_SETTING_VARIANCE_SCALE,
    TSL_SETTING_NOISE_SHAPE,
    TSL_SETTING_NOISE_SCALE,
    TSL_SETTING_NOISE_SPREAD,
    TSL_SETTING_ITERATIONS,
    TSL_SETTING_SEED,
    TSL_SETTING_THREADS,
    TSL_N_SETTINGS,
} TslSettingId;

typedef enum {
    TSL_VALUE_CHOICE, /* an index into `choices` */
    TSL_VALUE_INTEGER,
    TSL_VALUE_REAL,
    TSL_VALUE_SWITCH, /* 0 or 1, spelt "off" and "on" */
} TslValueType;

/* What a change of a setting does to a run that is under way. */
typedef enum {
    TSL_CHANGE_REPLANS,  /* a new plan goes on from the present sources, if they are as many */
    TSL_CHANGE_GOES_ON,  /* the plan stays, with the new value */
    TSL_CHANGE_RESTARTS, /* the run begins again */
} TslChangeEffect;

/* These are in tsl-prior.h and tsl-estimator-table.h. */
typedef struct TslPriorParts TslPriorParts;
typedef struct TslPriorInfo TslPriorInfo;
typedef struct TslEstimatorInfo TslEstimatorInfo;

/* `name` is fixed. Pass `label` and `help`, here and below, through gettext. */
typedef struct {
    const char *name;
    const char *label;
    const char *help;
    const char *abbreviation; /* the same in every language; or NULL */
    union {
        const TslPriorInfo *prior;
        const TslEstimatorInfo *estimator;
    };
} TslChoice;

typedef struct {
    const char *name; /* of the option, and of the key in a summary */
    const char *label;
    const char *help;
    TslValueType type;
    const TslChoice *choices; /* `max` + 1 of them; a switch has them too */
    double min, max;
    bool allows_auto;
    bool per_source;
    bool advanced;
    bool is_of_instrument; /* it is about the observation; Auto stays in a result */
    size_t offset;         /* of the field in TslSettings */
    TslChangeEffect on_change;
    /* Whether it has any effect; NULL where it always has. */
    bool (*applies)(const TslSettings *settings, const TslPriorParts *prior);
} TslSettingInfo;

TslSettings tsl_settings_default(void);
const TslSettingInfo *tsl_setting_info(TslSettingId id);

/* Its abbreviation, or else its translated label. */
const char *tsl_choice_short_name(TslSettingId id, size_t index);

/* Whether the setting has any effect, given the others. While the prior is left open, those of the
 * usual priors apply. */
bool tsl_settings_applies(const TslSettings *settings, TslSettingId id);

/* Any setting as a number, or TSL_AUTO. `source` counts only for a per-source setting. */
double tsl_settings_get(const TslSettings *settings, TslSettingId id, size_t source);
void tsl_settings_set(TslSettings *settings, TslSettingId id, size_t source, double value);

/* Whether the two agree on this setting, for every source. */
bool tsl_settings_agree(const TslSettings *a, const TslSettings *b, TslSettingId id);
void tsl_settings_take(TslSettings *settings, const TslSettings *from, TslSettingId id);

/* Reads a value as the command line spells it: "cgm", "auto", "0.8", "2,3,3"; or a start,
 * "1,0;0.5,1". */
bool tsl_settings_parse(TslSettings *settings, TslSettingId id, const char *text, GError **error);

/* The alpha above which an image's labels form regions. */
double tsl_critical_alpha(size_t n_classes);

/* Whether the user has told sources apart by their place. */
bool tsl_settings_tell_apart(const TslSettings *settings, size_t n_sources);
