/* The label maps that the examples' sources are made from. */
#pragma once

#include <gsl/gsl_rng.h>

#include "data/tsl-dataset.h"

typedef struct {
    TslGrid grid;
    size_t n_classes;
    uint8_t *labels; /* one for each site */
} TslLabelMap;

/* Fills in `map`. Each `variant` gives another picture of the same method. */
typedef void (*TslPattern)(const TslLabelMap *map, size_t variant, gsl_rng *random);

/* Each site's class is drawn alone. */
void tsl_pattern_independent(const TslLabelMap *map, size_t variant, gsl_rng *random);

/* Regions, by Gibbs sweeps of a Potts field above its critical alpha. */
void tsl_pattern_potts(const TslLabelMap *map, size_t variant, gsl_rng *random);

/* Rings, tiles or a star, in three classes. */
void tsl_pattern_shapes(const TslLabelMap *map, size_t variant, gsl_rng *random);

/* A moon among stars, waves or a ring of petals, in two classes. */
void tsl_pattern_stencils(const TslLabelMap *map, size_t variant, gsl_rng *random);

/* A signal that stays in a class for a random time. */
void tsl_pattern_switching(const TslLabelMap *map, size_t variant, gsl_rng *random);

/* Potts regions in an image, and switching in a signal. */
void tsl_pattern_regions(const TslLabelMap *map, size_t variant, gsl_rng *random);

/* A page of capitals, with ink in class 0 and paper in class 1. */
void tsl_pattern_text(const TslLabelMap *map, size_t variant, gsl_rng *random);
