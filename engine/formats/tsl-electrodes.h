/* Where the channels of a recording lie on the head, if its own file does not say. */
#pragma once

#include "data/tsl-dataset.h"

/* For a name of the 10-20 or 10-10 system, such as "Fp1" or "EEG C3-A2"; otherwise zeros. Fpz, T7,
 * Oz and T8 lie on the equator. */
TslElectrode tsl_standard_electrode(const char *name);

/* Places the channels of a data set that is not sealed yet. `path` is a .locs file or a table of
 * names and coordinates. Where it is NULL, a recording with no positions gets those of its names.
 */
bool tsl_place_electrodes(TslDataset *dataset, const char *path, GError **error);
