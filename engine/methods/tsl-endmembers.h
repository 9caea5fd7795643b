/* A start for non-negative sources: the sites that lie furthest out in the cone. */
#pragma once

#include "inference/tsl-trial.h"

/* By successive projection, then swaps. The first columns are the data set's known spectra. */
TslModel *tsl_guess_endmembers(const TslTrialData *data, const TslSettings *settings);

/* Sets the columns to sites that are drawn at random. */
void tsl_draw_endmembers(const TslPlanes *planes, gsl_rng *random, TslModel *model);

/* For the descriptors of the non-negative methods. */
const char *tsl_refuse_signed_start(const TslProblemShape *shape);
const char *tsl_refuse_more_materials(const TslProblemShape *shape);

/* Axes along the spectra, on which the noise is white. */
double *tsl_project_on_spectra(const TslEstimate *estimate);
