/* How well a picture fits others that are different blends of the same sources.
 *
 * Over the whole picture they may not correlate at all. But within a small block one source makes
 * most of the edges, so there the picture's gradients are nearly a combination of the others'. The
 * likelihood is that of Gaussian gradients, with a covariance of its own in each block. */
#pragma once

#include "registration/tsl-pyramid.h"

#define TSL_MAX_REFERENCES ((size_t)3)

/* Pictures that are in register, through their warps. */
typedef struct {
    size_t count;
    TslPyramid *pictures[TSL_MAX_REFERENCES];
} TslReferences;

typedef struct TslBlocks TslBlocks;

/* About `n_blocks` at most, on one level, and no more than `reach` of its pixels from the centre
 * along either axis. They borrow the picture. */
TslBlocks *tsl_blocks_new(const TslReferences *references, TslPyramid *picture, size_t level,
                          double reach, size_t n_blocks);
void tsl_blocks_free(TslBlocks *blocks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslBlocks, tsl_blocks_free)

/* Up to `n_steps` of Newton's, from a warp that is within a pixel or two. */
TslWarp tsl_blocks_refine(TslBlocks *blocks, TslWarp warp, size_t n_steps);

/* By how many standard errors `warp` fits better than `rival`. */
double tsl_blocks_compare(TslBlocks *blocks, TslWarp warp, TslWarp rival);
