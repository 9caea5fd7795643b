/* Domains: linear transforms of the grid. As one transform serves all sources, it commutes with the
 * mixing matrix, and the model holds in the domain as it does for the values. Each is scaled so
 * that white noise keeps its variance. */
#pragma once

#include "model/tsl-model.h"
#include "model/tsl-result.h"

/* What a domain needs to take sources back to the data set's grid. */
typedef struct {
    const TslModel *model;
    TslGrid grid; /* the domain's, which the sources come on */
    GCancellable *cancellable;
    /* Where the hidden variables end up; the data set's grid and 0 beforehand. */
    TslGrid hidden_grid;
    size_t hop;
} TslReturn;

typedef struct {
    TslPlanes *(*enter)(const TslPlanes *planes, const TslPriorParts *prior,
                        GCancellable *cancellable);
    void (*leave)(TslReturn *way, TslSource *sources);

    bool is_image;           /* whatever the data's kind; it then takes only signals */
    double redundancy[2];    /* its sites for each independent value, by TslKind */
    bool has_likelihood;     /* a density of its sites is one of the data */
    bool neighbours_overlap; /* they share a value of the data */
    TslFormula sources;      /* how `leave` finds them, unless by the inverse transform */

} TslDomainType;

extern const TslDomainType tsl_domain_differences;
extern const TslDomainType tsl_domain_time_frequency;
extern const TslDomainType tsl_domain_frequency;

const TslDomainType *tsl_domain_type(TslDomain domain);

/* A new reference to the planes in the prior's domain.  */
TslPlanes *tsl_domain_enter(const TslPriorParts *prior, TslPlanes *planes,
                            GCancellable *cancellable);

/* Shorter signals have too few frames for Teasel to choose a spectrogram by itself. */
#define TSL_LEAST_SOUND_LENGTH ((size_t)2048)

/* The hop, halved until a signal of that length has frames enough. */
size_t tsl_limit_hop(size_t hop, size_t length);

/* Replaces the planes of the model's sources, which were read in its domain. */
void tsl_domain_leave(TslReturn *way, TslSource *sources);

/* Whether noise makes up that share of any of these planes of differences. */
bool tsl_differences_look_noisy(const TslPlanes *differences, double share);

/* For a domain that interleaves two rows for each row of sites: merges the labels, probabilities
 * and variances of each pair. */
void tsl_domain_merge_rows(const TslReturn *way, size_t n_classes, TslSource *source);
