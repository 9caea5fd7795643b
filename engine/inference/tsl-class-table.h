/* Turns a model into the numbers that the class kernel reads, and its sums back into moments. */
#pragma once

#include "model/tsl-model.h"

typedef enum {
    TSL_OUTPUT_MEANS,     /* the posterior mean of each source */
    TSL_OUTPUT_SQUARES,   /* those, then the posterior mean of each source's square */
    TSL_OUTPUT_VARIANCES, /* all those, then the posterior mean of each one's log prior variance */
} TslOutputs;

TslClassTable *tsl_class_table_new(const TslModel *model, TslOutputs outputs);

/* For one source that is observed as it is. The output is the score, -d ln p / df. */
TslClassTable *tsl_class_table_new_scalar(const TslSourceModel *source);
/* For a mixture's components as the classes of one source: as they are, without outputs; or tied by
 * a model, with TSL_OUTPUT_VARIANCES. */
TslClassTable *tsl_class_table_new_free(const TslClassSums *mixture);
TslClassTable *tsl_class_table_new_tied(const TslModel *model);

/* Likewise tied, with the weights and alpha of `labels`. */
TslClassTable *tsl_class_table_new_shared(const TslModel *model, const TslSourceModel *labels,
                                          TslOutputs outputs);

/* Without outputs, for as many dimensions as classes: dimension k gives class k `evidence` nats. */
TslClassTable *tsl_class_table_new_votes(const TslSourceModel *labels, float evidence);

void tsl_class_table_free(TslClassTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslClassTable, tsl_class_table_free)

/* From sums of the features of y = basis x. `basis` may be NULL, for x itself. */
TslClassSums *tsl_class_sums_from_features(size_t n_dims, size_t n_joint, const float *basis,
                                           const double *feature_sums);

/* Records each class's share of the sites in the model. */
void tsl_class_sums_share(const TslClassSums *sums, TslModel *model);
