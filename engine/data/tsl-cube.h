/* Spectral cubes: images whose many channels are light in neighbouring bands. */
#pragma once

#include "data/tsl-whitening.h"

bool tsl_looks_like_cube(const TslChannels *channels);

/* The rank of the channels with their means left in. Fractions that sum to 1 vary along one
 * direction fewer than there are materials. */
size_t tsl_cube_rank(const TslChannels *channels);

/* Each band's noise, and what stands above it. */
typedef struct {
    const TslChannels *channels; /* borrowed */
    double *noise;  /* in each used channel's units; equal where the bands cannot tell it */
    double *powers; /* the eigenvalues of the mean of g g', in units of the noise */
    double edge;    /* the largest that noise alone gives; 0 where the noise is not known */
} TslNoiseFloor;

TslNoiseFloor tsl_noise_floor_measure(const TslChannels *channels);
void tsl_noise_floor_clear(TslNoiseFloor *floor);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslNoiseFloor, tsl_noise_floor_clear)

/* From 2 on, if the rank allows. */
size_t tsl_count_materials(const TslNoiseFloor *floor);

/* Whether so many fixed spectra leave more than noise unexplained, or nothing to judge by. */
bool tsl_spectra_vary(const TslNoiseFloor *floor, size_t n_sources);

/* A space for non-negative sources. x is not centred, has a mean square of 1, and has the same
 * noise along each axis. Where the spectra vary, that misfit is the noise, and is alike in all
 * bands. The space holds the data set's known spectra whole. */
TslWhitening *tsl_cube_whitening_new(const TslNoiseFloor *floor, size_t n_sources,
                                     bool spectra_vary);
