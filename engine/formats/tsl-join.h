/* Several files as the channels of one data set. None of them is sealed yet. */
#pragma once

#include "data/tsl-dataset.h"

/* Makes one channel of a grey picture that was saved as colour, and names the channels after the
 * file. */
void tsl_join_prepare(TslDataset *part);

/* Moves the channels of `part` to `whole`. Fails when their sizes or rates differ. */
bool tsl_join(TslDataset *whole, TslDataset *part, GError **error);

/* Until now `whole` has had the name of its first file. */
void tsl_join_finish(TslDataset *whole, size_t n_files);
