/* A spectral cube that is drawn from the unmixing model. */
#pragma once

#include <gsl/gsl_rng.h>

#include "data/tsl-dataset.h"

/* There is a class for each material, and one for their mixtures. */
typedef struct {
    size_t n_bands, n_materials;
    double purity;  /* a class's concentration of its own material; that of the others is 1 */
    double shading; /* the deviation of the logarithm of a site's brightness */
    double noise;   /* its deviation, beside spectra that peak at about 1 */
    double photons; /* above 0, the values are counts, and a value of 1 gives so many */
} TslMaterials;

/* Gives an empty image its bands and its truth, whose sources have unit variance, and seals it.
 * Fails when memory is short. */
bool tsl_draw_materials(const TslMaterials *materials, gsl_rng *random, TslDataset *dataset,
                        GError **error);
