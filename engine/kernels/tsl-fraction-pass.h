/* What passes to and from the kernel that infers fractions under Dirichlet laws.
 *
 * A site is x = b (vertices p) + noise, for a brightness b and fractions p that sum to 1. Its
 * coordinates are b, then n - 1 along the simplex, then any that lie off it. Expectation
 * propagation (Minka, 2001) fits a Gaussian to each factor p_j^(c - 1) of a class's law. */
#pragma once

#include "kernels/tsl-sweep.h"

#define TSL_MAX_MATERIALS ((size_t)TSL_MAX_JOINT_SOURCES)
#define TSL_SERIES_LENGTH ((size_t)14)

/* Of the density x^(c - 1) N(x; t, 1) on x > 0, where ln x has its mode at ln m and the width h:
 * m = (t + sqrt(t^2 + 4 c)) / 2, and h^2 = 1 / (m^2 + c). */
typedef enum {
    TSL_SERIES_MASS,      /* its logarithm, less c ln m + ln h - (m - t)^2 / 2 */
    TSL_SERIES_MEAN,      /* less m, over m h^2 */
    TSL_SERIES_VARIANCE,  /* over (m h)^2 */
    TSL_SERIES_LOGARITHM, /* the mean of ln x, less ln m */
    TSL_N_SERIES,
} TslSeries;

typedef struct {
    float concentration;  /* c, at least 1 */
    float mean_logarithm; /* of the fraction, under the law */
    /* Chebyshev's, in t / sqrt(t^2 + 4 c). */
    float series[TSL_SERIES_LENGTH][TSL_N_SERIES];
} TslDirichletFactor;

typedef struct {
    float log_normaliser;
    size_t order[TSL_MAX_MATERIALS]; /* from the largest concentration down */
    TslDirichletFactor factors[TSL_MAX_MATERIALS];
} TslDirichletClass;

/* Matrices are n x n. */
typedef struct {
    size_t n_sources, n_dims, n_classes;
    float fractions[TSL_MAX_MATERIALS * TSL_MAX_MATERIALS];  /* times the coordinates, over b */
    float covariance[TSL_MAX_MATERIALS * TSL_MAX_MATERIALS]; /* of those, for unit noise over b */
    float precision[TSL_MAX_MATERIALS * TSL_MAX_MATERIALS];  /* its inverse along the simplex */
    float amounts[TSL_MAX_MATERIALS];                        /* of a source, for each unit of b p */
    float noise, noise_slope;        /* the variance of a coordinate is noise + slope b */
    float darkest;                   /* no b counts as less */
    float least_spread, most_spread; /* bounds on that variance over b^2 */
    bool counts_variability; /* deviations allow for as much misfit along the simplex as off it */
    TslDirichletClass classes[TSL_MAX_CLASSES];
} TslFractionTable;

/* Planes are `stride` apart, and pointers are to the span's first site. */
typedef struct {
    size_t length, stride;
    const float *coordinates;
    const float *present; /* 1 at an observed site, else 0 */
    /* Of the classes. Without them, the output is each class's log-likelihood. With them, it is the
     * amounts' means and then their deviations, and may be NULL. */
    const float *weights;
    float *output;
} TslFractionSpan;

/* Where the sums of a pass lie in its array of totals. A score is the slope of a site's
 * log-likelihood: in the move of vertex j toward vertex i, at j (n - 1) + i - (i > j); and then in
 * each class's concentrations. */
typedef struct {
    size_t n_scores;
    size_t scores;     /* of (scores, 1) (scores, 1)', of which the lower triangle is filled */
    size_t regression; /* of (p, the coordinates off the simplex) p', over the noise; dims x n */
    size_t classes;    /* of the weights times (1, f, f^2)'; classes x (1 + 2 n) */
    size_t products;   /* of f f', for the posterior mean f of the amounts */
    size_t misfit;     /* the log-likelihood of what lies off the simplex */
    size_t n_totals;
} TslFractionTotals;

static inline TslFractionTotals tsl_fraction_totals(const TslFractionTable *table)
{
    const size_t n = table->n_sources;
    TslFractionTotals at = {.n_scores = n * (n - 1 + table->n_classes)};

    at.regression = (at.n_scores + 1) * (at.n_scores + 1);
    at.classes = at.regression + table->n_dims * n;
    at.products = at.classes + table->n_classes * (1 + 2 * n);
    at.misfit = at.products + n * n;
    at.n_totals = at.misfit + 1;
    return at;
}

/* Sites whose sums are made at once, and the stride of their planes. */
#define TSL_FRACTION_CHUNK ((size_t)512)
#define TSL_CHUNK_STRIDE (TSL_FRACTION_CHUNK + TSL_MAX_LANES)

static inline size_t tsl_fraction_scratch_size(const TslFractionTable *table)
{
    const size_t n_planes =
        tsl_fraction_totals(table).n_scores + 2 + table->n_dims + 2 * table->n_sources;

    return n_planes * TSL_CHUNK_STRIDE * sizeof(float);
}
