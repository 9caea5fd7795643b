/* A start for non-negative sources: the sites that lie furthest out in the cone. */
#pragma once

#include "inference/tsl-trial.h"

/* By successive projection, then swaps. The first columns are the data set's known spectra. */
TslModel *tsl_guess_endmembers(const TslTrialData *data, const TslSettings *settings);

/* Sets the columns to sites that are drawn at random. */
void tsl_draw_endmembers(const TslPlanes *planes, gsl_rng *random, TslModel *model);
