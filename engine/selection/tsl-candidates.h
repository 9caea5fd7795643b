/* The priors that compete where the prior or its domain is left open. */
#pragma once

#include "inference/tsl-trial.h"

#define TSL_MAX_CANDIDATES ((size_t)8)

/* A set of them, a bit for each. */
typedef unsigned TslCandidateSet;

/* The one that these settings name; none if they name no candidate. */
TslCandidateSet tsl_candidate_of(const TslSettings *settings);

typedef struct {
    TslSettings settings;
    double bias; /* an error that its halves cannot see, as a share of a source's power */
} TslCandidate;

/* Those that the settings and the data leave open, in the order in which they win a tie. Returns
 * how many there are; 0 where nothing is left open. */
size_t tsl_list_candidates(const TslTrialData *sample, const TslSettings *settings,
                           TslCandidateSet refuted, bool drowns_edges, TslCandidate *candidates);
