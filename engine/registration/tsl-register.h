/* Finds the warp through which a picture is in register with others. */
#pragma once

#include "registration/tsl-blocks.h"

/* Smaller pictures have too few blocks. */
#define TSL_LEAST_REGISTERED_SIDE ((size_t)40)

/* Evidence that chance does not give, even to the best of all warps. */
#define TSL_SURE_EVIDENCE 5.0

typedef struct {
    TslWarp guess; /* of the search */
    TslWarp warp;
    /* The standard errors by which it fits better than the origin; 0 where that plainly holds. */
    double evidence;
    bool is_lost; /* nothing fits */
} TslRegistration;

/* `origin` is the warp that is expected. Unless it `may_turn`, it does not search among large turns
 * and scales, which costs most where there is nothing to find. */
TslRegistration tsl_register(const TslReferences *references, TslPyramid *picture, TslWarp origin,
                             bool may_turn, GCancellable *cancellable);
