/* The parts of a result that are only there to be looked at. */
#pragma once

#include "data/tsl-whitening.h"
#include "model/tsl-result.h"

/* Adds the contours, and the entropies, where asked and where the source has what they need. */
void tsl_add_maps(TslGrid grid, size_t n_classes, bool wants_contours, bool wants_entropies,
                  TslSource *source);

/* A result's `domain_points`, from x in that domain. */
GArray *tsl_pick_points(const TslWhitening *whitening, const TslPlanes *planes);
