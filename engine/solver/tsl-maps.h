/* What a result holds beyond what the fit gives. */
#pragma once

#include "data/tsl-whitening.h"
#include "domains/tsl-domain.h"
#include "model/tsl-result.h"

/* Adds the contours, and the entropies, where asked and where the source has what they need. */
void tsl_add_maps(TslGrid grid, size_t n_classes, bool wants_contours, bool wants_entropies,
                  TslSource *source, GCancellable *cancellable);

/* Once the sources are back on the data set's grid: adds their contours and entropies, their finest
 * detail, their values in the gaps, and their scores. */
void tsl_finish_result(TslResult *result, TslObservation *observation, const TslReturn *way,
                       TslDetail detail);

/* A result's `domain_points`, from x in that domain. */
GArray *tsl_pick_points(const TslWhitening *whitening, const TslPlanes *planes);
