/* Reads sources and labels out of a fit, into the planes of a result. */
#pragma once

#include "estimators/tsl-fit.h"

/* Where a sweep's outputs go; the `data` of tsl_reading_take(). */
typedef struct {
    const TslModel *model;
    size_t n_sites;
    TslSource *sources;
} TslReading;

/* Allocates the planes that `model` and `detail` call for. */
TslReading tsl_reading_begin(const TslModel *model, TslGrid grid, TslDetail detail,
                             TslSource *sources);

/* A TslOutputFunc. */
void tsl_reading_take(void *data, const int32_t *sites, size_t length, const float *outputs);

/* A method's `read`, from a sweep that changes nothing. */
TslModel *tsl_read_labels(TslFit *fit, TslDecision decision, TslDetail detail, TslSource *sources);

/* The linear estimate of the sources, without labels. */
void tsl_read_linear(const TslPlanes *planes, const TslModel *model, TslSource *sources);
