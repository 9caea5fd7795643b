/* A mean-field sweep over sources and labels that are both kept, one site at a time.
 *
 * In smooth regions, a source's difference u from its class mean has the precision
 * (1 + smoothness Laplacian) / (isolation variance) inside each region. Given n neighbours of its
 * own label, u is then N(smoothness sum u_s, isolation variance) / (1 + n smoothness). */
#pragma once

#include "hidden/tsl-hidden.h"

typedef struct {
    TslPlanes *planes;
    TslPlanes *means, *spreads; /* of each source */
    TslPlanes *marginals;
    /* What the parameters' own uncertainty adds, under the textbook's q(theta). */
    double precision_bonus[TSL_MAX_JOINT_SOURCES * TSL_MAX_JOINT_SOURCES];
    double class_penalties[TSL_MAX_MARGINALS];
} TslExplicit;

/* For a site with some number of neighbours in its class, each over its class's variance. */
typedef struct {
    double count, own_squares, products, neighbour_squares;
} TslSmoothnessSums;

/* Nothing but doubles, so that totals add up as arrays. */
typedef struct {
    double agreements[TSL_MAX_JOINT_SOURCES];
    TslSmoothnessSums smoothness[TSL_MAX_JOINT_SOURCES][TSL_MAX_NEIGHBOURS + 1];
    double classes[TSL_MAX_MARGINALS][3]; /* the sums of 1, f and f^2 in each */
    /* Of (x, f) (x, f)', with rows of dims + sources. */
    double moments[(TSL_MAX_DIMS + TSL_MAX_JOINT_SOURCES) * (TSL_MAX_DIMS + TSL_MAX_JOINT_SOURCES)];
    double sums[]; /* joint classes x features of x */
} TslExplicitTotals;

/* Returns newly allocated totals. */
TslExplicitTotals *tsl_explicit_sweep(const TslHidden *hidden, const TslExplicit *state,
                                      TslDecision decision);
