/* Learns the prior of the labels from a sweep's totals: each class's weight, and alpha. */
#pragma once

#include "model/tsl-class-table.h"
#include "model/tsl-label-field.h"
#include "model/tsl-settings.h"

/* Records each class's share of the sites in the model, and returns the number of sites. */
double tsl_label_prior_count(TslModel *model, const TslClassSums *sums);

/* One step for the weights, and for each alpha that `settings` leaves open. It reads the shares.
 * Returns about how many nats the step gains. */
double tsl_label_prior_learn(TslModel *model, const TslSettings *settings, TslFieldKind kind,
                             const TslSweepTotals *totals, double n_sites);

/* ln p(labels) for hard labels with the model's shares, without an image's normaliser. */
double tsl_label_prior_log_density(const TslModel *model, TslFieldKind kind,
                                   const TslSweepTotals *totals, double n_sites);
