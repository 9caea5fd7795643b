/* Starts for more sources than dimensions, where no linear estimate tells the sources apart. */
#pragma once

#include "selection/tsl-multistart.h"
#include "selection/tsl-start.h"

/* Appends the stages of GMM-PARAFAC on a sample to `path`. */
void tsl_underdetermined_path(const TslTrialData *data, const TslSettings *settings,
                              GPtrArray *path);

/* Enters starts into the multistart. It resolves each K that is left open, in the multistart's
 * settings too, and appends a TslTrial for each that it tried. */
void tsl_underdetermined_starts(TslMultistart *multistart, const TslModel *reference,
                                TslStartOrigin origin, TslSettings *settings, GArray *trials);

/* A source that starts weak is slow to recover, so this makes all columns as long. */
void tsl_even_out(TslModel *model);
