/* Scores against a known truth. Order, sign, scale and the names of labels never count. */
#pragma once

#include "model/tsl-result.h"

/* Both matrices are `n_channels` x `n_sources`. */

/* From 0, when unmixing by `found` leaves each source alone in one output, to 1. */
double tsl_amari_index(size_t n_channels, size_t n_sources, const double *truth,
                       const double *found);

/* The mean angle between matched columns, in degrees. */
double tsl_column_angle(size_t n_channels, size_t n_sources, const double *truth,
                        const double *found);

/* The share of sites whose label is wrong. */
double tsl_label_error(size_t n_sites, const uint8_t *truth, const uint8_t *found);

/* These fill in the scores of something still being built; `truth` may be NULL. */
void tsl_score_estimate(const TslTruth *truth, TslEstimate *estimate);
void tsl_score_sources(const TslTruth *truth, size_t n_sources, size_t n_sites, bool scores_labels,
                       TslSource *sources, GCancellable *cancellable);

/* Pearson's, over the sites that both have. Not finite where there is nothing to go by. */
double tsl_correlation(size_t n_sites, const float *a, const float *b);
