/* A first guess at a warp, to a pixel of one level: the peak of the cross-correlation of the edges'
 * directions (normalised gradient fields), which no blend or sign changes. */
#pragma once

#include "registration/tsl-blocks.h"

/* So many pixels about the centre are compared, along each axis. */
#define TSL_SEARCH_SIDE ((size_t)256)

typedef struct {
    TslWarp warp;
    size_t level;
    double height; /* of the peak, in deviations of the whole correlation */
} TslEdgeMatch;

/* It tries every shift of `origin` by up to a third of that square; and with `turns`, every turn by
 * up to 4.5 degrees and scale by up to 2.5%. */
TslEdgeMatch tsl_search_edges(const TslReferences *references, TslPyramid *picture, size_t level,
                              TslWarp origin, bool turns);
