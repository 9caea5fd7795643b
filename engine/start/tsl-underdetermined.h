/* Starts for more sources than dimensions, where no linear estimate tells the sources apart. */
#pragma once

#include "start/tsl-contest.h"
#include "start/tsl-start.h"

/* Appends the stages of GMM-PARAFAC on a sample to `path`. */
void tsl_underdetermined_path(const TslTrialData *data, const TslSettings *settings,
                              GPtrArray *path);

/* Enters starts into the contest. It resolves each K that is left open, in the contest's settings
 * too, and appends a TslTrial for each that it tried. */
void tsl_underdetermined_contest(TslContest *contest, const TslModel *reference,
                                 TslStartOrigin origin, TslSettings *settings, GArray *trials);

/* A source that starts weak is slow to recover, so this makes all columns as long. */
void tsl_even_out(TslModel *model);
