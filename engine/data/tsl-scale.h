#pragma once

#include "data/tsl-dataset.h"

/* Whether the size of a pixel can be believed, for scale bars and areas. */
bool tsl_has_scale(const TslDataset *dataset);
