/* The dependence that is left between sources: how well a feature of one correlates with another.
 * Each correlation is shrunk by what chance allows, judged by its scatter over stretches of the
 * sample, so that smooth sources with few independent sites do not seem related. */
#pragma once

#include "data/tsl-planes.h"

typedef enum {
    /* One leads the other. No mixture at one site has that, however it is unmixed. */
    TSL_DEPENDENCE_LEAD,
    /* It does so at all frequencies, as when the channels are shifted. */
    TSL_DEPENDENCE_SHIFT,

    /* One holds some of the other's course or shape, so they are still mixed. */
    TSL_DEPENDENCE_LEAK,
    /* In a signal, their values are correlated. Where chance does not explain that, it is given
     * whole. */
    TSL_DEPENDENCE_CORRELATION,
    /* They are large at the same sites, or at different ones. */
    TSL_DEPENDENCE_SIZE,
    TSL_N_DEPENDENCES,
} TslDependence;

/* Slow sources are correlated by up to this much by chance. */
#define TSL_CHANCE_CORRELATION 0.25

/* Whether the steps between neighbours hold too much white noise for a prior on them. */
bool tsl_noise_drowns_edges(const TslPlanes *sample);
/* Whether the values move as slowly as a random walk's. */
bool tsl_wanders(const TslPlanes *sample);

/* What to measure it on. The large areas of two pictures overlap by chance, as do signals that
 * wander, so of those it is the steps between neighbours, after averaging where noise would drown
 * them. */
TslPlanes *tsl_dependence_sample(TslPlanes *values);

/* Newly allocated: for each kind, a symmetric n x n matrix of the largest correlations, from 0 to
 * 1, among the sources that `unmixing` makes of the first n planes. */
double *tsl_measure_dependence(const TslPlanes *sample, size_t n, const double *unmixing);

/* Whether the sources that `unmixing` gives change at the same sites, as the cells of one grid do.
 * Their steps are then not independent, whatever their values are. */
bool tsl_edges_coincide(const TslPlanes *sample, size_t n, const double *unmixing);
