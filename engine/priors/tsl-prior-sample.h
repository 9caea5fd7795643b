/* A sample of a prior, as an image and as a signal. */
#pragma once

#include "priors/tsl-law-setup.h"

typedef struct {
    TslGrid grid;
    float *values;
    uint8_t *labels;  /* NULL under a prior without classes */
    float *variances; /* hidden ones, of an image under a potential that is not Gaussian; or NULL */
} TslSourceDraw;

/* Immutable and reference-counted. */
typedef struct {
    TslLawSetup setup;
    TslSourceDraw *image, *signal;
    size_t n_sweeps; /* that the image's labels have had since they were independent */
} TslPriorSample;

/* A seed gives the same random numbers under any knobs, so that a sample changes smoothly with
 * them. A chain goes on for one sweep from the labels of `earlier`, where that is not NULL and
 * has the same seed and number of classes. */
TslPriorSample *tsl_prior_sample_draw(const TslLawSetup *setup, const TslPriorSample *earlier);
TslPriorSample *tsl_prior_sample_ref(TslPriorSample *specimen);
void tsl_prior_sample_unref(TslPriorSample *specimen);

/* The share of pairs of neighbours that have the same label. */
double tsl_source_draw_agreement(const TslSourceDraw *sample);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslPriorSample, tsl_prior_sample_unref)
