/* The first classes of a segmentation, and how many there should be. */
#pragma once

#include "inference/tsl-segment-classes.h"
#include "inference/tsl-trial.h"

/* Gives the model `n_classes` classes: the best of several brief fits to a sample of x. Each begins
 * from k-means on a smoothed copy. Returns the fit's objective. */
double tsl_start_segments(TslPlanes *planes, const TslSettings *settings, size_t n_classes,
                          size_t n_starts, TslModel *model, GCancellable *cancellable);

/* As many as each explain a good deal more. It lists the candidates in `trials`. */
size_t tsl_count_segments(const TslTrialData *data, const TslSettings *settings, GArray *trials);

/* Sets the classes anew from the labels that are `held`, of which `painted` has the sums. */
void tsl_start_from_strokes(const TslPlanes *sources, const uint8_t *held,
                            const TslClassSums *painted, TslModel *model);
