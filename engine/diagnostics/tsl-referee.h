/* A second opinion on a signal's sources. The halves of a prior that does not suit them can agree
 * on the same wrong answer. Joint diagonalisation assumes no law, and its own halves say how far it
 * may be off. */
#pragma once

#include "diagnostics/tsl-halves.h"

typedef struct {
    double *unmixing; /* of the whole sample; NULL where there is no referee */
    TslHalves halves;
    /* For each source, the share of its power by which a right answer may differ. */
    double leeway[TSL_MAX_SOURCES];
} TslReferee;

/* On the first `n_sources` dimensions of a sample of x. */
TslReferee tsl_referee_make(const TslTrialData *sample, size_t n_sources, size_t n_splits);
void tsl_referee_clear(TslReferee *referee);

/* For each row of `unmixing`, the share of its source's power by which it is past that leeway. */
void tsl_referee_object(const TslReferee *referee, const double *unmixing, double *objections);

/* The largest objection to any source, in the median of the halves. */
double tsl_referee_object_to_halves(const TslReferee *referee, const TslHalves *halves);
