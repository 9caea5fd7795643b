/* Split-half replication: a prior is fitted to two halves of a sample, each from a random start of
 * its own. Sources that the data determine come out the same in both. */
#pragma once

#include "methods/tsl-methods.h"

#define TSL_MAX_SPLITS ((size_t)4)

/* In dB. Two sources that any rotation suits agree by 7.4 dB, on average. */
#define TSL_LEAST_AGREEMENT 11.0

typedef struct {
    size_t n_sources;
    size_t n_splits;
    /* For each split, the two halves' unmixing matrices, with rows of unit length in x. */
    double *unmixings;
    double objective; /* the mean of the fits', for each site and source */
} TslHalves;

/* With room for all the splits, and none made. */
TslHalves tsl_halves_make(size_t n_sources);

/* Half of a sample of x, in the prior's domain. Its columns are dealt in runs, and each split deals
 * them in another way. */
TslPlanes *tsl_deal_half(TslPlanes *sample, const TslPriorParts *prior, size_t split, size_t half);

/* A prior to be replicated. */
typedef struct {
    TslSettings settings;
    const TslHalves *rough; /* borrowed: halves to start from; NULL for random starts */
    TslHalves halves;
} TslReplication;

/* On the first `n_sources` dimensions of x. */
TslReplication tsl_replication_make(const TslSettings *settings, size_t n_sources,
                                    const TslHalves *rough);
void tsl_replication_clear(TslReplication *replication);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslReplication, tsl_replication_clear)

/* Brings each of them up to `n_splits`, with all the fits side by side. `data` holds a sample. */
void tsl_replicate(const TslTrialData *data, TslReplication *const *replications, size_t count,
                   size_t n_splits);

/* The model's unmixing matrix in the same form. */
void tsl_unit_unmixing(const TslModel *model, double *unmixing);

/* For each row of `a`, the share of its source's power that the matching row of `b` does not
 * explain. Both are n x n, with rows of unit length. `matches` may be NULL, or receives those rows.
 */
void tsl_compare_unmixings(size_t n, const double *a, const double *b, double *unexplained,
                           size_t *matches);

/* The mean of that share, between the two halves of each split. */
double tsl_halves_disagreement(const TslHalves *halves);

/* The unmixing matrix that is nearest to all the others. */
const double *tsl_halves_centre(const TslHalves *halves);
