/* Spectral cubes: images whose many channels are light in neighbouring bands. */
#pragma once

#include "data/tsl-whitening.h"

bool tsl_looks_like_cube(const TslChannels *channels);

/* How many materials stand out, from 2 to `most` if the rank allows. */
size_t tsl_cube_count_materials(const TslChannels *channels, size_t most);

/* A space for non-negative sources. x is not centred, and is the channels in their own units on
 * orthonormal axes, scaled to a mean square of 1. It holds the data set's known spectra whole. */
TslWhitening *tsl_cube_whitening_new(const TslChannels *channels, size_t n_sources);
