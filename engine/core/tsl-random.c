#include "core/tsl-random.h"

#include <gsl/gsl_randist.h>
#include <stdint.h>

#define LEAST_PRECISION 1e-6

gsl_rng *tsl_random_new(unsigned long seed, size_t task)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);

    /* The generator's own seeding is linear, so neighbouring seeds are scrambled first. */
    uint64_t bits =
        ((uint64_t)seed + 1) * 0x9e3779b97f4a7c15U + (uint64_t)task * 0xd1b54a32d192ed03U;
    bits = (bits ^ (bits >> 31)) * 0xbf58476d1ce4e5b9U;
    gsl_rng_set(random, (unsigned long)(bits >> 32));
    return random;
}

double tsl_draw_precision(gsl_rng *random, double shape)
{
    return MAX(gsl_ran_gamma(random, shape, 1), LEAST_PRECISION);
}
