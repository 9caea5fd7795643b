/* How far the sources of an ended run can be trusted, whatever its settings. */
#pragma once

#include "diagnostics/tsl-dependence.h"
#include "selection/tsl-resolve.h"

typedef struct {
    size_t n_sources;
    /* For each source, the share of its power in which refits on halves of the data differ. */
    double errors[TSL_MAX_SOURCES];
    bool is_contradicted[TSL_MAX_SOURCES]; /* by refits that are steady themselves */
    double *confusion; /* sources x sources: how much of one those refits put into another */
    bool looks_like_noise[TSL_MAX_SOURCES]; /* white and Gaussian */
    double *dependence; /* as tsl_measure_dependence() gives it; NULL where it means nothing */
    /* The variance of A's columns between halves, over that among the draws; 0 without draws. */
    double excess_variance;
} TslAssessment;

/* `model` is normalised, and `settings` has what it learnt. `draws` holds TslModel, with the
 * sources in any order. */
TslAssessment *tsl_assess(const TslResolution *resolved, const TslModel *model,
                          const TslSettings *settings, const GPtrArray *draws,
                          GCancellable *cancellable);
void tsl_assessment_free(TslAssessment *assessment);

/* Whether any source is; this alone is quick to tell. `model` is normalised. */
bool tsl_is_contradicted(const TslResolution *resolved, const TslModel *model);

/* The largest of that kind between a source and any other, which `partner` receives. */
double tsl_assessment_dependence(const TslAssessment *assessment, TslDependence kind, size_t source,
                                 size_t *partner);
