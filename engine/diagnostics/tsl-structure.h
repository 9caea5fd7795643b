/* How far a plane is from white Gaussian noise, which is the one thing that no prior can separate.
 */
#pragma once

#include "data/tsl-planes.h"

/* Each is in units of what could pass for noise, so above 1 it is there. `n_searched` is the number
 * of dimensions in which the plane was sought, which lends it some by chance. */
double tsl_measure_non_gaussianity(const TslPlanes *planes, size_t index, size_t n_searched);
double tsl_measure_colour(const TslPlanes *planes, size_t index);

/* Whether nothing tells it from such noise, however little would be enough. */
bool tsl_looks_like_noise(const TslPlanes *planes, size_t index);

/* Whether any plane has tails that are clearly lighter than a Gaussian's, as flat regions do. */
bool tsl_has_light_tails(const TslPlanes *planes);

/* Whether the order of the sites tells anything: in the values of any plane, or in their sizes. */
bool tsl_order_matters(const TslPlanes *planes);

/* Half the mean square step along the rows, over the power. White noise has no larger a share. */
double tsl_measure_roughness(const TslPlanes *planes, size_t index);

/* In speech and music the power comes and goes at each frequency by itself, so the spectrogram is
 * far sparser than the values and than the spectrum. This is a margin in dB, above 0 where that
 * holds for each of the first `n` planes that is more than noise. */
double tsl_measure_sound(TslPlanes *planes, size_t n, size_t hop);

/* Whether two blends of the first `n` planes of a white signal have most of their power in three
 * cycles or fewer, as random walks do. Such sources are strongly correlated by chance. */
bool tsl_has_two_slow_sources(const TslPlanes *planes, size_t n);
