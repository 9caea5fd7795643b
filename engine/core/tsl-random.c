#include "core/tsl-random.h"

#include <stdint.h>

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
