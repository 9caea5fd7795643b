/* Turns a model into the numbers that the class kernel reads, and its sums back into moments. */
#pragma once

#include "model/tsl-model.h"

/* The weighted count, mean and covariance of x in each joint class. */
typedef struct {
    size_t n_dims;
    size_t n_joint;
    double *counts;
    double *means;       /* joint classes x dims */
    double *covariances; /* joint classes x dims x dims */
} TslClassSums;

/* The table's outputs are the posterior means of the sources. */
TslClassTable *tsl_class_table_new(const TslModel *model);
void tsl_class_table_free(TslClassTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslClassTable, tsl_class_table_free)

/* From the feature sums that a sweep with `table` gave. */
TslClassSums *tsl_class_sums_new(const TslClassTable *table, const double *feature_sums);
void tsl_class_sums_free(TslClassSums *sums);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslClassSums, tsl_class_sums_free)
