/* The table of methods, and the one choice among them. */
#pragma once

#include "inference/tsl-label-field.h"
#include "inference/tsl-trial.h"
#include "settings/tsl-estimator-table.h"

extern const TslMethod tsl_fastica, tsl_gmm_parafac, tsl_joint_diagonalisation, tsl_unmixing,
    tsl_purest_sites, tsl_segments, tsl_shared_labels, tsl_switching_walk, tsl_smooth_regions,
    tsl_mean_field, tsl_noiseless_ica, tsl_joint_labels, tsl_site_variances, tsl_convolutive;

/* Treating the sources together is the more exact; this is the most that is chosen freely. */
#define TSL_CHEAP_JOINT_CLASSES 400

/* It borrows `settings`. A K that is left open counts as `open_classes`, and an N as 1. */
TslProblemShape tsl_problem_shape(const TslSettings *settings, TslKind kind, size_t n_dims,
                                  int open_classes);

const TslMethod *tsl_method_for(const TslProblemShape *shape);

/* For a model that has its prior and classes, on planes in that prior's domain. */
const TslMethod *tsl_method_for_model(const TslModel *model, const TslSettings *settings,
                                      TslKind kind);

/* NULL for an unknown name. */
const TslMethod *tsl_method_named(const char *name);

/* Whether the sources are treated together, however many joint classes that makes. */
bool tsl_must_join_sources(const TslSettings *settings, TslKind kind, size_t n_dims);

/* Why the prior, its domain, the estimator and the start do not go together on this kind of data,
 * as a translated sentence that need not be freed; NULL when they do. */
const char *tsl_settings_refusal(const TslSettings *settings, TslKind kind);

/* What the step did. The name is NULL where no method made it. */
TslIterationText tsl_step_text(const TslStepRecord *step);

/* For methods: the memory of a label field. */
TslMemoryEstimate tsl_measure_field(const TslProblemShape *shape, double n_dims, double n_classes,
                                    double n_joint);

/* For methods: the memory that a law without labels works in. */
double tsl_measure_site_laws(const TslProblemShape *shape);

/* For methods: the `refuse` of any that takes potentials. */
const char *tsl_refuse_potential(const TslProblemShape *shape);

/* One sweep of a field that all sources share. Sets `progress` to its likelihood, and returns newly
 * allocated totals. */
TslSweepTotals *tsl_sweep_shared_labels(const TslHidden *hidden, TslLabelField *field,
                                        const TslClassTable *table, TslDecision decision,
                                        TslProgress *progress);
