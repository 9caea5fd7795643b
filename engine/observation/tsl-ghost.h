/* What shows through one side of a leaf: the other's ink, blurred, which takes a share of the
 * light that varies slowly. The side's own marks are outliers to that. */
#pragma once

#include "model/tsl-observation.h"

#define TSL_GHOST_PLANES ((size_t)2)

/* A ghost leaves some of the light, in which to see the side's own ink. */
#define TSL_DARKEST_GHOST 0.9F

typedef struct {
    TslGrid grid;
    const float *depths; /* the share of its paper's light that each pixel lacks; NaN if missing */
    const float *own;    /* the same without the ghost, as far as that is known; never NaN */
    size_t stroke;       /* the usual width of one, in pixels */
    GCancellable *cancellable;
} TslGhostSide;

/* The depth of a page's dark marks. None may be missing. */
float tsl_dark_ink(const float *depths, size_t n_sites);

/* Replaces `ink`, the other side's `own` in this side's frame, by their ghost. `work` has
 * TSL_GHOST_PLANES planes. */
TslGhost tsl_fit_ghost(const TslGhostSide *side, float *ink, float *const *work);
