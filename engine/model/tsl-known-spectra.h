/* Columns of the mixing matrix that the data set knows beforehand. */
#pragma once

#include "model/tsl-model.h"

/* Makes them the model's first columns, each in place of the one that was most like it. Returns how
 * many there are. */
size_t tsl_place_known_spectra(TslModel *model);
