/* Cubic B-splines, in an image their tensor product, fitted by least squares to the means of blocks
 * of sites. A slight penalty on their differences bridges gaps (Eilers and Marx's P-splines). */
#pragma once

#include "data/tsl-grid.h"

/* A whole image, or a stretch of a signal, in blocks. */
typedef struct {
    TslGrid grid;
    size_t side; /* of a block; those at the far edges may be smaller */
    size_t n_rows, n_columns;
    double *means;
    double *counts; /* of the values that are present */
} TslBlocks;

/* `values` lie on `grid`. */
TslBlocks tsl_blocks_of(const float *values, TslGrid grid, size_t side);
void tsl_blocks_clear(TslBlocks *blocks);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslBlocks, tsl_blocks_clear)

/* Knots are at most `span` sites apart; with a span of 0 the spline is a constant. Its values go to
 * `plane`, on the blocks' grid, unless that is NULL. Returns the squared errors at the blocks, each
 * times its count. */
double tsl_spline_fit(const TslBlocks *blocks, size_t span, float *plane);
