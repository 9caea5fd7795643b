/* A sample of a prior, as an image and as a signal. */
#pragma once

#include "priors/tsl-law-setup.h"

typedef struct {
    TslGrid grid;
    float *values;
    uint8_t *labels; /* NULL under a prior without classes */
} TslSample;

/* Immutable and reference-counted. */
typedef struct {
    TslLawSetup setup;
    TslSample *image, *signal;
    size_t n_sweeps; /* that the image's labels have had since they were independent */
} TslSpecimen;

/* A seed gives the same random numbers under any knobs, so that a sample changes smoothly with
 * them. A chain goes on for one sweep from the labels of `earlier`, where that is not NULL and
 * has the same seed and number of classes. */
TslSpecimen *tsl_specimen_draw(const TslLawSetup *setup, const TslSpecimen *earlier);
TslSpecimen *tsl_specimen_ref(TslSpecimen *specimen);
void tsl_specimen_unref(TslSpecimen *specimen);

/* The share of pairs of neighbours that have the same label. */
double tsl_sample_agreement(const TslSample *sample);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslSpecimen, tsl_specimen_unref)
