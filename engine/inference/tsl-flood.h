/* Regions that grow from painted sites until they meet, which they do at the sharpest edges. */
#pragma once

#include "data/tsl-planes.h"

/* Every so many sites along each axis of a slice, so that there are about `max_sites` at most. A
 * painted site stands for its block. `few_labels` receives the newly allocated labels. */
TslPlanes *tsl_thin_painted(const TslPlanes *planes, const uint8_t *labels, size_t max_sites,
                            uint8_t **few_labels);

/* Gives each site with the label 0 that of the nearest painted one. A path's length is the sum of
 * its steps to the fourth power, so noise and gentle slopes count for little beside an edge. */
void tsl_flood(const TslPlanes *points, uint8_t *labels);
