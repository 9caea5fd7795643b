/* What passes to and from the kernel that keeps sources beside their labels, by mean field.
 *
 * In smooth regions, a source's difference u from its class mean has the precision
 * (1 + smoothness Laplacian) / (isolation variance) inside each region. Given n neighbours of its
 * own label, u is then N(smoothness sum u_s, isolation variance) / (1 + n smoothness). */
#pragma once

#include "kernels/tsl-sweep.h"

#define TSL_MAX_NEIGHBOURS 4

typedef struct {
    float mean, variance;
    float precision;  /* of a site with no neighbour in its class */
    float log_weight; /* of the label */
} TslMeanFieldClass;

typedef struct {
    size_t n_dims, n_sources;
    size_t n_classes[TSL_MAX_JOINT_SOURCES];
    float smoothness[TSL_MAX_JOINT_SOURCES], alpha[TSL_MAX_JOINT_SOURCES];
    TslMeanFieldClass classes[TSL_MAX_MARGINALS];
    const double *gains;     /* mixing' noise^-1, sources x dims */
    const double *precision; /* that times the mixing matrix */
    /* The textbook weighs each class by the source's present value. In smooth regions, where that
     * would freeze the labels, the value is integrated out against what the data say of it. */
    bool is_smooth;
    TslDecision decision;
} TslMeanFieldTable;

/* Pointers are to whole planes, in the sites' natural order and `stride` apart. */
typedef struct {
    size_t first, length; /* of the span */
    size_t width, n_sites, stride;
    size_t slice_height; /* in a stack, whose slices are not tied here; otherwise 0 */
    size_t colour;       /* of the checkerboard; only those sites change */
    const float *values;
    const uint8_t *missing; /* may be NULL */
    const uint8_t *held;    /* as in a TslSpan */
    float *means, *spreads, *marginals;
    /* For draws: a plane of TSL_SPAN_LENGTH for each source, from the span's first site on. */
    const float *normals, *uniforms;
} TslMeanFieldSpan;

/* For a site with some number of neighbours in its class, each over its class's variance. */
typedef struct {
    double count, own_squares, products, neighbour_squares;
} TslSmoothnessSums;

/* Nothing but doubles, so that totals add up as arrays. */
typedef struct {
    double agreements[TSL_MAX_JOINT_SOURCES];
    TslSmoothnessSums smoothness[TSL_MAX_JOINT_SOURCES][TSL_MAX_NEIGHBOURS + 1];
    /* The next two are for the textbook. The sums of 1, f and f^2 in each class: */
    double classes[TSL_MAX_MARGINALS][3];
    /* Of (x, f) (x, f)', with rows of dims + sources. */
    double moments[(TSL_MAX_DIMS + TSL_MAX_JOINT_SOURCES) * (TSL_MAX_DIMS + TSL_MAX_JOINT_SOURCES)];
    double sums[]; /* joint classes x features of x */
} TslMeanFieldTotals;

#define TSL_MEAN_FIELD_SCRATCH_SIZE ((size_t)256 << 10)
