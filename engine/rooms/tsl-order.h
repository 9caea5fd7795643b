/* Each bin is unmixed on its own, so its sources come in any order. Ordering spoils the scales. */
#pragma once

#include "rooms/tsl-bins.h"

typedef enum {
    TSL_ORDER_AFRESH, /* nothing is taken for granted */
    TSL_ORDER_WIDELY, /* most bins are in order; each is compared with all, and with their delays */
    TSL_ORDER_NEARBY, /* only with its neighbours and the delays, which fewer frames suffice for */
} TslOrdering;

/* Gives all bins one order, loudest source first. */
void tsl_order_bins(TslBins *bins, TslOrdering ordering);

/* Only puts the loudest source first. */
void tsl_sort_sources(TslBins *bins);
