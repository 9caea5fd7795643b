/* Learns the prior of the labels from a sweep's totals: each class's weight, and alpha. */
#pragma once

#include <gsl/gsl_rng.h>

#include "model/tsl-model.h"

typedef enum {
    TSL_FIELD_INDEPENDENT,
    TSL_FIELD_POTTS,
    TSL_FIELD_CHAIN,
} TslFieldKind;

TslFieldKind tsl_field_kind(const TslPriorParts *prior, TslGrid grid);

/* What a sweep found of one source, whose shares are up to date. */
typedef struct {
    const TslPriorParts *prior;
    TslFieldKind kind;
    const TslSweepTotals *totals;
    size_t source, first_marginal; /* its places there */
    double n_sites;
} TslLabelCounts;

/* One step for the weights, and for alpha if asked. Returns about how many nats it gains. */
double tsl_label_prior_learn(TslSourceModel *source, const TslLabelCounts *counts,
                             bool learns_alpha);

/* Draws the weights of independent labels. */
void tsl_label_prior_draw(TslSourceModel *source, double n_sites, gsl_rng *random);

/* ln p(labels) for hard labels, without an image's normaliser. */
double tsl_label_prior_log_density(const TslSourceModel *source, TslFieldKind kind,
                                   double agreements, double n_sites);
