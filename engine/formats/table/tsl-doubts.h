/* Columns of numbers that are no measurements, or that would empty the others. */
#pragma once

#include "formats/tsl-reader.h"

/* Switches those off, with the reason, in a table that is not yet sealed; then does as --roles
 * says. `n_stated` is the number of channels that a title gives, or 0. */
bool tsl_switch_columns(TslDataset *dataset, size_t n_stated, size_t n_columns,
                        const TslInput *input, GError **error);
