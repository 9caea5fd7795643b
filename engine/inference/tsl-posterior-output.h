/* Reads sources and labels into the planes of a result. */
#pragma once

#include "model/tsl-model.h"
#include "model/tsl-result.h"

/* Where a sweep's outputs go; the `data` of tsl_posterior_output_take(). */
typedef struct {
    size_t n_sources;
    const TslSourceModel *models;
    size_t n_outputs; /* of the table: none, or the means, and perhaps the mean squares */
    size_t n_sites;
    TslSource *sources;
    bool shares_labels; /* there is one set of marginals */
} TslPosteriorOutput;

/* Allocates the planes that the model's prior and `detail` call for. */
void tsl_posterior_output_allocate(const TslModel *model, TslGrid grid, TslDetail detail,
                                   TslSource *sources);

/* A TslOutputFunc. It fills whichever planes the sources have. */
void tsl_posterior_output_take(void *data, const int32_t *sites, size_t length,
                               const float *outputs);

/* Copies the first source's labels and probabilities to the others. */
void tsl_share_labels(const TslModel *model, size_t n_sites, TslSource *sources);

/* Gives every source the labels of these planes of the classes' probabilities. */
void tsl_read_shared_labels(const TslModel *model, const TslPlanes *marginals, TslSource *sources);

/* The linear estimate of the sources, and nothing else. */
void tsl_read_linear(const TslPlanes *planes, const TslModel *model, TslSource *sources,
                     GCancellable *cancellable);

/* Puts what was read on the scale of a normalised model. */
void tsl_posterior_output_rescale(const TslScaling *scalings, size_t n_sources, TslGrid grid,
                                  TslSource *sources, GCancellable *cancellable);

/* From planes of the sources' means and variances, and of their classes' chances. */
void tsl_read_kept_sources(const TslModel *model, const TslPlanes *means, const TslPlanes *spreads,
                           const TslPlanes *marginals, TslDetail detail, TslSource *sources,
                           GCancellable *cancellable);
