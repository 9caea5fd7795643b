/* The weighted count, mean and covariance of x in each class. That is all the parameter step needs
 * of the sites, and it is also a free Gaussian mixture. Immutable once filled, and
 * reference-counted. */
#pragma once

#include <glib.h>

typedef struct {
    size_t n_dims;
    size_t n_joint;
    double *counts;
    double *means;       /* classes x dims */
    double *covariances; /* classes x dims x dims */
} TslClassSums;

/* Zeros. */
TslClassSums *tsl_class_sums_new(size_t n_dims, size_t n_joint);
TslClassSums *tsl_class_sums_ref(TslClassSums *sums);
void tsl_class_sums_unref(TslClassSums *sums);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslClassSums, tsl_class_sums_unref)

double tsl_class_sums_total(const TslClassSums *sums);
