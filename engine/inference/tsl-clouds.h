/* Where a material's spectrum varies from site to site, its pure sites form a cloud, and the faces
 * of the simplex say more about that variation than about the spectra. Each spectrum is then the
 * centre of its cloud, which mean shift finds. */
#pragma once

#include <gsl/gsl_rng.h>

#include "model/tsl-model.h"

/* Newly allocated: for each stretch of sites, the sum of those in each source's cloud. */
double *tsl_clouds_sum(const TslPlanes *planes, const TslModel *model);

/* Turns every column that is not locked to its cloud's centre, and keeps its length. With `random`,
 * the stretches are weighed by Rubin's Bayesian bootstrap. Returns the sum of the squared turns. */
double tsl_clouds_centre(const double *sums, gsl_rng *random, TslModel *model);
