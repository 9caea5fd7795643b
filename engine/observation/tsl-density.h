/* Optical density, in which absorbing stains add up (Beer and Lambert): -log10(g / white). */
#pragma once

#include "data/tsl-dataset.h"

/* The data channels as densities. `white` receives each one's white point: the level of the
 * brightest sites that are alike in all channels. Fails where a channel has no light at all. */
TslDataset *tsl_take_densities(const TslDataset *dataset, double *white, GError **error);

/* The same, for white points that are known. */
TslDataset *tsl_densities_against(const TslDataset *dataset, const double *white, GError **error);
