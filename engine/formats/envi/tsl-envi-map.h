/* ENVI's "map info" and "coordinate system string", as the records of a GeoTIFF file. */
#pragma once

#include "data/tsl-dataset.h"

/* For a data set whose pixel size is set. Leaves it unplaced where the header has no usable map. */
void tsl_envi_place(GHashTable *header, TslDataset *dataset);
