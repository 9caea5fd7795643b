/* The tail of a channel's law, and the stretches or blots of values that lie far out in it. */
#pragma once

#include "observation/tsl-draft.h"

#define TSL_N_ANCHORS 2

/* Pareto's law beyond a quantile: about `count` (size / x)^`index` values exceed x. */
typedef struct {
    double size, count, index;
} TslPowerLaw;

/* Sizes are distances from the centre. */
typedef struct {
    float centre;
    float limit; /* of the ordinary sizes; infinite where there is no telling */
    TslPowerLaw laws[TSL_N_ANCHORS];
} TslTail;

/* Neighbouring values beyond the limit. */
typedef struct {
    size_t first, n_sites; /* within the list of sites */
    size_t peak;           /* the site of the largest */
    float size;
    bool is_sudden; /* most of that size is reached in a single step */
} TslExcursion;

TslTail tsl_tail_of(const TslDraft *draft, size_t row);

/* An array of TslExcursion, from the largest down. It appends their sites, as size_t, to `sites`.
 * `marks` is a plane of zeros, and is left so. */
GArray *tsl_tail_list_excursions(const TslTail *tail, const TslDraft *draft, size_t row,
                                 uint8_t *marks, GArray *sites);

/* The probability that the tail gives so many sudden excursions that are so large. */
double tsl_tail_explains(const TslTail *tail, const GArray *excursions);
