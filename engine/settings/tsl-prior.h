/* Every named prior is a choice of parts: a domain, a law for the values there, and whether
 * neighbours are tied. */
#pragma once

#include "data/tsl-dataset.h"
#include "settings/tsl-settings.h"

typedef enum {
    TSL_LAW_NONE, /* the estimator has no use for a prior */
    TSL_LAW_CLASSES,
    TSL_LAW_POTENTIAL, /* as a hidden variance at each site */
    TSL_LAW_AR,        /* as a variance at each frequency */
    TSL_LAW_MA,
    TSL_LAW_NON_NEGATIVE, /* nothing but being at least zero */
} TslLaw;

typedef struct {
    TslDomain domain;
    TslLaw law;
    bool ties_neighbours; /* by alpha: their labels, or their variances */
    bool shares_labels;   /* one field serves all sources */
    bool owns_domain;     /* no other may be chosen */

    size_t n_classes;        /* 0 where it is a setting */
    bool has_equal_classes;  /* in weight and variance */
    bool follows_neighbours; /* inside a region, so do the values */

    TslPotential potential;
    bool takes_potential; /* from the settings */

    /* For comparing priors: the transform keeps volume and ties look only at earlier sites, so that
     * the objective is a true density of the data. */
    bool is_causal;
} TslPriorParts;

/* A prior that is still left open counts as `cgm`. */
TslPriorParts tsl_prior_parts(const TslSettings *settings);

/* Outside the values themselves, everything is symmetric about zero. */
static inline bool tsl_prior_has_means(const TslPriorParts *prior)
{
    return prior->domain == TSL_DOMAIN_VALUES;
}

/* Why the prior, its domain and the estimator do not go together on this kind of data, as a
 * translated sentence that need not be freed; NULL when they do. */
const char *tsl_settings_refusal(const TslSettings *settings, TslKind kind);
