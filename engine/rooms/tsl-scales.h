/* The scale s^2 of each source in each cell, which ties its frequencies together. Each way fills in
 * the bins' scales from their powers. A source's floor is the least of its scales, where its mean
 * power is 1. */
#pragma once

#include "core/tsl-random.h"
#include "rooms/tsl-bins.h"

/* The mean power of the whole frame, as in independent vector analysis. */
void tsl_scale_by_frames(TslBins *bins, const float *floors);

/* The mean power of the bins up to `radius` away, which is a power of two. */
void tsl_scale_by_bands(TslBins *bins, const float *floors, size_t radius);

/* A few spectra for each source, as in independent low-rank matrix analysis. */
typedef struct TslLowRank TslLowRank;

TslLowRank *tsl_low_rank_new(const TslBins *bins, gsl_rng *random);
void tsl_low_rank_free(TslLowRank *factors);

/* After so many more updates of the factors. */
void tsl_scale_by_low_rank(TslBins *bins, const float *floors, TslLowRank *factors,
                           size_t n_rounds);
