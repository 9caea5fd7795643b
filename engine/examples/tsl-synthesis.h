/* Sources that are made by code: the examples', and those that a recipe names. */
#pragma once

#include "examples/tsl-patterns.h"
#include "examples/tsl-waveforms.h"

typedef struct {
    TslPattern pattern; /* of a source with classes; or NULL, and then */
    TslWaveform waveform;
    size_t n_classes;
    size_t variant;
    bool sets_variance; /* a class gives its sites a variance, and not a level */
} TslSynthesis;

/* Fills in one standardised source. `labels` is written only where there is a pattern. */
void tsl_synthesise(const TslSynthesis *synthesis, TslGrid grid, double rate, gsl_rng *random,
                    float *values, uint8_t *labels);

/* To zero mean and unit variance. Constant values become zeros, and give false. */
bool tsl_standardise(float *values, size_t n_sites);
