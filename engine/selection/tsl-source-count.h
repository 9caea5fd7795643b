/* Counts sources by their power, since a Gaussian or a short source is still a source. Each way of
 * counting appends a TslTrial for the candidates, with their margins in dB. */
#pragma once

#include "inference/tsl-trial.h"

/* The directions that stand above the channels' own noise; or 0, where the covariance shows no
 * floor of noise beyond doubt. */
size_t tsl_count_above_floor(const TslChannels *channels, GArray *trials);

/* The first `n_dims` dimensions of x, less those that are weak, white and Gaussian. */
size_t tsl_count_components(const TslTrialData *data, size_t n_dims, GArray *trials);

/* The directions along which a signal's spectrogram holds one source alone, at many frequencies.
 * The trials replace those that are there, if the lines outnumber the dimensions. */
size_t tsl_count_lines(const TslTrialData *data, size_t hop, GArray *trials);

/* For the others of this folder: `margins` are ratios, from the largest down. Returns how many are
 * above 1. */
size_t tsl_tally_margins(size_t count, const double *margins, GArray *trials);
