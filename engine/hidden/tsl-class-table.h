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

typedef enum {
    TSL_OUTPUT_MEANS,   /* the posterior mean of each source */
    TSL_OUTPUT_SQUARES, /* those, then the posterior mean of each source's square */
} TslOutputs;

TslClassTable *tsl_class_table_new(const TslModel *model, TslOutputs outputs);

/* For one source that is observed as it is. The output is the score, -d ln p / df. */
TslClassTable *tsl_class_table_new_scalar(const TslSourceModel *source);
void tsl_class_table_free(TslClassTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslClassTable, tsl_class_table_free)

/* From sums of the features of y = basis x. `basis` may be NULL, for x itself. */
TslClassSums *tsl_class_sums_new(size_t n_dims, size_t n_joint, const float *basis,
                                 const double *feature_sums);
void tsl_class_sums_free(TslClassSums *sums);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslClassSums, tsl_class_sums_free)

/* Records each class's share of the sites in the model. */
void tsl_class_sums_share(const TslClassSums *sums, TslModel *model);
