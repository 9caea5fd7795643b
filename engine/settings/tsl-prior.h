/* Every named prior is a choice of parts: a domain, a law for the values there, and whether
 * neighbours are tied. */
#pragma once

#include "data/tsl-dataset.h"
#include "settings/tsl-settings.h"

typedef enum {
    TSL_LAW_NONE, /* none is assumed, or the estimator has no use for one */
    TSL_LAW_CLASSES,
    TSL_LAW_POTENTIAL, /* as a hidden variance at each site */
    TSL_LAW_AR,        /* as a variance at each frequency */
    TSL_LAW_MA,
    TSL_LAW_NON_NEGATIVE, /* a brightness, times fractions that are Dirichlet in each class */
} TslLaw;

struct TslPriorParts {
    TslDomain domain;
    size_t hop; /* between the frames of that domain, if it has any and the hop is known */
    TslLaw law;
    bool ties_neighbours; /* by alpha: their labels, or their variances */
    bool shares_labels;   /* one field serves all sources */
    bool owns_domain;     /* no other may be chosen */
    bool is_convolutive;  /* the sources are in a room, with a matrix for each frequency */

    size_t n_classes;         /* 0 where it is a setting */
    bool has_equal_classes;   /* in weight and variance */
    bool follows_neighbours;  /* inside a region, so do the values */
    bool has_full_covariance; /* the sources are not independent in a class */
    bool spectra_vary;        /* from site to site, by more than the noise */
    bool is_textbook;         /* the sources stay unknowns, beside their labels */

    TslPotential potential;
    bool takes_potential; /* from the settings */
};

/* Static strings. */
typedef struct {
    const char *text;    /* as tsl-formula.h reads it; NULL for none */
    const char *meaning; /* to pass through gettext */
} TslFormula;

struct TslPriorInfo {
    TslPriorParts parts;
    TslFormula formulas[2]; /* where the second is missing, it is the potential */
};

extern const TslChoice tsl_prior_table[TSL_N_PRIORS];

/* A prior that is still left open counts as `cgm`. */
TslPriorParts tsl_prior_parts(const TslSettings *settings);

/* Outside the values themselves, everything is symmetric about zero. */
static inline bool tsl_prior_has_means(const TslPriorParts *prior)
{
    return prior->domain == TSL_DOMAIN_VALUES;
}

static inline bool tsl_prior_has_classes(const TslPriorParts *prior)
{
    return prior->law == TSL_LAW_CLASSES;
}

static inline bool tsl_prior_has_potential(const TslPriorParts *prior)
{
    return prior->law == TSL_LAW_POTENTIAL;
}

static inline bool tsl_prior_has_filter(const TslPriorParts *prior)
{
    return prior->domain == TSL_DOMAIN_FREQUENCY;
}

static inline bool tsl_prior_is_white_gaussian(const TslPriorParts *prior)
{
    return tsl_prior_has_potential(prior) && prior->potential == TSL_POTENTIAL_QUADRATIC;
}

/* Whether it has labels on the data's own grid, which strokes can then hold. */
static inline bool tsl_has_site_labels(const TslPriorParts *prior)
{
    return (tsl_prior_has_classes(prior) || prior->shares_labels) &&
           prior->domain == TSL_DOMAIN_VALUES;
}
