/* A start for non-negative sources: the sites that lie furthest out in the cone. */
#pragma once

#include "selection/tsl-trial.h"

/* Appends the extreme sites, then the best columns that were found from them, to `path`. The first
 * columns are the data set's known spectra. */
void tsl_endmembers_path(const TslTrialData *data, const TslSettings *settings, GPtrArray *path);
