/* The results of a run that are kept at hand, so that its timeline need not replay them. */
#pragma once

#include "model/tsl-result.h"

/* Bytes of pictures that a run keeps beside the one on screen. */
#define TSL_HISTORY_BUDGET ((size_t)256 << 20)

typedef struct {
    GQueue results; /* by ascending iteration */
    size_t size;    /* bytes */
    size_t budget;
} TslResultCache;

/* Borrowed; NULL if it is not at hand. */
TslResult *tsl_result_cache_find(const TslResultCache *cache, size_t iteration);

/* Adds a reference to a result that is not at hand. Past the budget, those farthest from it go, and
 * then itself. */
void tsl_result_cache_add(TslResultCache *cache, TslResult *result);

/* Forgets this iteration and all later ones. */
void tsl_result_cache_forget(TslResultCache *cache, size_t iteration);
