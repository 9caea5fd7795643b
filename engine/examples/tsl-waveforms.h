/* The examples' sources that are not made of levels. */
#pragma once

#include <gsl/gsl_rng.h>
#include <stddef.h>

typedef struct {
    size_t length;
    size_t width;  /* of a row in an image; otherwise the length */
    double rate;   /* samples a second */
    float *values; /* zeros to begin with */
} TslTrack;

/* Fills in `track`, on any scale. Each `variant` gives another signal of the same method. */
typedef void (*TslWaveform)(const TslTrack *track, size_t variant, gsl_rng *random);

/* Short bursts of noise, with near silence between them. */
void tsl_waveform_bursts(const TslTrack *track, size_t variant, gsl_rng *random);

/* A part of one tune: for flute, plucked bass or bells. */
void tsl_waveform_instruments(const TslTrack *track, size_t variant, gsl_rng *random);

/* Independent samples that are Gaussian, uniform or Laplace. These suit an image too. */
void tsl_waveform_white(const TslTrack *track, size_t variant, gsl_rng *random);

/* Gaussian samples that follow their neighbours, in an image too. */
void tsl_waveform_smooth(const TslTrack *track, size_t variant, gsl_rng *random);

/* A sine or a sawtooth. */
void tsl_waveform_periodic(const TslTrack *track, size_t variant, gsl_rng *random);
