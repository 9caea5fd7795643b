/* What shows through one side of a leaf: the other's ink, blurred, with a strength that varies
 * slowly. The side's own marks are outliers to that. */
#pragma once

#include "model/tsl-observation.h"

#define TSL_GHOST_PLANES ((size_t)2)

typedef struct {
    TslGrid grid;
    const float *depths; /* how much darker than its paper each pixel is; NaN where missing */
    float black;         /* the greatest depth that there can be */
    size_t stroke;       /* the usual width of one, in pixels */
} TslGhostSide;

/* Replaces `ink`, the other side's depths in this side's frame, by their ghost. `work` has
 * TSL_GHOST_PLANES planes. */
TslGhost tsl_fit_ghost(const TslGhostSide *side, float *ink, float *const *work);
