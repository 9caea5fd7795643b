/* A camera stores its pixels as its sensor saw them, and a tag for how it was held. */
#pragma once

#include "data/tsl-dataset.h"

/* The tag in an Exif block, which starts with "Exif" and two zeros; 0 where there is none. */
unsigned tsl_exif_orientation(const uint8_t *bytes, size_t size);

/* Turns and mirrors an image that is not yet sealed, by a TIFF or Exif orientation from 2 to 8. Any
 * other leaves it as it is. */
bool tsl_turn_upright(TslDataset *dataset, unsigned orientation, GError **error);
