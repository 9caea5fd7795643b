/* Classes with a mean and a full covariance each, under an inverse-Wishart prior that is centred on
 * their pooled covariance. They describe a model's sources, which share one label. */
#pragma once

#include "model/tsl-model.h"

/* The moments of the sites that have each label, counted from 1; 0 is none. */
TslClassSums *tsl_segment_sum_labelled(const TslPlanes *sources, const uint8_t *labels,
                                       size_t n_classes);

/* Lets the painted sites, which `sums` already hold, count for a good part of their classes. */
void tsl_segment_stress(TslClassSums *sums, const TslClassSums *painted);

/* Gives the sources each class's share, mean and posterior mean covariance. An empty class keeps
 * its mean. Returns about how many nats that gains. */
double tsl_segment_fit(const TslClassSums *sums, TslModel *model);

TslClassTable *tsl_segment_table_new(const TslModel *model);

/* The share of the sites whose label, from 1, is also their likeliest class. */
double tsl_segment_agreement(const TslModel *model, const TslPlanes *sources,
                             const uint8_t *labels);
