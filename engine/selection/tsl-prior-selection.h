/* Compares priors by how briefly they describe the same sample. Each gets its own unmixing matrix
 * and a form whose density is a true one, so that the scores are likelihoods of the same data. */
#pragma once

#include "methods/tsl-methods.h"

typedef struct {
    TslPrior prior;
    TslDomain domain;
    double score;     /* as in a TslTrial */
    size_t n_sources; /* the components that were judged */
    /* For each, from the most to the least: nats a site that it saves against white Gaussian noise,
     * less what chance alone would save. */
    double savings[TSL_MAX_SOURCES];
    double kurtosis;   /* the mean of their excess */
    size_t n_apparent; /* those that save anything, or are too strong to be noise */
} TslPriorScore;

/* On `n_sources` components. Tries the priors that `settings` leaves open, or else the one that
 * they name, and appends a TslTrial for each of several to `trials`. */
TslPriorScore tsl_select_prior(const TslTrialData *data, size_t n_sources,
                               const TslSettings *settings, GArray *trials);

/* Sets each K that `settings` leaves open, from the sources that the model's mixing matrix gives,
 * and appends a TslTrial for each that was tried. Where any column may end at any source, their
 * scores are pooled. */
void tsl_choose_classes(const TslTrialData *data, const TslModel *model, bool is_pooled,
                        TslSettings *settings, GArray *trials);
