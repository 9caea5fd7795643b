/* Columns of numbers that are no measurements, or that would empty the others. */
#pragma once

#include "data/tsl-dataset.h"

/* Switches those off, with the reason, in a table that is not yet sealed; but never all. */
void tsl_switch_off_doubtful(TslDataset *dataset);
