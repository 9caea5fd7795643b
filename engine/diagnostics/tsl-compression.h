/* The trace that JPEG leaves in a picture, whatever file it came in. */
#pragma once

#include "data/tsl-dataset.h"

/* Whether the finest pattern is nearly absent from the blocks of one 8 x 8 grid, unlike the others.
 * Rounding in those blocks follows the sources, so no half of the data is free of its bias. */
bool tsl_was_compressed(const TslDataset *dataset);
